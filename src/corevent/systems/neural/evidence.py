"""From the encoder's states to a document's candidate mentions, with their labels and links scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corevent.document import Mention, label_key
from corevent.systems.neural import type_priors
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.layout import (
    GAPPED,
    MAX_WIDTH,
    REACH,
    REALIS_LAYER,
    TAGS_LAYER,
    TWO_TAGS,
    Layout,
    shape_of,
)
from corevent.systems.neural.pairs import Antecedents
from corevent.systems.neural.windows import Window
from corevent.text.words import Words

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Encoded = Iterable[tuple[Window, Floats]]
"""Windows, each with the encoder's states at its `positions`."""

_LINK_BLOCK = 128


@dataclass(frozen=True)
class Candidates:
    """Spans that may be mentions, in the order of the text."""

    places: Integers
    """First and last word."""
    shapes: Integers
    logits: Floats
    first_states: Floats
    mentions: Floats

    def __getitem__(self, rows: Integers) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True)
class Evidence:
    """All that the network believes of a document, before any threshold is applied."""

    words: Words
    candidates: Candidates
    labels: Floats
    """Probabilities, in the layout's columns."""
    later: Integers
    earlier: Integers
    links: Floats
    """The probability that each later and earlier candidate corefer."""
    given: Integers | None = None
    """For each mention that the user gave, its candidate."""


def sigmoid(logits: Floats) -> Floats:
    """Turn logits into probabilities, without overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def find(heads: Heads, words: Words, encoded: Encoded, floor: float) -> Evidence:
    """Weigh every span whose logit is above the floor and that no likelier one overlaps."""
    parts, taken = [], bytearray(len(words))
    for window, states in encoded:
        logits = _span_logits(heads, window, states)
        first, shapes = best_spans(logits, floor, memoryview(taken)[window.start :])
        parts.append(_candidates(heads, window, states, first, shapes, logits))
    candidates = _join(parts)
    labels = np.exp(heads.label_log_probabilities(candidates.mentions))
    if (tags := heads.layout.layers.get(TAGS_LAYER)) is not None:
        double = labels[:, heads.layout.columns[TAGS_LAYER]][:, tags.index(TWO_TAGS)] > 0.5
        rows = np.arange(len(labels)).repeat(1 + double)
        candidates, labels = candidates[rows], labels[rows]
    _tell_twins_apart(heads.layout, candidates, labels)
    return _evidence(heads, words, candidates, labels)


def weigh(
    heads: Heads, words: Words, encoded: Encoded, given: Sequence[Mention], keep_labels: bool
) -> Evidence:
    """Weigh the mentions that the user gave. One that has no shape is read by its opening words."""
    located = np.array([locate(words, mention) for mention in given], np.int64).reshape(-1, 2)
    order = np.lexsort((REACH[located[:, 1]], located[:, 0]))
    first, shapes = located[order].T
    parts = []
    for window, states in encoded:
        rows = slice(*first.searchsorted([window.start, window.stop]))
        logits = _span_logits(heads, window, states)
        parts.append(_candidates(heads, window, states, first[rows] - window.start, shapes[rows], logits))
    candidates = _join(parts)
    labels = np.exp(heads.label_log_probabilities(candidates.mentions))
    _tell_twins_apart(heads.layout, candidates, labels)
    if keep_labels:
        _impose(heads.layout, [given[index] for index in order], labels)
    return _evidence(heads, words, candidates, labels, order.argsort())


def locate(words: Words, mention: Mention) -> tuple[int, int]:
    """Find a mention's first word and its shape, or the shape of as much of its first piece as one can hold."""
    pieces = [words.covering(span) for span in mention.spans]
    first, last = pieces[0]
    shape = shape_of(pieces)
    return first, min(last - first, MAX_WIDTH - 1) if shape is None else shape


