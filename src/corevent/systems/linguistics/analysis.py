"""A parsed text, as plain data."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from corevent.document import Span


class Token(NamedTuple):
    """A word or a mark, never white space."""

    start: int
    end: int
    text: str
    lemma: str
    """In lower case."""
    pos: str
    """The universal part of speech, such as VERB."""
    tag: str
    """The Penn Treebank tag, such as VBD."""
    head: int
    """The index of its governor in the text's tokens; a root governs itself."""
    dep: str
    sentence: int


@dataclass(frozen=True)
class Analysis:
    """The tokens of one text, in order. Tokens are named by their index."""

    tokens: tuple[Token, ...]

    @cached_property
    def sentences(self) -> tuple[range, ...]:
        """The tokens of each sentence."""
        groups = groupby(range(len(self.tokens)), key=lambda index: self.tokens[index].sentence)
        return tuple(range(members[0], members[-1] + 1) for members in (list(group) for _, group in groups))

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """The dependents of each token."""
        children: list[list[int]] = [[] for _ in self.tokens]
        for index, token in enumerate(self.tokens):
            if token.head != index:
                children[token.head].append(index)
        return tuple(map(tuple, children))

    def overlapping(self, start: int, end: int) -> range:
        """Return the tokens that share a character with a span; none if it holds only white space."""
        first = bisect_right(self.tokens, start, key=attrgetter("end"))
        return range(first, bisect_left(self.tokens, end, key=attrgetter("start")))

    def covering(self, spans: Iterable[Span]) -> list[int]:
        """Return the tokens that overlap any of these spans, such as a mention's pieces."""
        return sorted({index for start, end in spans for index in self.overlapping(start, end)})

    def head_of(self, indices: Sequence[int]) -> int:
        """Return the one of these tokens that is governed from outside them, a verb or noun for choice."""
        inside = set(indices)
        tops = [i for i in indices if self.tokens[i].head == i or self.tokens[i].head not in inside]
        return next((i for i in tops if self.tokens[i].pos in ("VERB", "NOUN")), tops[-1])
