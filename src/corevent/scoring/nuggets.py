"""Mentions as scoring sees them, and TAC's greedy mapping between two lists of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corevent.document import Mention, Span, label_key
from corevent.errors import CoreventError

NOT_ANNOTATED = "notannotated"
NULL_TYPE = "event"  # as formats that need a type spell it
ACE_TRANSPORT = "movementtransport"
ERE_TRANSPORTS = frozenset({"movementtransportperson", "movementtransportartifact"})
MOST_OVERLAPS = 2_000_000

_SAME_TYPES = {pair for ere in ERE_TRANSPORTS for pair in ((ACE_TRANSPORT, ere), (ere, ACE_TRANSPORT))}


class Nugget(NamedTuple):
    """A mention with normalised labels. `extent` is its characters or tokens, as ranges that do not touch."""

    extent: tuple[Span, ...]
    type: str
    realis: str
    mention: Mention


class Match(NamedTuple):
    """A gold and a predicted nugget that overlap, by their places in their lists."""

    dice: float
    predicted: int
    gold: int


def nugget(mention: Mention) -> Nugget:
    """Normalise a mention for scoring by characters."""
    untyped = NULL_TYPE if mention.typed else NOT_ANNOTATED
    return Nugget(
        merge(mention.pieces) if mention.pieces else ((mention.start, mention.end),),
        untyped if mention.type is None else label_key(mention.type),
        NOT_ANNOTATED if mention.realis is None else label_key(mention.realis),
        mention,
    )


def merge(ranges: Iterable[Span]) -> tuple[Span, ...]:
    """Sort ranges, and join those that touch or overlap."""
    merged: list[Span] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)


def agree(gold: str, predicted: str, *, wildcard: bool = True) -> bool:
    """Say whether a predicted label is right. Both are normalised."""
    return gold == predicted or (wildcard and gold == NOT_ANNOTATED) or (gold, predicted) in _SAME_TYPES


def dice(first: Sequence[Span], second: Sequence[Span]) -> float:
    """Return twice what two extents share, over the sum of their lengths."""
    shared = sum([max(0, min(b, d) - max(a, c)) for a, b in first for c, d in second])
    return 2.0 * shared / sum([end - start for start, end in (*first, *second)])


def candidates(gold: Sequence[Nugget], predicted: Sequence[Nugget]) -> list[Match]:
    """List the pairs that overlap in TAC's order: by Dice, then predicted line, then gold line."""
    starts = sorted(
        (item.extent[0][0], side, index, item.extent[-1][1])
        for side, nuggets in enumerate((gold, predicted))
        for index, item in enumerate(nuggets)
        if item.extent
    )
    pairs: list[tuple[int, int]] = []
    begun: list[list[tuple[int, int]]] = [[], []]
    for start, side, index, end in starts:
        begun[side].append((end, index))
        begun[1 - side] = others = [other for other in begun[1 - side] if other[0] > start]
        for _, other in others:
            pairs.append((index, other) if side else (other, index))
        if len(pairs) > MOST_OVERLAPS:
            raise CoreventError(
                f"more than {MOST_OVERLAPS:,} pairs of a gold and a predicted mention overlap, "
                "which is too many to score. Check that the offsets are right."
            )
    pairs.sort()
    matches = []
    for p, g in pairs:
        first, second = gold[g].extent, predicted[p].extent
        if overlap := 1.0 if first == second else dice(first, second):
            matches.append(Match(overlap, p, g))
    matches.sort(key=lambda match: -match.dice)
    return matches


def greedy(matches: Iterable[Match]) -> list[Match]:
    """Accept each pair in turn if both its nuggets are still free. TAC does not seek the best assignment."""
    accepted, gold, predicted = [], set(), set()
    for match in matches:
        _, p, g = match
        if g not in gold and p not in predicted:
            accepted.append(match)
            gold.add(g)
            predicted.add(p)
    return accepted


def mappings(
    gold: Sequence[Nugget], predicted: Sequence[Nugget], matches: Sequence[Match], *, wildcard: bool = True
) -> dict[str, list[Match]]:
    """Make TAC's four one-to-one mappings from the candidates, each independently of the others."""
    types = [m for m in matches if agree(gold[m.gold].type, predicted[m.predicted].type, wildcard=wildcard)]
    realis = [
        m for m in matches if agree(gold[m.gold].realis, predicted[m.predicted].realis, wildcard=wildcard)
    ]
    both = list(filter(set(realis).__contains__, types))
    plain = greedy(matches)
    if len(plain) == len(matches):  # No nugget has two candidates, so none has to choose.
        return {"plain": plain, "type": types, "realis": realis, "type+realis": both}
    return {"plain": plain, "type": greedy(types), "realis": greedy(realis), "type+realis": greedy(both)}
