"""A document's relations as few and long paths, which a reader can follow: planned → attacked → fled."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from corevent.document import Document, label_key

# Each event holds a bit for every other, so past this many the implied pairs are left in.
_MOST_REDUCED = 20_000

_Graph = dict[int, set[int]]


def paths(document: Document) -> dict[str, list[list[int]]]:
    """Cover each kind's relations with paths of event numbers. Before is transitive, so what follows is left out."""
    numbers = {id(mention): number for number, chain in enumerate(document.chains) for mention in chain}
    graphs: dict[str, _Graph] = defaultdict(lambda: defaultdict(set))
    for relation in document.relations or ():
        source, target = (numbers[id(document.mentions[end])] for end in (relation.source, relation.target))
        if source != target:
            graphs[relation.kind][source].add(target)
    kinds = sorted(graphs, key=_is_order)
    return {kind: _cover(graphs[kind], transitive=_is_order(kind)) for kind in kinds}


def _is_order(kind: str) -> bool:
    return label_key(kind) == "before"


def _cover(graph: _Graph, *, transitive: bool) -> list[list[int]]:
    try:
        last_first = list(TopologicalSorter(graph).static_order())
    except CycleError:
        last_first = []
    if transitive and len(last_first) <= _MOST_REDUCED:
        _reduce(graph, last_first)
    heights: dict[int, int] = defaultdict(int)
    for event in last_first:
        heights[event] = 1 + max((heights[later] for later in graph[event]), default=0)
    ahead = {event: sorted(graph[event], key=lambda later: (heights[later], -later)) for event in graph}
    found = []
    for start in sorted(ahead, key=lambda event: (-heights[event], event)):
        while ahead[start]:
            found.append(path := [start])
            while ahead.get(path[-1]):
                path.append(ahead[path[-1]].pop())
    return found


def _reduce(graph: _Graph, last_first: list[int]) -> None:
    """Drop each edge that a longer path implies."""
    bits = {event: place for place, event in enumerate(last_first)}
    reach: dict[int, int] = {}
    for event in last_first:
        reach[event] = 0
        for later in graph[event]:
            reach[event] |= reach[later]
        graph[event] = {later for later in graph[event] if not reach[event] >> bits[later] & 1}
        for later in graph[event]:
            reach[event] |= 1 << bits[later]
