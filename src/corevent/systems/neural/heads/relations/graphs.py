"""From scored edges between events to relations that agree with one another."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping

Edge = tuple[int, int]
Edges = dict[Edge, float]


def reachable(successors: Mapping[int, set[int]], source: int) -> set[int]:
    """Find the nodes to which a path leads from the source."""
    found: set[int] = set()
    pending = [source]
    while pending:
        new = successors.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def successors_of(edges: Iterable[Edge]) -> defaultdict[int, set[int]]:
    """Gather each node's targets."""
    successors: defaultdict[int, set[int]] = defaultdict(set)
    for source, target in edges:
        successors[source].add(target)
    return successors


def acyclic(edges: Edges) -> Edges:
    """Keep edges from the most confident down, unless they would close a cycle."""
    kept, successors = {}, successors_of([])
    for source, target in sorted(edges, key=edges.__getitem__, reverse=True):
        if source not in reachable(successors, target):
            successors[source].add(target)
            kept[source, target] = edges[source, target]
    return kept


def timeline(edges: Edges, fixed: Iterable[Edge]) -> Edges:
    """Keep the edges that follow one order of the nodes, less those that two others imply.

    The order obeys the acyclic `fixed` edges. Otherwise it goes by each node's share of outgoing edges, which for a
    transitive relation falls along every edge.
    """
    sent, received = defaultdict[int, float](float), defaultdict[int, float](float)
    for (source, target), score in edges.items():
        sent[source] += score
        received[target] += score
    successors, waiting = successors_of(fixed), defaultdict[int, int](int)
    for targets in successors.values():
        for target in targets:
            waiting[target] += 1

    def lateness(node: int) -> tuple[float, int]:
        return (received[node] - sent[node]) / (received[node] + sent[node] + 1), node

    ready = sorted(lateness(node) for node in {*sent, *received, *successors} if not waiting[node])
    rank: dict[int, int] = {}
    while ready:
        _, node = heapq.heappop(ready)
        rank[node] = len(rank)
        for target in successors[node]:
            waiting[target] -= 1
            if not waiting[target]:
                heapq.heappush(ready, lateness(target))
    after = successors_of(edge for edge in edges if rank[edge[0]] < rank[edge[1]])
    return {
        (source, target): edges[source, target]
        for source, targets in after.items()
        for target in targets.difference(*(after.get(middle, ()) for middle in targets))
    }
