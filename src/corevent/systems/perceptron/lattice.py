"""A document as numbers: every segment that could be a trigger, with its features hashed once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from corevent.systems.linguistics import Analysis
from corevent.systems.perceptron.features import Templates
from corevent.systems.perceptron.link_features import Codes, describe, link_features

Slots = NDArray[np.int32]

# A token's feature owns a run of weights: these five for its place in a trigger, then types, then realis.
HEAD, ALONE, FIRST, INSIDE, LAST, TYPES = range(6)
_SEGMENT_FEATURES = 5


@dataclass(frozen=True)
class Layout:
    """The shape of a model. Features are hashed to slots in one vector, so no vocabulary is kept."""

    slots: int
    types: int
    """1 when the corpus has none."""
    realis: int
    longest_trigger: int
    longest_link: int

    @property
    def link_slots(self) -> int:
        """The first slots are for links alone, whose small weights a trigger's would drown."""
        return self.slots // 8

    @property
    def columns(self) -> int:
        """The length of the run of weights that starts at a slot."""
        return TYPES + self.types + self.realis

    @property
    def blank(self) -> int:
        """The slot that pads a row of features. Its weights stay 0."""
        return self.slots + self.columns

    @property
    def size(self) -> int:
        """The length of the weight vector."""
        return self.blank + self.columns


@dataclass(frozen=True)
class Lattice:
    """The features of a run of tokens. Segments are indexed by their last token and their length less 1."""

    layout: Layout
    tokens: Slots
    descriptions: Codes
    heads: Slots
    """The head token of each segment, or -1 where it may not be a trigger."""
    segments: Slots

    def links(self, anaphors: slice, antecedent: int) -> Slots:
        """Return the slots of the links from some head tokens to an earlier one."""
        hashes = link_features(self.descriptions[anaphors], self.descriptions[antecedent])
        return (hashes * 2 % self.layout.link_slots).astype(np.int32)


class LatticeBuilder:
    """Makes the lattice of a document's `sentences`, whose tokens it numbers from 0."""

    def __init__(self, templates: Templates, layout: Layout, sentences: Sequence[range]) -> None:
        self._templates = templates
        self._layout = layout
        self._ranks = _head_ranks(templates.analysis)
        self.indices = [index for sentence in sentences for index in sentence]
        """Each token's index in the analysis."""

    def head(self, start: int, end: int) -> int:
        """Return the token of a segment that is highest in the parse."""
        return min(range(start, end), key=lambda place: self._ranks[self.indices[place]])

    def segment(self, start: int, end: int, head: int) -> list[int]:
        """Return the slots of a segment's own features."""
        first = self.indices[start]
        slots = self._hash(self._templates.segment(first, first + end - start, self.indices[head]))
        return slots + [self._layout.blank] * (_SEGMENT_FEATURES - len(slots))

    def build(self, may_start: Sequence[bool]) -> Lattice:
        """Return the lattice of all segments that lie in one sentence and start at an allowed token."""
        layout, count = self._layout, len(self.indices)
        sentences = [self._templates.tokens[index].sentence for index in self.indices]
        heads = np.full((count, layout.longest_trigger), -1, dtype=np.int32)
        segments = np.full((*heads.shape, _SEGMENT_FEATURES), layout.blank, dtype=np.int32)
        for last in range(count):
            for start in range(last, max(last - layout.longest_trigger, -1), -1):
                if may_start[start] and sentences[start] == sentences[last]:
                    heads[last, last - start] = head = self.head(start, last + 1)
                    segments[last, last - start] = self.segment(start, last + 1, head)
        return Lattice(layout, self._tokens(), describe(self._templates, self.indices), heads, segments)

    def _tokens(self) -> Slots:
        rows = [np.array(self._hash(self._templates.token(index)), np.int32) for index in self.indices]
        table = np.full((len(rows), max(map(len, rows), default=0)), self._layout.blank, dtype=np.int32)
        for padded, row in zip(table, rows, strict=True):
            padded[: len(row)] = row
        return table

    def _hash(self, names: Iterable[str]) -> list[int]:
        first = self._layout.link_slots
        count = self._layout.slots - first
        return [first + crc32(name.encode()) % count for name in names]


def _head_ranks(analysis: Analysis) -> list[tuple[int, bool]]:
    """Rank tokens by depth in the parse; among equals, verbs and nouns come first."""
    depths = [0] * len(analysis.tokens)
    queue = [index for index, token in enumerate(analysis.tokens) if token.head == index]
    for index in queue:
        for child in analysis.children[index]:
            depths[child] = depths[index] + 1
            queue.append(child)
    return [(depths[index], token.pos not in ("VERB", "NOUN")) for index, token in enumerate(analysis.tokens)]
