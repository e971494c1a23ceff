"""Spelling words as subwords, and splitting them into the windows that the encoder reads."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from corevent.text.words import plain

# Context on each side of a cut that falls inside a sentence.
_MARGIN_WORDS = 8
# Only gibberish has more. The model reads a word at its first subword.
_WORD_SUBWORDS = 12
# Words that follow their neighbour without a space, which matters to byte-level vocabularies.
_ATTACHED = {*".,;:!?)%'", "s", "t"}


class Window(NamedTuple):
    """A run of words from `start` to `stop`. It may read some context on either side."""

    start: int
    stop: int
    ids: NDArray[np.int64]
    positions: NDArray[np.int64]
    """Where in `ids` each word begins: those from `start` to `stop`, then any context after them."""


class Vocabulary:
    """An encoder's subwords."""

    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        framed = self._tokenizer.encode("a")
        inner = [place for place, special in enumerate(framed.special_tokens_mask) if not special]
        self._opening = np.array(framed.ids[: inner[0]], np.int64)
        self._closing = np.array(framed.ids[inner[-1] + 1 :], np.int64)
        self._spell = lru_cache(maxsize=50_000)(self._spell_anew)

    def windows(self, strings: Sequence[str], sentences: NDArray[np.int64], size: int) -> Iterator[Window]:
        """Cover the words with windows of at most `size` subwords, cut between sentences where possible."""
        spelt = list(map(self._spell, strings))
        ids = np.fromiter(chain.from_iterable(spelt), np.int64)
        begins = np.fromiter(chain([0], map(len, spelt)), np.int64).cumsum()
        room = size - len(self._opening) - len(self._closing)
        for left, start, stop, right in _cuts(begins, sentences, room):
            framed = np.concatenate([self._opening, ids[begins[left] : begins[right]], self._closing])
            yield Window(start, stop, framed, begins[start:right] + (len(self._opening) - begins[left]))

    def _spell_anew(self, word: str) -> tuple[int, ...]:
        word = plain(word)
        spaced = word if word in _ATTACHED else f" {word}"
        ids = self._tokenizer.encode(spaced, add_special_tokens=False).ids
        return tuple(ids[:_WORD_SUBWORDS]) or self._spell("*")


def _cuts(
    begins: NDArray[np.int64], sentences: NDArray[np.int64], room: int
) -> Iterator[tuple[int, int, int, int]]:
    """Yield each window's words: where its context starts, its own start and stop, and where its context stops."""
    count, left, start = len(sentences), 0, 0
    while start < count:
        right = int(begins.searchsorted(begins[left] + room, "right")) - 1
        if right >= count:
            yield left, start, count, count
            return
        # Even windows are quicker than full ones and a stub, and leave no sentence without context.
        remaining = begins[-1] - begins[left]
        even = int(begins.searchsorted(begins[left] + remaining / np.ceil(remaining / room) + room / 8))
        stop = int(sentences.searchsorted(sentences[min(even, right)]))
        if stop > start + (right - start) // 3:
            yield left, start, stop, stop
            left = start = stop
        else:
            margin = min(_MARGIN_WORDS, (right - start) // 4)
            yield left, start, right - margin, right
            start = right - margin
            left = max(start - margin, int(begins.searchsorted(begins[start] - room // 4)))
