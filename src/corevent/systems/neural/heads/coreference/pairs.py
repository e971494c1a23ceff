"""Which earlier mentions a mention may be linked to, and what the text says of each pair."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corevent.text.words import CONTENT, PRONOUN, Words

# Antecedent search is bounded, so time grows linearly with the text. The opening mentions stay in reach
# to the end, because that is where a text names its subject.
NEAREST, OPENING, SAME_STEM = 56, 24, 6

_SENTENCE_STEPS = np.array([1, 2, 3, 5, 9, 17])
_WORD_STEPS = np.array([3, 6, 12])
_CONTEXT_REACH = 12
_CONTEXT_SLOTS = 256
FEATURES = 7 + len(_SENTENCE_STEPS) + len(_WORD_STEPS)


class Pairs(NamedTuple):
    """Pairs of mentions, as NumPy arrays or PyTorch tensors. The first feature says that their stems are equal."""

    later: Any
    earlier: Any
    features: Any


class Antecedents:
    """Pairs up the mentions of a text, given as rows of first and last word in the order of the text."""

    def __init__(self, words: Words, places: NDArray[np.int64]) -> None:
        self._first, self._last = places.T
        stems = words.stems
        self._stems = stems[places]
        self._pronoun = (words.traits[self._first] & PRONOUN > 0) & (self._first == self._last)
        self._sentence = words.sentences[self._first]
        self._slots = np.where(words.traits & CONTENT, stems % _CONTEXT_SLOTS, _CONTEXT_SLOTS)
        self._previous = _previous_equal(self._stems[:, 0]) if len(places) > NEAREST + OPENING else None

    def pairs(self, start: int, stop: int) -> Pairs:
        """Pair each mention from `start` to `stop` with its possible antecedents."""
        return self.described(*self._reachable(np.arange(start, min(stop, len(self._first)))))

    def described(self, later: NDArray[np.int64], earlier: NDArray[np.int64]) -> Pairs:
        """Give pairs their features. They come in the order of their later mentions."""
        (a, b), (c, d) = self._stems[later].T, self._stems[earlier].T
        pronoun = self._pronoun[later]
        sentences = self._sentence[later] - self._sentence[earlier]
        distance = self._first[later] - self._last[earlier]
        features = np.empty((FEATURES, len(later)), np.float32)
        features[0] = (a == c) & (b == d) & ~pronoun
        features[1] = ((a == c) | (a == d) | (b == c) | (b == d)) & ~pronoun
        features[2] = pronoun
        features[3] = self._pronoun[earlier]
        features[4] = self._sentence[earlier] == 0
        features[5] = distance <= 0
        features[6] = 3 * self._shared_context(later, earlier) * (distance > _CONTEXT_REACH)
        features[7 : -len(_WORD_STEPS)] = sentences >= _SENTENCE_STEPS[:, None]
        features[-len(_WORD_STEPS) :] = distance >= _WORD_STEPS[:, None]
        return Pairs(later, earlier, features.T)

    def _reachable(self, rows: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        near = rows[:, None] - np.arange(1, NEAREST + 1)
        far = [np.broadcast_to(np.arange(OPENING), (len(rows), OPENING))]
        if self._previous is not None:
            same = rows
            for _ in range(SAME_STEM):
                same = self._previous[same]
                far.append(np.where(same >= OPENING, same, -1)[:, None])
        distant = np.hstack(far)
        table = np.hstack([near, np.where(distant < near[:, -1:], distant, -1)])
        row, column = np.nonzero(table >= 0)
        return rows[row], table[row, column]

    def _shared_context(self, later: NDArray[np.int64], earlier: NDArray[np.int64]) -> NDArray[np.float32]:
        """The cosine of the bags of content words around two mentions: a stand-in for shared arguments."""
        if not len(later):
            return np.zeros(0, np.float32)
        mentions, inverse = np.unique(np.concatenate([later, earlier]), return_inverse=True)
        around = np.r_[-_CONTEXT_REACH:0, 1 : _CONTEXT_REACH + 1] + self._first[mentions, None]
        slots = self._slots.take(around, mode="clip")
        slots[(around < 0) | (around >= len(self._slots))] = _CONTEXT_SLOTS
        bags = np.zeros((len(mentions), _CONTEXT_SLOTS + 1), np.float32)
        bags[np.arange(len(mentions))[:, None], slots] = 1
        bags = bags[:, :-1] / np.sqrt(bags[:, :-1].sum(1, keepdims=True) + 1)
        rows, columns = inverse[: len(later)], inverse[len(later) :]
        return (bags[rows[0] :] @ bags.T)[rows - rows[0], columns]


def _previous_equal(values: NDArray[np.int64]) -> NDArray[np.int64]:
    """Index each value's previous occurrence, or -1. An extra last entry lets -1 lead to -1."""
    order = np.argsort(values, kind="stable")
    previous = np.full(len(values) + 1, -1)
    previous[order[1:]] = np.where(values[order[1:]] == values[order[:-1]], order[:-1], -1)
    return previous
