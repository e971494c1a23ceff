import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent import Mention
from corevent.systems.window.pairs import PairFeatures, candidate_pairs
from corevent.systems.window.vectors import Vectors
from tests.systems.window.samples import annotated, split_on_spaces


def pairs(types, limit=100):
    mentions = [Mention(place, place + 1, type=type) for place, type in enumerate(types)]
    return list(zip(*(side.tolist() for side in candidate_pairs(mentions, limit)), strict=True))


@pytest.mark.parametrize(
    ("one", "other", "compatible"),
    [
        ("Conflict_Attack", "conflict.attack", True),
        ("Conflict_Attack", "Conflict_Demonstrate", False),
        ("Contact_Meet", "contact.broadcast", True),
        ("Transaction_Transfer-Money", "Transaction_Transaction", True),
        ("Contact_Meet", "Transaction_Transaction", False),
        (None, "Life_Die", True),
    ],
)
def test_only_compatible_types_are_paired(one, other, compatible):
    assert pairs([one, other]) == pairs([other, one]) == [(1, 0)] * compatible


@given(st.lists(st.sampled_from(["A", "B", None]), max_size=12), st.integers(1, 4))
def test_a_mention_is_paired_with_its_nearest_compatible_antecedents(types, limit):
    expected = []
    for later, type in enumerate(types):
        partners = [i for i in range(later) if None in (type, types[i]) or type == types[i]]
        expected += [(later, earlier) for earlier in partners[-limit:]]
    assert pairs(types, limit) == expected


def test_pairs_follow_the_text_and_not_the_list():
    later, earlier = candidate_pairs([Mention(5, 6), Mention(0, 1)], 10)
    assert (later.tolist(), earlier.tolist()) == ([0], [1])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("same_token", [0]),
        ("same_tag", [1]),
        ("token_similarity", [0.6]),
        ("distance", [4, 1]),
        ("sentence_similarity", [0.6]),
    ],
)
def test_measures_of_a_pair(name, values):
    parsed = split_on_spaces(annotated("The [attack] failed . The [raid] failed ."))
    vectors = Vectors.of_words(["attack", "raid"], np.array([[1.0, 0], [3, 4]]))
    mentions = parsed.document.mentions
    rows = PairFeatures([name], {"token": vectors}).rows(parsed, mentions, candidate_pairs(mentions, 1), {})
    assert rows.data - 2 == pytest.approx(values)


def test_the_earlier_mentions_traits_come_first():
    parsed = split_on_spaces(annotated("[attack] [raid]"))
    mentions, traits = parsed.document.mentions, {"lemma attack": 0, "lemma raid": 1}
    rows = PairFeatures(["lemma"], {}).rows(parsed, mentions, candidate_pairs(mentions, 1), traits)
    assert rows.toarray().tolist() == [[1, 0, 0, 1]]
