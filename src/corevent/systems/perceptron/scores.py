"""The linear model: w · Φ for each part of an event graph, and Φ itself for updates."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from corevent.systems.perceptron.graph import Part, Trigger
from corevent.systems.perceptron.lattice import ALONE, FIRST, HEAD, INSIDE, LAST, TYPES, Lattice, Slots

Weights = NDArray[np.float32]

# Tokens are scored this many at a time, which bounds the memory that a book takes.
_BLOCK = 512
_KEPT_ANTECEDENTS = 4096


def features(lattice: Lattice, part: Part) -> Slots:
    """Return Φ of a trigger or a link, as the slots of its weights."""
    if not isinstance(part, Trigger):
        anaphor, antecedent = part.source, part.target
        links = lattice.links(slice(anaphor.head, anaphor.head + 1), antecedent.head)
        return links[0] + (anaphor.type == antecedent.type)
    places = _places(part)
    if lattice.layout.types > 1:
        places.append((part.head, TYPES + part.type))
    own = lattice.segments[part.end - 1, part.end - part.start - 1]
    return np.concatenate([own, *(lattice.tokens[token] + column for token, column in places)])


def _places(trigger: Trigger) -> list[tuple[int, int]]:
    first, last = trigger.start, trigger.end - 1
    if first == last:
        return [(first, HEAD), (first, ALONE)]
    inside = [(token, INSIDE) for token in range(first + 1, last)]
    return [(trigger.head, HEAD), (first, FIRST), *inside, (last, LAST)]


class Scores:
    """The scores of one document's parts under one weight vector."""

    def __init__(self, lattice: Lattice, weights: Weights) -> None:
        self.lattice = lattice
        self._weights = weights
        layout = lattice.layout
        runs = as_strided(weights, (layout.blank + 1, layout.columns), weights.strides * 2, writeable=False)
        self._tokens = np.empty((len(lattice.tokens), layout.columns), dtype=np.float32)
        for start in range(0, len(lattice.tokens), _BLOCK):
            self._tokens[start : start + _BLOCK] = runs[lattice.tokens[start : start + _BLOCK].T].sum(axis=0)
        self.types = self._tokens[:, TYPES : TYPES + layout.types]
        """By head token and type."""
        if layout.types == 1:
            self.types[:] = 0
        self.realis = self._tokens[:, TYPES + layout.types :]
        self.segments = self._segments()
        """Indexed as in the lattice, and without the score of a type."""
        self.link_ceiling = np.zeros(len(lattice.tokens), dtype=np.float32)
        """For each head token, the most that it can gain from any antecedent admitted so far."""
        self._links: dict[int, Weights] = {}

    def candidates(self) -> Iterator[list[tuple[int, int, float, float]]]:
        """List the segments that end at each token: length, head, score, and score with the best type."""
        heads = self.lattice.heads
        best = self.segments + self.types.max(axis=1)[heads]
        lengths = range(1, heads.shape[1] + 1)
        for start in range(0, len(heads), _BLOCK):
            block = (table[start : start + _BLOCK].tolist() for table in (heads, self.segments, best))
            for rows in zip(*block, strict=True):
                yield [segment for segment in zip(lengths, *rows, strict=True) if segment[1] >= 0]

    def segment(self, trigger: Trigger) -> float:
        """Score a segment of the lattice."""
        return self.segments.item(trigger.end - 1, trigger.end - trigger.start - 1)

    def span(self, trigger: Trigger, slots: Sequence[int]) -> float:
        """Score any segment, even one that the lattice lacks, given the slots of its own features."""
        return float(self._weights[slots].sum() + sum(self._tokens[place] for place in _places(trigger)))

    def best_types(self, head: int, count: int) -> list[int]:
        """Return the likeliest types of a trigger, the best first."""
        return (-self.types[head]).argsort(kind="stable")[:count].tolist()

    def link(self, anaphor: Trigger, antecedent: Trigger) -> float:
        """Score a link. Every feature has two weights: for triggers of different types, and of the same."""
        table = self.admit(antecedent.head)
        return table.item(int(anaphor.type == antecedent.type), anaphor.head - antecedent.head - 1)

    def admit(self, antecedent: int) -> Weights:
        """Score the links to a head token from all the tokens within reach of it, once."""
        if antecedent not in self._links:
            if len(self._links) >= max(_KEPT_ANTECEDENTS, 2 * self.lattice.layout.longest_link):
                del self._links[next(iter(self._links))]
            anaphors = slice(antecedent + 1, antecedent + 1 + self.lattice.layout.longest_link)
            table = self._links[antecedent] = self._score_links(anaphors, antecedent)
            np.maximum(self.link_ceiling[anaphors], table.max(axis=0), out=self.link_ceiling[anaphors])
        return self._links[antecedent]

    def _score_links(self, anaphors: slice, antecedent: int) -> Weights:
        slots = self.lattice.links(anaphors, antecedent)
        return self._weights[np.array([slots, slots + 1])].sum(axis=2)

    def _segments(self) -> Weights:
        lattice, tokens = self.lattice, self._tokens
        scores = self._weights[lattice.segments].sum(axis=2) + tokens[lattice.heads, HEAD]
        scores[:, 0] += tokens[:, ALONE]
        opening = tokens[:, FIRST]
        for extra in range(1, lattice.layout.longest_trigger):
            scores[extra:, extra] += opening[:-1] + tokens[extra:, LAST]
            opening = opening[:-1] + tokens[extra:, INSIDE]
        scores[lattice.heads < 0] = -np.inf
        return scores
