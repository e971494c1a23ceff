"""The isolated and the sentence tag criterion of Collobert et al. (2011).

`scores` has a row for each token and a column for each tag. Sentences lie end to end, and `lengths`
divides them. `transitions[a, b]` scores tag b after tag a, and its extra last row scores a first tag.
"""

from collections.abc import Iterator

import numpy as np

from corevent.systems.window.features import Indices
from corevent.systems.window.vectors import Floats

# Sentences are decoded side by side, in groups that keep Viterbi's table to about this many cells.
_CELLS = 1 << 22


def softmax(scores: Floats) -> Floats:
    """Return each token's tag probabilities, whatever its neighbours' tags are."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def isolated_gradient(scores: Floats, gold: Indices) -> Floats:
    """Differentiate the summed cross entropy by the scores."""
    gradient = softmax(scores)
    gradient[np.arange(len(gold)), gold] -= 1
    return gradient


def sentence_gradient(
    scores: Floats, gold: Indices, lengths: Indices, transitions: Floats
) -> tuple[Floats, Floats]:
    """Differentiate the negative log probability of the gold paths by the scores and by the transitions."""
    by_scores, by_transitions = marginals(scores, lengths, transitions)
    by_scores[np.arange(len(gold)), gold] -= 1
    before = np.roll(gold, 1)
    before[lengths.cumsum() - lengths] = -1
    np.subtract.at(by_transitions, (before, gold), 1)
    return by_scores, by_transitions


def marginals(scores: Floats, lengths: Indices, transitions: Floats) -> tuple[Floats, Floats]:
    """Return each token's tag probabilities over all paths, and the expected count of each transition."""
    emit = np.exp((scores - scores.max(axis=1, keepdims=True)).astype(np.float64))
    move, first = np.exp(transitions[:-1].astype(np.float64)), np.exp(transitions[-1].astype(np.float64))
    forward, backward, scale = np.empty_like(emit), np.ones_like(emit), np.ones((len(emit), 1))
    steps = list(_steps(lengths.cumsum() - lengths, lengths))
    for position, tokens in enumerate(steps):
        reached = (forward[tokens - 1] @ move if position else first) * emit[tokens]
        scale[tokens] = total = reached.sum(axis=1, keepdims=True)
        forward[tokens] = reached / total
    emit /= scale
    for tokens in steps[:0:-1]:
        backward[tokens - 1] = (emit[tokens] * backward[tokens]) @ move.T
    tags = forward * backward
    later = np.concatenate([steps[0][:0], *steps[1:]])
    moves = move * (forward[later - 1].T @ (emit * backward)[later])
    return tags.astype(np.float32), np.vstack([moves, tags[steps[0]].sum(axis=0)]).astype(np.float32)


def viterbi(scores: Floats, lengths: Indices, transitions: Floats) -> Indices:
    """Return the tags of each sentence's best path."""
    best, came_from = scores.copy(), np.zeros(scores.shape, dtype=np.int32)
    path = np.zeros(len(scores), dtype=np.intp)
    ends, group = lengths.cumsum(), max(_CELLS // transitions.size, 1)
    for first in range(0, len(lengths), group):
        chosen = slice(first, first + group)
        steps = list(_steps((ends - lengths)[chosen], lengths[chosen]))
        best[steps[0]] += transitions[-1]
        for tokens in steps[1:]:
            ways = best[tokens - 1, :, None] + transitions[:-1]
            came_from[tokens] = ways.argmax(axis=1)
            best[tokens] += ways.max(axis=1)
        path[ends[chosen] - 1] = best[ends[chosen] - 1].argmax(axis=1)
        for tokens in steps[:0:-1]:
            path[tokens - 1] = came_from[tokens, path[tokens]]
    return path


def _steps(starts: Indices, lengths: Indices) -> Iterator[Indices]:
    """Yield the first token of every sentence, then the second of those that have one, and so on."""
    for position in range(lengths.max()):
        yield starts[lengths > position] + position
