"""Logistic regression, for calibration and the other small fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def fit(
    x: NDArray[Any],
    y: NDArray[Any],
    prior: NDArray[Any],
    strength: float,
    *,
    bounds: Sequence[tuple[float, float]] | None = None,
) -> NDArray[np.float64]:
    """Minimise the cross-entropy of `x @ weights`, plus `strength` times the squared distance from `prior`.

    `y` holds a probability for each row or, with a column for each class, a distribution.
    """
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    def cost(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits, change = x @ flat.reshape(prior.shape), flat - prior.ravel()
        total = np.logaddexp(0, logits) if y.ndim == 1 else logsumexp(logits, 1, keepdims=True)
        gradient = (x.T @ (np.exp(logits - total) - y)).ravel()
        return total.sum() - (y * logits).sum() + strength * change @ change, gradient + 2 * strength * change

    return minimize(cost, prior.ravel(), jac=True, method="L-BFGS-B", bounds=bounds).x.reshape(prior.shape)
