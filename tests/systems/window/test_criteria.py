from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent.systems.window import criteria

TAGS = 3
cases = given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(0, 10_000))


def draw(lengths, seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(0, 2, (sum(lengths), TAGS)).astype(np.float32)
    return scores, np.array(lengths), rng.normal(0, 2, (TAGS + 1, TAGS)).astype(np.float32)


def paths(sentence, transitions):
    """Score every path by the definition."""
    return {
        path: sum(
            float(transitions[a, b] + row[b]) for a, b, row in zip((-1, *path), path, sentence, strict=False)
        )
        for path in product(range(TAGS), repeat=len(sentence))
    }


def sentences(scores, lengths):
    return np.split(scores, lengths.cumsum()[:-1])


@cases
def test_viterbi_finds_each_sentences_best_path(lengths, seed):
    scores, lengths, transitions = draw(lengths, seed)
    scored = [paths(sentence, transitions) for sentence in sentences(scores, lengths)]
    best = [tag for options in scored for tag in max(options, key=options.get)]
    assert criteria.viterbi(scores, lengths, transitions).tolist() == best


@cases
def test_marginals_sum_over_all_paths(lengths, seed):
    scores, lengths, transitions = draw(lengths, seed)
    tags, moves, before = np.zeros(scores.shape), np.zeros(transitions.shape), 0
    for sentence in sentences(scores, lengths):
        scored = paths(sentence, transitions)
        total = sum(map(np.exp, scored.values()))
        for path, score in scored.items():
            tags[before + np.arange(len(path)), path] += np.exp(score) / total
            np.add.at(moves, ((-1, *path[:-1]), path), np.exp(score) / total)
        before += len(sentence)
    found = criteria.marginals(scores, lengths, transitions)
    assert found[0] == pytest.approx(tags, abs=1e-4)
    assert found[1] == pytest.approx(moves, abs=1e-4)


def test_without_transitions_the_criteria_agree():
    scores, lengths, transitions = draw([3, 1, 4], 0)
    gold = np.arange(8) % TAGS
    by_scores, _ = criteria.sentence_gradient(scores, gold, lengths, 0 * transitions)
    assert by_scores == pytest.approx(criteria.isolated_gradient(scores, gold), abs=1e-5)


def test_a_long_sentence_does_not_underflow():
    scores, lengths, transitions = draw([3000], 0)
    assert criteria.marginals(20 * scores, lengths, transitions)[0].sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_viterbi_gives_the_same_in_groups(monkeypatch):
    case = draw([3, 1, 4, 2, 5], 1)
    whole = criteria.viterbi(*case)
    monkeypatch.setattr(criteria, "_CELLS", 2 * case[2].size)
    assert criteria.viterbi(*case).tolist() == whole.tolist()
