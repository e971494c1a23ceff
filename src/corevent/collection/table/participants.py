"""Who took part in an event, from the arguments of all its mentions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from corevent.collection.table.accounts import CREDIBLE, Account, Article, Claim
from corevent.document import Argument, Mention
from corevent.document.arguments import best_of_each_role, is_pronoun

AGENTS, PATIENTS = ("agent", "attacker"), ("patient", "victim", "target")

_AND = re.compile(r",?\s+(?:and|or|as well as|(?:along|together) with|plus|including)\s+|, who, along with ")
_COMMA = re.compile(r",\s+")
_BREAK = re.compile(r"\band\b|[,;]")
_LEAD_WEIGHT = 3


def who_and_whom(accounts: Sequence[Account]) -> tuple[Claim | None, Claim | None]:
    """Choose the Agent and the Patient that the mentions agree on. Nobody is both."""
    agents = _by_head(claim for each in accounts for claim in _agents(each))
    patients = _by_head(claim for each in accounts for claim in victims(each))
    for head in agents.keys() & patients.keys():
        del min(agents, patients, key=lambda role: _support(role[head]))[head]
    return _best(agents.values()), _best(patients.values())


def victims(account: Account) -> Iterator[Claim]:
    """Yield each mention's Patients. In "killed 34 and wounded four", a model tends to give both to both."""
    for claim in account.claims(*PATIENTS):
        rivals = _casualties_beside(claim) if account.toll else []
        own = [each for each in claim.arguments if _owner(each, rivals, claim) in (None, account.toll)]
        if own:
            yield _listed(claim, own)


def head(claim: Claim) -> str:
    """The last word of the first phrase: "Benazir Bhutto" and "Ms Bhutto" are one person."""
    return claim.arguments[0].text.split()[-1].lower()


def _agents(account: Account) -> Iterator[Claim]:
    """Yield each mention's Agents, but not the dead of "80 killed by bombing"."""
    for claim in account.claims(*AGENTS):
        hurt = [
            (each.start, each.end)
            for mention, _ in _casualties_beside(claim)
            for each in mention.arguments or ()
            if each.role.lower() in PATIENTS
        ]
        own = [
            each for each in claim.arguments if (each.score or 1) > 0.9 or (each.start, each.end) not in hurt
        ]
        if own:
            yield _listed(claim, own)


def _casualties_beside(claim: Claim) -> list[tuple[Mention, str]]:
    return claim.account.article.casualties.get(claim.sentence, [])


def _owner(argument: Argument, rivals: Sequence[tuple[Mention, str]], claim: Claim) -> str | None:
    """Say whether a phrase names the "killed" or the "injured": by the trigger that is in its clause."""
    text = claim.account.article.document.text

    def distance(rival: tuple[Mention, str]) -> tuple[int, float]:
        mention = rival[0]
        start, end = min(argument.end, mention.end), max(argument.start, mention.start)
        triggers = sum(start <= other.start < end for other, _ in rivals)
        scores = [each.score or 1 for each in mention.arguments or () if each.start == argument.start]
        # "A and B were wounded" is one clause, whose own "and" does not count.
        return 3 * triggers + min(len(_BREAK.findall(text, start, end)), 1), -max(scores, default=0)

    return min(rivals, key=distance)[1] if len(rivals) > 1 else None


def _listed(claim: Claim, arguments: Sequence[Argument]) -> Claim:
    """Keep the surest phrase and those that the text lists with it. The others are a model's second guesses."""
    text = claim.account.article.document.text
    runs: list[list[Argument]] = []
    # Read from its end, a list has its "and" before any comma.
    for argument in sorted(arguments, key=lambda each: -each.start):
        gap = text[argument.end : runs[-1][0].start] if runs else ""
        if _AND.fullmatch(gap) or (_COMMA.fullmatch(gap) and len(runs[-1]) > 1):
            runs[-1].insert(0, argument)
        else:
            runs.append([argument])

    def rank(run: list[Argument]) -> tuple[bool, float, int]:
        return not is_pronoun(run[0].text), max(each.score or 1 for each in run), -run[0].start

    return claim._replace(arguments=tuple(max(runs, key=rank)))


def _by_head(claims: Iterable[Claim]) -> dict[str, list[Claim]]:
    groups = defaultdict(list)
    for claim in claims:
        if not is_pronoun(claim.words):
            groups[head(claim)].append(claim)
    return groups


def _score(claim: Claim) -> float:
    return max(each.score or 1 for each in claim.arguments)


def _support(claims: Sequence[Claim]) -> float:
    """Add up the scores, a lead's counting most. Reprints count once."""
    votes: dict[int, dict[Article, float]] = defaultdict(lambda: defaultdict(float))
    for claim in claims:
        article = claim.account.article
        votes[article.source][article] += _score(claim) ** 2 * (_LEAD_WEIGHT if claim.is_in_lead else 1)
    return sum(max(own.values()) for own in votes.values())


def _best(groups: Iterable[list[Claim]]) -> Claim | None:
    """Take the participant with most support, in its fullest words, and among those the latest."""
    credible = [claims for claims in groups if sum(map(_score, claims)) >= CREDIBLE]
    if not credible:
        return None
    claims = max(reversed(credible), key=_support)[::-1]
    best = best_of_each_role(claim.arguments for claim in claims)[0]
    return next(claim for claim in claims if any(each is best for each in claim.arguments))
