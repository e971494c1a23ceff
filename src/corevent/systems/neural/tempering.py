"""Tempering the network's links with a plain linker.

Corpora have few links, and the network learns them by heart. A logistic regression over what is known of a pair
cannot, and with little data it stays near linking equal stems. An average of the two does better on new text.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from corevent.systems.neural import batches
from corevent.systems.neural.evidence import Floats, sigmoid
from corevent.systems.neural.heads import LEARNT_VIEWS, Heads
from corevent.systems.neural.lessons import Lesson
from corevent.systems.neural.reader import Reader

# The plain linker's shares of a link's logit, among which dev chooses. The first wins a tie.
SHARES = (0.5, 0.75, 0.25, 1.0, 0.0)

_EQUAL_STEMS, _BIAS, _PULL = 5.0, -4.0, 1.0
# Twenty weights need no more text than this.
_MOST_SUBWORDS = 50_000


def plain_linker(reader: Reader, lessons: Sequence[Lesson]) -> Floats:
    """Fit a weight to each piece of a pair's evidence, and last a bias."""
    linked = [lesson for lesson in lessons if len(lesson.links)]
    random.Random(0).shuffle(linked)
    linked = [linked[index] for index in next(batches.group(linked, range(len(linked)), _MOST_SUBWORDS), [])]
    weights = np.r_[_EQUAL_STEMS, np.zeros(len(reader.heads.weights["link_direct"]) - 1), _BIAS]
    if not linked:
        return weights.astype(np.float32)
    x = np.concatenate([_evidence(reader, lesson) for lesson in linked])
    x[:, LEARNT_VIEWS] = 0
    x, y = np.c_[x, np.ones(len(x))], np.concatenate([lesson.links for lesson in linked])

    def cost(change: Floats) -> tuple[float, Floats]:
        logits = x @ (weights + change)
        loss = (np.logaddexp(0, logits) - y * logits).sum() + _PULL * change @ change
        return loss, x.T @ (sigmoid(logits) - y) + 2 * _PULL * change

    return (weights + minimize(cost, 0 * weights, jac=True, method="L-BFGS-B").x).astype(np.float32)


def blend(heads: Heads, plain: Floats, share: float) -> Heads:
    """Give the plain linker its share of each logit. Both are linear at the top, so the heads keep their shape."""
    added = {"link_out": 0, "link_direct": plain[:-1], "link_bias": plain[-1]}
    blended = {name: (1 - share) * heads.weights[name] + share * own for name, own in added.items()}
    return replace(heads, weights={**heads.weights, **blended})


def _evidence(reader: Reader, lesson: Lesson) -> Floats:
    heads = reader.heads
    first, last = reader.states(lesson.words)[lesson.places.T]
    mentions = heads.mentions(first, last)
    return heads.pair_evidence(mentions, first, np.exp(heads.label_log_probabilities(mentions)), lesson.pairs)
