from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent.scoring import assignment
from corevent.scoring.coreference import METRICS, b3, blanc, ceafe, ceafm, links, muc, non_links, overlap
from corevent.scoring.counts import Counts

partitions = st.dictionaries(st.integers(0, 11), st.integers(0, 4)).map(
    lambda chains: [{m for m in chains if chains[m] == chain} for chain in set(chains.values())]
)
cells = st.tuples(st.integers(0, 4), st.integers(0, 4))
weights = st.dictionaries(cells, st.sampled_from([1, 2, 3, 1 / 3, 0.4]), min_size=1)


def test_a_worked_example():
    table = overlap([{*"abc"}, {*"defg"}], [{*"ab"}, {*"cd"}, {*"fghi"}])
    assert muc(table) == (2, 5, 2, 5)
    assert b3(table) == pytest.approx((4 / 3 + 1 / 3 + 1 / 4 + 1, 7, 2 + 1 / 2 + 1 / 2 + 1, 8))
    assert ceafm(table) == (4, 7, 4, 8)
    assert ceafe(table) == pytest.approx((0.8 + 0.5, 2, 0.8 + 0.5, 3))
    assert (links(table), non_links(table)) == ((2, 9, 2, 8), (8, 12, 8, 20))
    assert blanc(links(table), non_links(table)).f1 == pytest.approx((4 / 17 + 1 / 2) / 2)


def test_blanc_leaves_out_only_what_the_key_lacks():
    assert blanc(Counts(0, 0, 0, 3), Counts(2, 2, 2, 2)).f1 == 1
    assert blanc(Counts(0, 3, 0, 0), Counts(2, 2, 2, 2)).f1 == 0.5
    assert blanc(Counts(), Counts()).f1 == 0


@given(partitions, partitions)
def test_swapping_the_sides_swaps_precision_and_recall(key, response):
    for metric in METRICS.values():
        forth, back = metric(overlap(key, response)), metric(overlap(response, key))
        assert forth == pytest.approx((back.correct, back.predicted, back.recalled, back.gold))


@given(partitions, partitions)
def test_blanc_counts_equal_those_of_listing_every_pair(key, response):
    def pairs(clusters):
        together = {pair for cluster in clusters for pair in combinations(sorted(cluster), 2)}
        return together, set(combinations(sorted(set().union(*clusters)), 2)) - together

    for metric, gold, predicted in zip((links, non_links), pairs(key), pairs(response), strict=True):
        both = len(gold & predicted)
        assert metric(overlap(key, response)) == (both, len(gold), both, len(predicted))


@given(weights)
def test_every_way_of_assigning_finds_the_best_total(table):
    best = max(sum(table.get(cell, 0) for cell in enumerate(order)) for order in permutations(range(5)))
    assert assignment.best_total(table) == pytest.approx(best)
    assert assignment._solve(table) == pytest.approx(best)


def test_thousands_of_interlocking_chains():
    key = [{n, n + 1} for n in range(0, 20_000, 2)]
    response = [{n + 1, n + 2} for n in range(0, 20_000, 2)]
    assert ceafe(overlap(key, response[::-1])).score().f1 == pytest.approx(0.5)
