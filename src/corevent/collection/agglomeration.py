"""Average-link clustering, when only some pairs have been scored."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from corevent.collection.weights import Floats, Integers

# Two large clusters are judged by the pairs that were scored, but never by fewer than this.
_WITNESSES = 12


class Pairs(NamedTuple):
    """Scored pairs of items."""

    left: Integers
    right: Integers
    scores: Floats

    def where(self, chosen: Integers | np.typing.NDArray[np.bool_]) -> "Pairs":
        """Select some."""
        return Pairs(self.left[chosen], self.right[chosen], self.scores[chosen])


def average_link(
    start: Sequence[int], pairs: Pairs, threshold: float, settled: Sequence[bool] = ()
) -> list[int]:
    """Merge the two clusters whose pairs score best on average, until none reach the threshold.

    `start` gives each item's first cluster, as a number below the count of items, and the result its last.
    A pair that was not scored counts as 0 in small clusters, and is left out in large ones, most of whose
    pairs never are. Two clusters of nothing but `settled` items stay apart.
    """
    labels = np.asarray(start, np.int64)
    pairs = _within_reach(Pairs(labels[pairs.left], labels[pairs.right], pairs.scores), threshold, len(start))
    sizes, parents = Counter(start), list(range(len(start)))
    closed = set(start) - {start[item] for item, old in enumerate(settled) if not old} if settled else set()
    # Both clusters share one [total, count].
    between: dict[int, dict[int, list[float]]] = defaultdict(dict)
    for a, b, score in zip(*(column.tolist() for column in pairs), strict=True):
        between[b][a] = votes = between[a].setdefault(b, [0.0, 0])
        votes[0] += score
        votes[1] += 1

    def root(cluster: int) -> int:
        while parents[cluster] != cluster:
            cluster = parents[cluster]
        return cluster

    def average(a: int, b: int) -> float:
        total, count = between[a][b]
        expected = min(sizes[a] * sizes[b], _WITNESSES * math.sqrt(min(sizes[a], sizes[b])))
        return total / max(count, expected)

    # A merge seldom raises an average, so an entry of the queue is an upper bound, checked when its turn comes.
    queue = [(-average(a, b), a, b) for a, others in between.items() for b in others if a < b]
    queue = [entry for entry in queue if -entry[0] >= threshold]
    heapq.heapify(queue)
    while queue:
        bound, a, b = heapq.heappop(queue)
        a, b = root(a), root(b)
        if a == b or (a in closed and b in closed) or (score := average(a, b)) < threshold:
            continue
        if score < -bound:
            heapq.heappush(queue, (-score, a, b))
            continue
        if sizes[a] < sizes[b]:
            a, b = b, a
        parents[b] = a
        sizes[a] += sizes[b]
        if b not in closed:
            closed.discard(a)
        for other, (total, count) in between.pop(b).items():
            del between[other][b]
            if other != a:
                between[other][a] = votes = between[a].setdefault(other, [0.0, 0])
                votes[0] += total
                votes[1] += count
                if (score := average(a, other)) >= threshold:
                    heapq.heappush(queue, (-score, a, other))
    return [root(cluster) for cluster in start]


def _within_reach(pairs: Pairs, threshold: float, count: int) -> Pairs:
    """Keep the pairs that could ever be asked for a vote: those that a path of good pairs connects."""
    good = pairs.where(pairs.scores >= threshold)
    _, parts = connected_components(coo_array((good.scores, good[:2]), shape=(count, count)), directed=False)
    return pairs.where((parts[pairs.left] == parts[pairs.right]) & (pairs.left != pairs.right))
