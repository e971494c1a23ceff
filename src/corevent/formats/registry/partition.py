"""Closing pairwise links into chains. SciPy has this too, but importing it takes longer than reading a corpus."""

from collections.abc import Iterable, Sequence


def close_links(count: int, links: Iterable[Sequence[int]]) -> list[int]:
    """Give each of `count` mentions a number, the same for all that the links connect."""
    parents = list(range(count))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for link in links:
        for other in link[1:]:
            parents[root(other)] = root(link[0])
    return [root(index) for index in range(count)]
