"""A text as terms, and bags of terms as sparse rows."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from corevent.collection.weights import Flags, Floats, Integers, Lexicon
from corevent.text.words import Words, split

TERMS = 2**31 - 1
"""Every term is below this."""

_PAIRS_AT_ONCE = 20_000
_ADDRESS = re.compile(r"https?://\S+")


def terms_of(words: Words) -> Integers:
    """Give each word its term."""
    return (words.stems % TERMS).astype(np.int32)


_SPELT = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SPELT += " seventeen eighteen nineteen twenty"
_DIGITS = {word: str(number) for number, word in enumerate(_SPELT.split(), 2)}
_DIGIT_TERMS = dict(zip(_DIGITS, terms_of(split(" ".join(_DIGITS.values()))).tolist(), strict=True))
WEEKDAYS = terms_of(split("Monday Tuesday Wednesday Thursday Friday Saturday Sunday"))


@dataclass(frozen=True)
class Text:
    """A text's words without its punctuation. Each array has an entry a word."""

    terms: Integers
    starts: Integers
    ends: Integers
    sentences: Integers
    idf: Floats
    names: Flags
    numbers: Flags


def analyse(text: str, lexicon: Lexicon) -> Text:
    """Cut a text into terms, and tell which are names and numbers."""
    words = split(_ADDRESS.sub(lambda address: " " * len(address[0]), text))
    terms = terms_of(words)
    for place, word in enumerate(words.strings):
        if term := _DIGIT_TERMS.get(word.lower()):
            terms[place] = term
    firsts = np.array(words.strings, "U1")
    kept = np.char.isalnum(firsts)
    numbers = (np.char.isdigit(firsts) | (terms != terms_of(words)))[kept]
    terms, capitals = terms[kept], np.char.isupper(firsts[kept])
    rows = lexicon.rows(terms)
    # A capital alone says little in a headline, and its absence nothing in a text that has none.
    names = (lexicon.capitalised[rows] > 0.5) & (capitals | (not capitals.any())) & ~numbers
    # A headline has no full stop.
    lines = np.searchsorted(
        [found.end() for found in re.finditer(r"\n(?=\s*[^\sa-z])", text)], words.starts, "right"
    )
    sentences = (words.sentences + lines)[kept]
    return Text(terms, words.starts[kept], words.ends[kept], sentences, lexicon.idf[rows], names, numbers)


def bags(rows: Integers, terms: Integers, weights: Floats, count: int) -> csr_array:
    """Make `count` rows of unit length. `rows` ascend, and the distinct terms of each row do too."""
    norms = np.sqrt(np.bincount(rows, weights * weights, count)).astype(np.float32)
    starts = rows.searchsorted(np.arange(count + 1, dtype=rows.dtype)).astype(np.int32)
    return csr_array((weights / norms[rows], terms, starts), shape=(count, TERMS))


def dots(first: csr_array, left: Integers, second: csr_array, right: Integers) -> Floats:
    """Multiply the `left` rows of one matrix with the `right` rows of another, pair by pair."""
    products = np.zeros(len(left), np.float32)
    both = np.flatnonzero(filled(first, left) & filled(second, right))
    for start in range(0, len(both), _PAIRS_AT_ONCE):
        some = both[start : start + _PAIRS_AT_ONCE]
        products[some] = first[left[some]].multiply(second[right[some]]).sum(axis=1)
    return products


def filled(matrix: csr_array, rows: Integers) -> Flags:
    """Say which of these rows hold anything."""
    return matrix.indptr[rows + 1] > matrix.indptr[rows]
