"""The coreference metrics, as the reference scorer 8.01 computes them (Pradhan et al. 2014).

Singletons count like any cluster, and nothing is added or removed for a mention that one side lacks.
Metrics return counts, not ratios: a corpus is scored by adding them up over its documents.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from corevent.scoring.assignment import best_total
from corevent.scoring.counts import Counts, Score

Cluster = Collection[Hashable]


class Overlap(NamedTuple):
    """All that the metrics need to know of two partitions.

    `key` and `response` hold the size of each cluster, and `shared[k, r]` the number of mentions
    that key cluster k and response cluster r have in common, where they have any.
    """

    key: list[int]
    response: list[int]
    shared: dict[tuple[int, int], int]


def overlap(key: Sequence[Cluster], response: Sequence[Cluster]) -> Overlap:
    """Compare two partitions of one document. No cluster is empty, and none shares a mention with another."""
    owner = {mention: k for k, cluster in enumerate(key) for mention in cluster}
    shared = Counter(
        [(owner[mention], r) for r, cluster in enumerate(response) for mention in cluster if mention in owner]
    )
    return Overlap(list(map(len, key)), list(map(len, response)), shared)


def without_singletons(table: Overlap) -> Overlap:
    """Remove each side's clusters of one mention, as OntoNotes never has them."""
    key, response = (
        {old: new for new, old in enumerate(place for place, size in enumerate(sizes) if size > 1)}
        for sizes in (table.key, table.response)
    )
    shared = {(key[k], response[r]): n for (k, r), n in table.shared.items() if k in key and r in response}
    return Overlap([table.key[k] for k in key], [table.response[r] for r in response], shared)


def muc(table: Overlap) -> Counts:
    """Count the links that both partitions need (Vilain et al. 1995).

    A cluster of n mentions needs n - 1 links, so a corpus of singletons scores 0.
    """
    key, response, shared = table
    links = sum(shared.values()) - len(shared)
    return Counts(links, sum(key) - len(key), links, sum(response) - len(response))


def b3(table: Overlap) -> Counts:
    """Credit each mention with the share of its cluster that stays with it (Bagga and Baldwin 1998)."""
    key, response, shared = table
    recalled = sum([n * n / key[k] for (k, _), n in shared.items()])
    correct = sum([n * n / response[r] for (_, r), n in shared.items()])
    return Counts(recalled, sum(key), correct, sum(response))


def ceafm(table: Overlap) -> Counts:
    """Count the mentions shared under the best one-to-one pairing of clusters (Luo 2005)."""
    key, response, shared = table
    total = best_total(shared)
    return Counts(total, sum(key), total, sum(response))


def ceafe(table: Overlap) -> Counts:
    """Add up 2|k ∩ r| / (|k| + |r|) under the best one-to-one pairing of clusters (Luo 2005)."""
    key, response, shared = table
    total = best_total({(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in shared.items()})
    return Counts(total, len(key), total, len(response))


def lea(table: Overlap) -> Counts:
    """Credit each cluster, by its size, with the share of its links that are kept (Moosavi and Strube 2016).

    A singleton has one link, to itself, which is kept if it is a singleton on both sides.
    """
    key, response, shared = table

    def kept(n: int, size: int, other: int) -> float:
        return n * (n - 1) / (size - 1) if size > 1 else float(other == 1)

    recalled = sum([kept(n, key[k], response[r]) for (k, r), n in shared.items()])
    correct = sum([kept(n, response[r], key[k]) for (k, r), n in shared.items()])
    return Counts(recalled, sum(key), correct, sum(response))


def links(table: Overlap) -> Counts:
    """Count the pairs of mentions that corefer on both sides: one half of BLANC."""
    key, response, shared = table
    both = _pairs(shared.values())
    return Counts(both, _pairs(key), both, _pairs(response))


def non_links(table: Overlap) -> Counts:
    """Count the pairs of mentions that both sides have and keep apart: the other half of BLANC."""
    key, response, shared = table
    in_key, in_response = [0] * len(key), [0] * len(response)
    for (k, r), n in shared.items():
        in_key[k] += n
        in_response[r] += n
    both = _pairs([sum(in_key)]) - _pairs(in_key) - _pairs(in_response) + _pairs(shared.values())
    return Counts(both, _pairs([sum(key)]) - _pairs(key), both, _pairs([sum(response)]) - _pairs(response))


def blanc(linked: Counts, apart: Counts) -> Score:
    """Average the scores of links and non-links, from a corpus's totals (Luo et al. 2014).

    F1 is the mean of the two F1s. A kind of pair that the key lacks is left out; with neither, all is 0.
    """
    halves = [counts.score() for counts in (linked, apart) if counts.gold] or [Score(0.0, 0.0, 0.0)]
    return Score(*(sum(values) / len(halves) for values in zip(*halves, strict=True)))


METRICS = {"muc": muc, "b3": b3, "ceafm": ceafm, "ceafe": ceafe, "links": links, "non_links": non_links}


def _pairs(sizes: Iterable[int]) -> int:
    return sum([n * (n - 1) for n in sizes]) // 2
