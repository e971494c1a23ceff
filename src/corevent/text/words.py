"""Cutting text into words, the units that mentions are made of.

Words carry no trace of spacing, line wrapping or the style of quotes and dashes, so the encoder
reads `14 - year - old` as it reads `14-year-old`, and `[SEP]` as three ordinary words.
They are cut from the normalised text, and their offsets point into the original.

This is a frozen feature of version-1 weights, which were trained on these words, traits and sentence
numbers: any change here changes their predictions. The numbers are an input of the network, and are
never shown. For the sentences of a text, use `sentences.sentence_spans`.
"""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corevent.document import Span
from corevent.text.normalise import normalise

# A longer run of letters is cut into several words, so that no word can outgrow a window.
_WORD = re.compile(
    r"([^\W_][\w\u0300-\u036f\xad]{0,31}|``|''|\.\.\.|--"
    r"|[^\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff\ud800-\udfff])"
)
_PLAIN = (
    dict.fromkeys(["“", "”", "„", "«", "»", "``", "''"], '"')
    | dict.fromkeys("‘’`´", "'")
    | dict.fromkeys("–‐‑−", "-")
    | {"—": "--", "…": "..."}
)

PRONOUN, CONTENT, _STOP, _ABBREVIATION, _NUMBER = (1 << bit for bit in range(5))
_FLAG_BITS = 5
_PRONOUNS = {"it", "this", "that"}
_ABBREVIATIONS = re.compile(
    r"[a-z]|mrs?|ms|dr|st|[js]r|vs|no|inc|corp|co|ltd|gen|gov|sen|rep|lt|col|sgt|capt|prof|jan|feb|aug|sept?|oct|nov|dec"
)
_FUNCTION_WORDS = re.compile(
    r"the|and|for|was|has|had|his|her|its|are|but|not|who|she|you|that|this|with|from|have|been|were|will|said|they"
    r"|their|which|would|after|when|about|also|there|than|into"
)
_ENDING = re.compile(r"(?<=...)(?:at(?:ions?|e[sd]?|ing)|ions?|ings?|ments?|als?|ie[sd]|e[sd]?|(?<!s)s|y)$")


@dataclass(frozen=True)
class Words:
    """The words of a text, with their offsets, sentence numbers and traits."""

    strings: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    sentences: NDArray[np.int64]
    traits: NDArray[np.int64]
    """A hash of the stem above flags such as PRONOUN."""

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, part: slice) -> "Words":
        return Words(
            self.strings[part], self.starts[part], self.ends[part], self.sentences[part], self.traits[part]
        )

    @property
    def stems(self) -> NDArray[np.int64]:
        """A number for each word, equal for words of one stem."""
        return self.traits >> _FLAG_BITS

    def covering(self, span: Span) -> tuple[int, int]:
        """Find the first and last word that a span touches, or the next word if it touches none."""
        first = min(int(self.ends.searchsorted(span[0], "right")), len(self) - 1)
        return first, max(first, int(self.starts.searchsorted(span[1])) - 1)


def split(text: str, *, line_breaks: bool = False) -> Words:
    """Cut a text into words and number its sentences. With `line_breaks`, a headline or list item is one too."""
    normalised = normalise(text)
    parts = _WORD.split(normalised.text.replace("_", " "))
    offsets = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    strings = parts[1::2]
    traits = np.fromiter(map(_traits, strings), np.int64, len(strings))
    before, word, after = traits[:-2], traits[1:-1], traits[2:]
    opens = np.zeros(len(strings), np.int64)
    opens[2:] = (word & _STOP > 0) & (before & _ABBREVIATION == 0) & (before & after & _NUMBER == 0)
    if line_breaks:
        firsts = offsets[:-1:2].searchsorted(paragraph_starts(normalised.text))
        opens[firsts[(firsts > 0) & (firsts < len(opens))]] = 1
    return Words(strings, *normalised.original(offsets[:-1:2], offsets[1::2]), opens.cumsum(), traits)


def paragraph_starts(text: str) -> list[int]:
    """Find the lines that begin something new: those whose first word would have fitted on the line before."""
    lines = text.split("\n")
    width, starts, offset = 0.8 * max(map(len, lines)), [], 0
    for before, line in pairwise(lines):
        offset += len(before) + 1
        first, earlier = line.split(maxsplit=1)[:1], before.split(maxsplit=1)
        # A column of single words is wrapped text too.
        short = len(earlier) + (" " in line.strip()) > 1 and len(before) + len("".join(first)) < width
        if first and (not earlier or (short and not first[0][0].islower())):
            starts.append(offset)
    return starts


def plain(word: str) -> str:
    """Spell a quote, dash or ellipsis as a typewriter would."""
    return _PLAIN.get(word, word)


@lru_cache(maxsize=50_000)
def _traits(word: str) -> int:
    word = word.lower()
    stem = _ENDING.sub("", word)
    if len(stem) > 3 and stem[-1] == stem[-2]:
        stem = stem[:-1]
    return (
        zlib.crc32(stem.encode()) << _FLAG_BITS
        | PRONOUN * (word in _PRONOUNS)
        | CONTENT
        * (word.isdigit() or (len(word) > 2 and word.isalnum() and not _FUNCTION_WORDS.fullmatch(word)))
        | _STOP * (word in (".", "!", "?"))
        | _ABBREVIATION * bool(_ABBREVIATIONS.fullmatch(word))
        | _NUMBER * word.isdigit()
    )