def best_spans(logits: Floats, floor: float, taken: memoryview) -> tuple[Integers, Integers]:
    """Pick spans from the likeliest down, marking their words as taken. Return first words and shapes."""
    first, shapes = np.nonzero(logits > floor)
    order = np.argsort(-logits[first, shapes], kind="stable")
    picked = []
    reach, gapped = REACH.tolist(), GAPPED.tolist()
    for row, word, shape in zip(order.tolist(), first[order].tolist(), shapes[order].tolist(), strict=True):
        covered = slice(word, word + reach[shape] + 1, reach[shape] if gapped[shape] else 1)
        if not any(taken[covered]):
            taken[covered] = b"\x01" * len(taken[covered])
            picked.append(row)
    picked.sort()
    return first[picked], shapes[picked]


def _evidence(
    heads: Heads, words: Words, candidates: Candidates, labels: Floats, given: Integers | None = None
) -> Evidence:
    # Linking comes first, since it learnt from the network's own types.
    links = _links(heads, words, candidates, labels)
    type_priors.apply(heads, words.stems[candidates.places[:, 0]], labels)
    return Evidence(words, candidates, labels, *links, given)


def _span_logits(heads: Heads, window: Window, states: Floats) -> Floats:
    lasts = np.arange(len(states))[:, None] + REACH
    logits = heads.span_logits(states, lasts.clip(max=len(states) - 1))[:, :, 0]
    logits[lasts >= len(states)] = -np.inf
    return logits[: window.stop - window.start]


def _candidates(
    heads: Heads, window: Window, states: Floats, first: Integers, shapes: Integers, logits: Floats
) -> Candidates:
    last = first + REACH[shapes]
    mentions = heads.mentions(states[first], states.take(last, axis=0, mode="clip"))
    places = np.stack([first, last], 1) + window.start
    return Candidates(places, shapes, logits[first, shapes], states[first], mentions)


def _join(parts: Sequence[Candidates]) -> Candidates:
    return Candidates(
        *(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Candidates))
    )


def _tell_twins_apart(layout: Layout, candidates: Candidates, labels: Floats) -> None:
    """Give the mentions of a double tag the likeliest type, then the next likeliest."""
    twins = np.flatnonzero((candidates.places[1:] == candidates.places[:-1]).all(1))
    for name in layout.inventories:
        types = labels[:, layout.columns[name]]
        for row in twins:
            best = types[row].argmax()
            types[row + 1] = types[row]
            types[row + 1, best] = 0
            types[row + 1] /= max(types[row + 1].sum(), 1e-9)
            types[row] = np.arange(types.shape[1]) == best


def _impose(layout: Layout, given: Sequence[Mention], labels: Floats) -> None:
    """Replace the network's beliefs by the user's labels, wherever it knows them."""
    for name, known in layout.layers.items():
        columns = {label_key(label): column for column, label in enumerate(known) if label is not None}
        for mention, row in zip(given, labels[:, layout.columns[name]], strict=True):
            label = mention.realis if name == REALIS_LAYER else mention.type
            if name != TAGS_LAYER and label is not None and label_key(label) in columns:
                row[:] = np.arange(len(known)) == columns[label_key(label)]


def _links(
    heads: Heads, words: Words, candidates: Candidates, labels: Floats
) -> tuple[Integers, Integers, Floats]:
    count = len(labels)
    if count < 2 or not heads.layout.chains:
        return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32)
    antecedents = Antecedents(words, candidates.places)
    blocks = []
    for start in range(1, count, _LINK_BLOCK):
        pairs = antecedents.pairs(start, start + _LINK_BLOCK)
        logits = heads.link_logits(candidates.mentions, candidates.first_states, labels, pairs)
        blocks.append((pairs.later, pairs.earlier, sigmoid(logits)))
    later, earlier, links = map(np.concatenate, zip(*blocks, strict=True))
    # The two mentions of a double tag are two events.
    first, last = candidates.places.T
    links[(first[later] == first[earlier]) & (last[later] == last[earlier])] = 0
    return later, earlier, links
