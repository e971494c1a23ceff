"""From scored pairs of mentions to chains.

Pairs are given as three arrays: the later mention, the earlier one, and the probability that they
corefer. Both functions return each mention's chain, numbered from 0 in order of first mention.
"""

import numpy as np
from numpy.typing import NDArray

from corevent.partition import close_links

Indices = NDArray[np.integer]
Probabilities = NDArray[np.floating]

# A chain is judged by this many of its mentions, which keeps a book's longest chains cheap to compare.
_WITNESSES = 16


def merge_on_any_link(
    count: int, later: Indices, earlier: Indices, probability: Probabilities, threshold: float = 0.5
) -> list[int]:
    """Merge two chains whenever one pair across them is above the threshold."""
    positive = probability > threshold
    return close_links(count, zip(later[positive].tolist(), earlier[positive].tolist(), strict=True))


def merge_on_average(
    count: int, later: Indices, earlier: Indices, probability: Probabilities, threshold: float = 0.5
) -> list[int]:
    """Follow links from the surest down, merging two chains only if their scored pairs agree on average.

    One wrong link therefore cannot merge two large events: the other pairs outvote it.
    """
    keys = later.astype(np.int64) * count + earlier
    order = np.argsort(keys, kind="stable")
    keys, scores = keys[order], probability[order]

    def agree(left: list[int], right: list[int]) -> bool:
        if len(left) == len(right) == 1:
            return True
        wanted = np.array([max(a, b) * count + min(a, b) for a in _sample(left) for b in _sample(right)])
        places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        votes = scores[places[keys[places] == wanted]]
        return bool(votes.sum() >= threshold * len(votes))

    chain = list(range(count))
    members = [[mention] for mention in range(count)]
    refused: set[tuple[int, int, int, int]] = set()
    links = np.flatnonzero(probability > threshold)
    links = links[np.argsort(-probability[links], kind="stable")]
    for one, other in zip(later[links].tolist(), earlier[links].tolist(), strict=True):
        large, small = chain[one], chain[other]
        if large == small:
            continue
        if len(members[large]) < len(members[small]):
            large, small = small, large
        state = (large, small, len(members[large]), len(members[small]))
        if state in refused or not agree(members[large], members[small]):
            refused.add(state)
            continue
        for mention in members[small]:
            chain[mention] = large
        members[large] += members[small]
    numbers: dict[int, int] = {}
    return [numbers.setdefault(root, len(numbers)) for root in chain]


def _sample(members: list[int]) -> list[int]:
    return members[:: -(-len(members) // _WITNESSES)]
