"""Arguments, matched one to one under their triggers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from corevent.document import Argument, Span
from corevent.scoring.alignment import Alignment
from corevent.scoring.assignment import best_total
from corevent.scoring.counts import Counts, Tally, add, percent

Arguments = Sequence[Argument]
Fits = Callable[[Argument, Argument], bool]

# The roles of ACE, M2E2 and WikiEvents that each of the embedded model's may stand for.
PLAIN_ROLES = {
    plain: frozenset(roles.lower().split())
    for plain, roles in {
        "Agent": "Agent Attacker Killer Injurer Giver Entity Participant Communicator Transporter Artifact "
        "PassengerArtifact Jailer Perpetrator Demonstrator Prosecutor JudgeCourt Investigator "
        "Impeder Damager Destroyer Identifier Observer ManufacturerAssembler Recipient",
        "Patient": "Target Victim Person Entity Participant Artifact PassengerArtifact Detainee Defendant "
        "AcquiredEntity IdentifiedObject ObservedEntity Employee Patient Recipient "
        "ExplosiveDevice",
        "Recipient": "Recipient Entity Participant",
        "Instrument": "Instrument Vehicle ExplosiveDevice",
        "Place": "Place",
        "Origin": "Origin",
        "Destination": "Destination",
    }.items()
}
_SCORED = frozenset().union(*PLAIN_ROLES.values())
_MOST_WORDS = 15


def count(document: Alignment) -> Tally:
    """Count by the corpus's own roles, in all and for each role; and by plain roles, if those are asked for."""
    columns: dict[tuple[str, str], list[Counts]] = defaultdict(list)
    for gold, predicted, is_matched in _triggers(document):
        for role, (wanted, given) in _by_role(gold, predicted).items():
            for name, fits in (("exact", _same_span), ("overlap", _overlaps)):
                columns["arguments", name].append(counts := _match(wanted, given, fits))
                columns[f"role.{name}", role].append(counts)
            if is_matched:
                columns["arguments", "matched_triggers"].append(counts)
        if document.settings.plain_roles:
            columns["arguments", "plain_roles"].append(plain_roles(gold, predicted))
    return {key: add(column) for key, column in columns.items()}


def on_matched_triggers(document: Alignment) -> Counts:
    """Count arguments with the right role and some overlap, on the triggers that both sides have."""
    return add(
        _match(gold, predicted, _overlaps)
        for gold, predicted, is_matched in _triggers(document)
        if is_matched
    )


def plain_roles(gold: Arguments, predicted: Arguments) -> Counts:
    """Count one trigger's arguments, letting a plain role stand for a corpus's own.

    `Time` is left out, and so are gold roles that no plain role stands for. A prediction is right if its role
    fits, it has at most 15 words, and it overlaps the gold span or one of its `coreferents`.
    """
    wanted = [each for each in gold if each.role.lower() in _SCORED]
    return _match(wanted, [each for each in predicted if each.role.lower() != "time"], _stands_for)


def figures(totals: Tally, *, plain: bool) -> dict[str, Any]:
    """Turn totals into the scores over all roles."""
    names = "exact", "overlap", "matched_triggers", "plain_roles"
    scores = {name: percent(totals.get(("arguments", name), Counts()).score()) for name in names}
    return scores if plain else {**scores, "plain_roles": None}


def by_role(totals: Tally, corpus: Sequence[Alignment]) -> dict[str, Any]:
    """Give each role its counts and scores, the commonest in gold first. Gold's spelling names it."""
    spelt = {
        argument.role.casefold(): argument.role
        for side in (1, 0)
        for document in corpus
        for mention in document.documents[side].mentions
        for argument in mention.arguments or ()
    }
    exact = {role: counts for (part, role), counts in totals.items() if part == "role.exact"}
    return {
        spelt[role]: {
            "gold": int(exact[role].gold),
            "predicted": int(exact[role].predicted),
            "exact": percent(exact[role].score()),
            "overlap": percent(totals["role.overlap", role].score()),
        }
        for role in sorted(exact, key=lambda role: (-exact[role].gold, role))
    }


def _triggers(document: Alignment) -> Iterator[tuple[Arguments, Arguments, bool]]:
    """Yield each judged trigger's gold and predicted arguments, and whether both sides have the trigger."""
    partners = {match.gold: match.predicted for match in document.by_span}
    is_judged = not document.gold
    for index, item in enumerate(document.gold):
        if (gold := item.mention.arguments) is not None:
            is_judged, partner = True, partners.get(index)
            predicted = None if partner is None else document.predicted[partner].mention.arguments
            yield gold, predicted or (), partner is not None
    taken = set(partners.values())
    for index, item in enumerate(document.predicted if is_judged else ()):
        if index not in taken and item.mention.arguments:
            yield (), item.mention.arguments, False


def _by_role(gold: Arguments, predicted: Arguments) -> Mapping[str, tuple[list[Argument], list[Argument]]]:
    roles: dict[str, tuple[list[Argument], list[Argument]]] = defaultdict(lambda: ([], []))
    for side, arguments in enumerate((gold, predicted)):
        for argument in arguments:
            roles[argument.role.casefold()][side].append(argument)
    return roles


def _match(gold: Arguments, predicted: Arguments, fits: Fits) -> Counts:
    pairs = [
        (g, p) for g, wanted in enumerate(gold) for p, given in enumerate(predicted) if fits(wanted, given)
    ]
    is_contested = len(pairs) > 1 and any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True))
    right = best_total(dict.fromkeys(pairs, 1.0)) if is_contested else len(pairs)
    return Counts(right, len(gold), right, len(predicted))


def _same_span(gold: Argument, predicted: Argument) -> bool:
    return gold.start == predicted.start and gold.end == predicted.end


def _overlaps(gold: Argument, predicted: Argument) -> bool:
    touches = gold.start < predicted.end and predicted.start < gold.end
    return touches and gold.role.casefold() == predicted.role.casefold()


def _stands_for(gold: Argument, predicted: Argument) -> bool:
    return (
        gold.role.lower() in PLAIN_ROLES.get(predicted.role.capitalize(), ())
        and len(predicted.text.split()) <= _MOST_WORDS
        and any(start < predicted.end and predicted.start < end for start, end in _spans(gold))
    )


def _spans(gold: Argument) -> Iterator[Span]:
    yield gold.start, gold.end
    others = gold.extra.get("coreferents")
    for pair in others if isinstance(others, list | tuple) else ():
        if isinstance(pair, list | tuple) and list(map(type, pair)) == [int, int]:
            yield pair[0], pair[1]
