from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corevent.systems.clustering import merge_on_any_link, merge_on_average


def scored(chains):
    pairs = np.array(list(combinations(range(len(chains)), 2)), int).reshape(-1, 2)
    return pairs[:, 1], pairs[:, 0], np.array([0.9 if chains[a] == chains[b] else 0.1 for a, b in pairs])


def test_one_wrong_link_merges_two_events_only_without_the_vote():
    later, earlier, probability = scored([0, 0, 0, 1, 1, 1])
    probability[(later == 4) & (earlier == 1)] = 0.8
    assert merge_on_average(6, later, earlier, probability) == [0, 0, 0, 1, 1, 1]
    assert merge_on_any_link(6, later, earlier, probability) == [0] * 6


@given(st.lists(st.integers(0, 3), max_size=60))
def test_consistent_links_give_back_their_chains(chains):
    expected = [list(dict.fromkeys(chains)).index(chain) for chain in chains]
    for merge in (merge_on_average, merge_on_any_link):
        assert merge(len(chains), *scored(chains)) == expected
