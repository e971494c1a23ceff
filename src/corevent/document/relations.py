"""Relations between events, and how they follow their mentions when some are dropped."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from math import isfinite
from typing import Any

from corevent.document import checks


@dataclass(frozen=True, slots=True)
class Relation:
    """Reads "source KIND target". Both index the document's mentions, and stand for their whole chains."""

    kind: str
    source: int
    target: int
    _: KW_ONLY
    score: float | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if type(self.kind) is not str or not self.kind.strip():
            checks.label(self.kind, "a relation's kind")
        if type(self.source) is not int or self.source < 0:
            checks.assign(self, source=checks.natural(self.source, "a relation's source"))
        if type(self.target) is not int or self.target < 0:
            checks.assign(self, target=checks.natural(self.target, "a relation's target"))
        if self.score is not None and not (type(self.score) is float and isfinite(self.score)):
            checks.assign(self, score=checks.number(self.score, "a relation's score"))


def in_time(relation: Relation) -> tuple[int, int] | None:
    """Return the earlier and the later end of a `Before` or an `After`, in any letter case."""
    ends = relation.source, relation.target
    return {"before": ends, "after": (relation.target, relation.source)}.get(relation.kind.lower())


def follow(
    relations: Sequence[Relation], events: Sequence[int], moved: Mapping[int, int]
) -> tuple[Relation, ...]:
    """Re-point relations after a change of mentions.

    `events` numbers each old mention's chain, and `moved` gives the new index of each one that survives.
    """
    survivors = {events[old]: moved[old] for old in sorted(moved, reverse=True)}
    kept: list[Relation] = []
    said: set[tuple[str, int, int]] = set()
    for relation in [*relations, *_implied(relations, events, survivors)]:
        ends = relation.source, relation.target
        source, target = (moved.get(end, survivors.get(events[end])) for end in ends)
        if source is None or target is None:
            continue
        fact = relation.kind, events[relation.source], events[relation.target]
        # Handed to a chain-mate, a relation may only repeat another, or join a mention to itself.
        if all(end in moved for end in ends) or (fact not in said and source != target):
            said.add(fact)
            kept.append(replace(relation, source=source, target=target))
    return tuple(kept)


def _implied(
    relations: Sequence[Relation], events: Sequence[int], survivors: Mapping[int, int]
) -> Iterator[Relation]:
    """Yield the order that passed through dropped events. Each is as sure as its weakest step."""
    steps: dict[int, list[tuple[int, int, Relation]]] = defaultdict(list)
    for relation in relations:
        if ends := in_time(relation):
            steps[events[ends[0]]].append((*ends, relation))
    for event in sorted(steps.keys() & survivors.keys()):
        seen = {event, *(events[later] for _, later, _ in steps[event])}
        paths = [(*step, step[2].score) for step in steps[event] if events[step[1]] not in survivors]
        for earlier, middle, first, score in paths:
            for _, later, step in steps.get(events[middle], ()):
                if events[later] in seen:
                    continue
                seen.add(events[later])
                weakest = None if score is None or step.score is None else min(score, step.score)
                if events[later] not in survivors:
                    paths.append((earlier, later, first, weakest))
                elif first.kind.lower() == "before":
                    yield Relation(first.kind, earlier, later, score=weakest)
                else:
                    yield Relation(first.kind, later, earlier, score=weakest)
