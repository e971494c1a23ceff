"""Closing pairwise links into chains."""

from collections.abc import Iterable, Sequence


def close_links(count: int, links: Iterable[Sequence[int]]) -> list[int]:
    """Give each of `count` mentions a number, the same for all that the links connect, from 0 in order."""
    from disjoint_set import (
        DisjointSet,  # SciPy has one too, but takes longer to import than a corpus to read.
    )

    chains: DisjointSet[int] = DisjointSet()
    for link in links:
        for other in link[1:]:
            chains.union(other, link[0])
    numbers: dict[int, int] = {}
    return [numbers.setdefault(chains.find(mention), len(numbers)) for mention in range(count)]
