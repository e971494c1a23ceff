"""Relations, as pairs of mentions: each holds for two whole chains, and `Before` is transitive.

A book orders millions of pairs, so the mentions that an event is related to are the bits of one integer.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from corevent.document import Document, event_numbers
from corevent.document.relations import in_time
from corevent.scoring.alignment import Alignment
from corevent.scoring.counts import Counts, Tally, percent
from corevent.scoring.nuggets import Nugget

BEFORE = "before"
# What TimeSET, TimeML and TDG call a pair that was looked at, and of which neither comes first.
_UNORDERED = frozenset({"coex", "simultaneous", "includes", "is_included", "overlap", "vague"})


class _Side:
    """One document's relations, over the numbers that an alignment gives to the mentions of both sides."""

    def __init__(self, document: Document, nuggets: Sequence[Nugget], numbers: Sequence[int]) -> None:
        events = event_numbers(document.mentions)
        index = {id(mention): place for place, mention in enumerate(document.mentions)}
        self.numbers = {index[id(item.mention)]: n for item, n in zip(nuggets, numbers, strict=True)}
        self.events = {number: events[place] for place, number in self.numbers.items()}
        members: dict[int, int] = defaultdict(int)
        for number, event in self.events.items():
            members[event] |= 1 << number
        edges: dict[str, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for relation in document.relations or ():
            ends = in_time(relation)
            source, target = ends or (relation.source, relation.target)
            edges[BEFORE if ends else relation.kind.casefold()][events[source]].add(events[target])
        self.related = {kind: _reach(own, members, transitive=kind == BEFORE) for kind, own in edges.items()}

    def targets(self, kind: str, number: int) -> int:
        """Return, as bits, the mentions that one is related to."""
        return (
            self.related[kind].get(self.events[number], 0)
            if kind in self.related and number in self.events
            else 0
        )

    def pairs(self, kind: str) -> int:
        return sum(self.targets(kind, number).bit_count() for number in self.events)


def count(document: Alignment) -> Tally:
    """Count each kind's pairs, and the order. A document whose gold has no list of relations is not judged."""
    key, response = document.documents
    if key.relations is None:
        return {}
    partners, size = {match.predicted: match.gold for match in document.by_span}, len(document.gold)
    gold = _Side(key, document.gold, range(size))
    numbers = [partners.get(place, size + place) for place in range(len(document.predicted))]
    predicted = _Side(response, document.predicted, numbers)
    tally = {("relations", "order"): _order(key, gold, predicted)}
    for kind in {**gold.related, **predicted.related}:
        right = sum((gold.targets(kind, n) & predicted.targets(kind, n)).bit_count() for n in gold.events)
        tally["kind", kind] = Counts(right, gold.pairs(kind), right, predicted.pairs(kind))
    return tally


def kinds(corpus: Sequence[Alignment]) -> dict[str, str]:
    """List the kinds that gold has, each with its spelling there. `After` is `Before` read backwards."""
    spelt: dict[str, str] = {}
    for document in corpus:
        for relation in document.documents[0].relations or ():
            kind = BEFORE if in_time(relation) else relation.kind.casefold()
            spelt.setdefault(kind, "Before" if kind == BEFORE else relation.kind)
    return spelt


def figures(totals: Tally, annotated: Mapping[str, str]) -> dict[str, Any]:
    """Turn totals into the mean F1 of gold's kinds, and the score of order."""
    scores = [totals.get(("kind", kind), Counts()).score().f1 for kind in annotated]
    order = percent(totals.get(("relations", "order"), Counts()).score())
    return {
        "macro_f1": 100 * sum(scores) / len(scores) if scores else 0.0,
        "order": order if BEFORE in annotated else None,
    }


def by_kind(totals: Tally, annotated: Mapping[str, str]) -> dict[str, Any]:
    """Give each of gold's kinds its counts of pairs and its score."""
    return {
        spelt: {"gold": int(counts.gold), "predicted": int(counts.predicted), **percent(counts.score())}
        for kind, spelt in annotated.items()
        for counts in [totals.get(("kind", kind), Counts())]
    }


def _order(key: Document, gold: _Side, predicted: _Side) -> Counts:
    """Judge only the pairs that gold places in time. Saying both directions of a pair counts as two answers."""
    ordered, judged = set(), set()
    for relation in key.relations or ():
        ends = in_time(relation)
        first, second = (gold.numbers.get(end) for end in ends or (relation.source, relation.target))
        if first is not None and second is not None and (ends or relation.kind.lower() in _UNORDERED):
            judged |= {(first, second), (second, first)}
            if ends:
                ordered.add((first, second))
    said = {(first, second) for first, second in judged if predicted.targets(BEFORE, first) >> second & 1}
    return Counts(len(said & ordered), len(ordered), len(said & ordered), len(said))


def _reach(edges: Mapping[int, set[int]], members: Mapping[int, int], *, transitive: bool) -> dict[int, int]:
    """Find the mentions that each event leads to, other than its own."""
    reach = {event: sum(members.get(other, 0) for other in targets) for event, targets in edges.items()}
    events = list(_last_first(edges)) if transitive else []
    # In this order one pass settles a graph with no cycle, and a second shows that it has.
    is_changing = True
    while is_changing:
        is_changing = False
        for event in events:
            known = reach[event]
            for other in edges[event]:
                reach[event] |= reach.get(other, 0)
            is_changing |= reach[event] != known
    return {event: bits & ~members.get(event, 0) for event, bits in reach.items()}


def _last_first(edges: Mapping[int, set[int]]) -> Iterator[int]:
    """Walk depth first, and yield each event after those that it leads to."""
    seen: set[int] = set()
    stack = [(event, False) for event in edges]
    while stack:
        event, is_done = stack.pop()
        if is_done:
            yield event
        elif event in edges and event not in seen:
            seen.add(event)
            stack += [(event, True), *((other, False) for other in edges[event])]
