"""Words, windows and antecedents: what the network is shown."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent.store import open_model
from corevent.systems.neural.heads.coreference import pairs
from corevent.systems.neural.heads.spans.shapes import GAPPED, REACH, shape_of
from corevent.systems.neural.runtime import TOKENIZER
from corevent.systems.neural.windows import Vocabulary
from corevent.text.words import split

PIECES = st.sampled_from(
    ["sank ", "The ", ". ", "U.S. ", "zxqvjkwzxqvjkw" * 4, "東京", "\n", "“", "\ud83d", "é", "_"]
)


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(open_model().files[TOKENIZER].decode())


@given(st.text())
def test_words_index_the_text_and_miss_no_letter(text):
    words = split(text)
    assert [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)] == words.strings
    assert [c for c in "".join(words.strings) if c.isalnum()] == [c for c in text if c.isalnum()]


def test_abbreviations_and_decimals_end_no_sentence():
    words = split("Dr. Wu paid 3.5 million in the U.S. today. It sank! Why")
    assert [words.strings[first] for first in np.unique(words.sentences, return_index=True)[1]] == [
        "Dr",
        "It",
        "Why",
    ]


@given(st.lists(PIECES, max_size=400).map("".join), st.integers(64, 200))
def test_windows_hold_every_word_once_and_never_overflow(vocabulary, text, size):
    words = split(text)
    windows = list(vocabulary.windows(words.strings, words.sentences, size))
    assert [word for window in windows for word in range(window.start, window.stop)] == list(
        range(len(words))
    )
    for window in windows:
        assert len(window.ids) <= size
        assert len(window.positions) >= window.stop - window.start
        assert window.positions[-1] < len(window.ids) - 1


def test_each_shape_is_found_from_its_pieces():
    for shape, (reach, gapped) in enumerate(zip(REACH, GAPPED, strict=True)):
        assert shape_of([(5, 5), (5 + reach, 5 + reach)] if gapped else [(5, 5 + reach)]) == shape
    assert shape_of([(0, 0), (1, 1)]) == 1
    assert shape_of([(0, 8)]) is None
    assert shape_of([(0, 1), (3, 3)]) is None


def test_antecedents_are_bounded_yet_reach_the_opening_and_equal_stems():
    words = split(" ".join("merger" if number in (300, 999) else f"w{number}x" for number in range(1000)))
    later, earlier, features = pairs.Antecedents(words, np.arange(1000).repeat(2).reshape(-1, 2)).pairs(
        999, 1000
    )
    assert set(later) == {999}
    assert sorted(earlier) == [*range(pairs.OPENING), 300, *range(999 - pairs.NEAREST, 999)]
    assert earlier[features[:, 0] == 1].tolist() == [300]
