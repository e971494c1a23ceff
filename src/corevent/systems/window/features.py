"""What the networks see of a token and its neighbours (sections 4 and 5)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corevent.document import Document, Mention
from corevent.systems.linguistics import Analysis, Token, load_wordnet, subject_and_object

Indices = NDArray[np.intp]

TABLES = {"token": 50, "lemma": 50, "wide": 10, "narrow": 5}
"""The lookup tables and their dimensions, unless pretrained vectors bring their own.

Features of one dimension share a table, under keys that name them, so that a step is a few large lookups.
"""

_PADDING = " "
_ABSENT = "  "


@dataclass(frozen=True)
class Parsed:
    """A document and its analysis."""

    document: Document
    analysis: Analysis

    @cached_property
    def annotated(self) -> NDArray[np.bool_]:
        """Whether annotators looked at each token."""
        inside = np.full(len(self.analysis.tokens), self.document.annotated is None)
        inside[self.analysis.covering(self.document.annotated or ())] = True
        return inside

    @cached_property
    def gold(self) -> list[Mention]:
        """The mentions to learn from: those that are annotated and cover a token."""
        return [
            mention
            for mention in self.document.mentions
            if self.document.is_annotated(mention.start) and self.analysis.covering(mention.spans)
        ]

    def tokens_of(self, mention: Mention) -> list[int]:
        """Return a mention's tokens, or the nearest one to a mention of white space."""
        after = self.analysis.overlapping(mention.start, mention.end).start
        return self.analysis.covering(mention.spans) or [min(after, len(self.analysis.tokens) - 1)]


@dataclass(frozen=True)
class Windows:
    """Some tokens' windows. By table: the keys that occur, and each window's row of key numbers."""

    keys: dict[str, list[str]]
    ids: dict[str, NDArray[np.int32]]

    def __len__(self) -> int:
        return len(next(iter(self.ids.values())))

    def take(self, tokens: Indices) -> "Windows":
        """Keep these windows, and only the keys that they use."""
        keys, ids = {}, {}
        for table, all_ids in self.ids.items():
            chosen = all_ids[tokens]
            used = np.zeros(len(self.keys[table]), dtype=bool)
            used[chosen] = True
            keys[table] = [self.keys[table][number] for number in np.flatnonzero(used)]
            ids[table] = (used.cumsum(dtype=np.int32) - 1)[chosen]
        return Windows(keys, ids)


Split = tuple[Sequence[Parsed], Windows]
"""Some documents, and the windows of all their tokens."""


def windows(corpus: Sequence[Parsed], features: Sequence[str], size: int) -> Windows:
    """Make the window of every token, one document after another. Sentences are padded at both ends."""
    numbers: dict[str, dict[str, int]] = {table: {_PADDING: 0} for table in TABLES}
    blocks: dict[str, list[NDArray[np.int32]]] = {}
    for parsed in corpus:
        neighbours = _neighbours(parsed.analysis.tokens, size)
        slots: dict[str, list[NDArray[np.int32]]] = {}
        for table, values, windowed in _columns(parsed, features):
            known = numbers[table]
            column = np.array([*(known.setdefault(value, len(known)) for value in values), 0], dtype=np.int32)
            slots.setdefault(table, []).append(column[neighbours] if windowed else column[:-1, None])
        for table, columns in slots.items():
            blocks.setdefault(table, []).append(np.hstack(columns))
    return Windows(
        {table: list(numbers[table]) for table in blocks},
        {table: np.vstack(block) for table, block in blocks.items()},
    )


def _neighbours(tokens: Sequence[Token], size: int) -> Indices:
    """Return the positions in each token's window, with -1 for those outside its sentence."""
    sentence = np.array([token.sentence for token in tokens], dtype=np.intp)
    positions = np.arange(len(tokens))[:, None] + np.arange(size) - size // 2
    inside = positions.clip(0, max(len(tokens) - 1, 0))
    return np.where((inside == positions) & (sentence[inside] == sentence[:, None]), positions, -1)


def _columns(parsed: Parsed, features: Sequence[str]) -> Iterator[tuple[str, list[str], bool]]:
    """Yield each feature's table, its key for each token, and whether the neighbours' keys are seen too."""
    tokens = parsed.analysis.tokens
    words = [token.text.lower() for token in tokens]
    if "token" in features:
        yield "token", words, True
    if "lemma" in features:
        yield "lemma", [token.lemma for token in tokens], True
    if "tag" in features:
        yield "wide", [f"tag {token.tag}" for token in tokens], True
    if "capitalisation" in features:
        yield "narrow", [f"case {capitalisation(token.text)}" for token in tokens], True
    if "shape" in features:
        yield "wide", [f"shape {shape(token.text)}" for token in tokens], True
    if "affixes" in features:
        for length in range(2, 7):
            table = "narrow" if length <= 3 else "wide"
            yield table, [f"first{length} {word[:length]}" for word in words], True
            yield table, [f"last{length} {word[-length:]}" for word in words], True
    if "arguments" in features:
        pairs = [subject_and_object(parsed.analysis, index) for index in range(len(tokens))]
        for side in (0, 1):
            heads = (pair[side] for pair in pairs)
            yield "lemma", [_ABSENT if head is None else tokens[head].lemma for head in heads], False
    if "quotes" in features:
        yield "narrow", [f"quoted {quoted}" for quoted in inside_quotes(parsed)], False
    if "source" in features:
        source = str(parsed.document.extra.get("source_type")).strip().lower()
        yield "narrow", [f"source {source}"] * len(tokens), False
    if "wordnet" in features:
        yield from (("wide", values, False) for values in _word_classes(tokens))
    if "dependency" in features:
        yield "wide", [f"dependency {token.dep}" for token in tokens], True


def _word_classes(tokens: Sequence[Token]) -> Iterator[list[str]]:
    """Yield the categories of three senses, and the first one's hypernyms at three depths from the top.

    They let a noun that training never saw be known for an event.
    """
    senses = [load_wordnet().senses(token.lemma, token.pos) for token in tokens]
    for rank in (0, 1, 2):
        yield [f"category{rank} " + "".join(word.categories[rank : rank + 1]) for word in senses]
    for depth in (3, 4, 5):
        yield [f"hypernym{depth} " + "".join(word.hypernyms[-depth : 1 - depth]) for word in senses]


def capitalisation(word: str) -> str:
    """Class a word by its letter case, which the lookup of its vector ignores."""
    if word.islower():
        return "lower"
    if word.isupper():
        return "upper"
    if word[0].isupper():
        return "initial"
    return "mixed" if word != word.lower() else "none"


def shape(word: str) -> str:
    """Write capitals as X, other letters as x, digits as #, four in a row at most: XxXXX'## for CoNLL'03."""
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "#" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1{4,}", r"\1\1\1\1", "".join(classes))


def inside_quotes(parsed: Parsed) -> list[bool]:
    """Say of each token whether it stands in double quotation marks. A blank line closes an open one."""
    text, quoted, end, found = parsed.document.text, False, 0, []
    for token in parsed.analysis.tokens:
        if text.count("\n", end, token.start) > 1:
            quoted = False
        if token.text == '"':
            quoted = not quoted
        elif token.text in ("“", "``", "”", "''"):
            quoted = token.text in ("“", "``")
        found.append(quoted)
        end = token.end
    return found
