"""A logistic regression for each type, which starts from a prior under which no word is a trigger.

The constants here and in `heads/defined/features` were chosen on WikiEvents, FrameNet's frames and the
model-labelled news articles, and not on the corpora that `recipes/define.py` reports.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from corevent.systems.neural.definition.rows import NEGATIVE, Rows
from corevent.systems.neural.heads.defined.features import off_subject, unit
from corevent.systems.neural.heads.protocol import Array, Arrays, sigmoid

# What a type's examples weigh together, while nothing opposes them. More weight would only widen the type.
_EXAMPLES = 10
# What the negatives may weigh together, as a share of the examples' weight. Reviewed sentences have far more of them.
_NEGATIVES = 0.3
# What it adds to a logit that the word's sentence is on the subject of the type's examples, that the passage
# around it is, and that the passage is on the subject of all the examples.
_SENTENCE, _PASSAGE, _ALL = 0.72, 1.1, 0.26
# What a type with a narrow subject loses on any other.
_NARROW, _SHIFT = 2.0, -0.6
# A negative under this logit would not move the weights.
_HARD = -4.5


@dataclass(frozen=True)
class Regression:
    """Weights with a column a type."""

    words: Array
    """For the vectors, then for the lexical features."""
    sentence: Array
    passage: Array
    bias: Array
    common: Array
    """The subject of all the examples, as long as a new example's sentence can be expected to be like it."""

    def logits(self, rows: Rows) -> Array:
        """Score rows as if each sentence stood alone."""
        subjects = rows.subjects[rows.sentences]
        logits = (
            _logits(replace(rows, vectors=rows.alone), self.words)
            + subjects @ (self.sentence + self.passage)
            + self.bias
        )
        return logits - off_subject(subjects, self.common)[:, None]

    def weights(self, scales: Array) -> Arrays:
        """Name the weights as the head reads them, given the scales of the lexical features."""
        named = {"out": self.words[: -len(scales)], "lexical": scales[:, None] * self.words[-len(scales) :]}
        named |= {
            "sentence": self.sentence,
            "passage": self.passage,
            "bias": self.bias,
            "common": self.common,
        }
        return {f"defined_{name}": own.astype(np.float32) for name, own in named.items()}


def fit(rows: Rows, types: int, start: Regression | None = None) -> Regression:
    """Minimise the weighted cross-entropy of each type against the rest, plus half the weights' squares."""
    y = rows.types[:, None] == np.arange(types)
    importance = np.where(y, np.maximum(_EXAMPLES / y.sum(0).clip(min=1), rows.opposed[:, None]), 1)
    negatives = rows.types == NEGATIVE
    importance[negatives] = min(1, _NEGATIVES * importance[y].sum() / max(negatives.sum(), 1))
    vectors, shape = rows.vectors.astype(np.float32), (rows.vectors.shape[1] + rows.lexical.shape[1], types)
    width, transposed = vectors.shape[1], rows.lexical.T

    def cost(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(shape)
        logits = (
            rows.priors[:, None]
            + vectors @ weights[:width].astype(np.float32)
            + rows.lexical @ weights[width:]
        )
        errors = importance * (sigmoid(logits) - y)
        gradient = np.vstack([vectors.T @ errors.astype(np.float32), transposed @ errors])
        return (
            importance * (np.logaddexp(0, logits) - y * logits)
        ).sum() + flat @ flat / 2, gradient.ravel() + flat

    initial = np.zeros(shape) if start is None else start.words
    found = minimize(cost, initial.ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxcor": 5})
    return Regression(found.x.reshape(shape), *_subjects(rows, y))


def telling(rows: Rows, types: int) -> Rows:
    """Keep the examples, and the negatives that the examples alone would let come near a type."""
    examples = rows.types != NEGATIVE
    return rows[np.flatnonzero(examples | (_logits(rows, fit(rows[examples], types).words).max(1) > _HARD))]


def _logits(rows: Rows, weights: Array) -> Array:
    width = rows.vectors.shape[1]
    return (
        rows.priors[:, None]
        + rows.vectors @ weights[:width].astype(np.float32)
        + rows.lexical @ weights[width:]
    )


def _subjects(rows: Rows, y: Array) -> tuple[Array, Array, Array, Array]:
    """Find each type's mean subject, and how like it a new example's sentence can be expected to be."""
    directions, expected = [], []
    for own in (*y.T, y.any(1)):
        subjects = rows.subjects[np.unique(rows.sentences[own])]
        count, total = len(subjects), subjects.sum(0)
        directions.append(unit(total))
        expected.append((total @ total - count) / (count - 1) / np.linalg.norm(total) if count > 1 else 0)
    each, whole = np.array(directions[:-1]).T, directions[-1][:, None]
    bias = _SHIFT - _NARROW * np.array(expected[:-1])
    return _SENTENCE * each, _PASSAGE * each + _ALL * whole, bias, max(expected[-1], 0) * directions[-1]
