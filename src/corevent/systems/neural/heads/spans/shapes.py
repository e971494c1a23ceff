"""The shapes that a trigger may have."""

import numpy as np
from numpy.typing import NDArray

from corevent.document import Mention
from corevent.text.words import Words

MAX_WIDTH = 8
MAX_GAPPED_WIDTH = 6

# A candidate mention is a first word and a shape: every word up to its last, or only the first and the
# last ("took it out"). REACH holds the distance from first to last for each shape.
REACH = np.array([*range(MAX_WIDTH), *range(2, MAX_GAPPED_WIDTH)])
GAPPED = np.arange(len(REACH)) >= MAX_WIDTH


def shape_of(pieces: list[tuple[int, int]]) -> int | None:
    """Find the shape of a mention from each piece's first and last word; None if it has none."""
    reach = pieces[-1][1] - pieces[0][0]
    covered = len({word for first, last in pieces for word in range(first, min(last, first + MAX_WIDTH) + 1)})
    if covered == reach + 1:
        return reach if reach < MAX_WIDTH else None
    return MAX_WIDTH + reach - 2 if covered == 2 and reach < MAX_GAPPED_WIDTH else None


def locate(words: Words, mention: Mention) -> tuple[int, int]:
    """Find a mention's first word and its shape, or the shape of as much of its first piece as one can hold."""
    pieces = [words.covering(span) for span in mention.spans]
    first, last = pieces[0]
    shape = shape_of(pieces)
    return first, min(last - first, MAX_WIDTH - 1) if shape is None else shape


def best_spans(
    scores: NDArray[np.float32], floor: float, taken: memoryview
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Pick spans from the likeliest down, marking their words as taken. Return first words and shapes."""
    first, shapes = np.nonzero(scores > floor)
    order = np.argsort(-scores[first, shapes], kind="stable")
    picked = []
    reach, gapped = REACH.tolist(), GAPPED.tolist()
    for row, word, shape in zip(order.tolist(), first[order].tolist(), shapes[order].tolist(), strict=True):
        covered = slice(word, word + reach[shape] + 1, reach[shape] if gapped[shape] else 1)
        if not any(taken[covered]):
            taken[covered] = b"\x01" * len(taken[covered])
            picked.append(row)
    picked.sort()
    return first[picked], shapes[picked]
