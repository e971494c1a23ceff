"""A logistic baseline for links, to average with the network's.

Corpora have few links, and the network learns them by heart. A logistic regression over what is known of a pair
cannot, and with little data it stays near linking equal stems. An average of the two does better on new text.
"""

import numpy as np

from corevent.systems import logistic
from corevent.systems.neural.heads.protocol import Array, Arrays

# The baseline's shares of a link's logit, among which dev chooses. The first wins a tie.
SHARES = (0.5, 0.75, 0.25, 1.0, 0.0)
# Twenty weights need no more text than this.
MOST_SUBWORDS = 50_000

_EQUAL_STEMS, _BIAS, _PULL = 5.0, -4.0, 1.0


def fit(features: Array, links: Array) -> Array:
    """Fit a weight to each feature of a pair, and last a bias."""
    prior = np.r_[_EQUAL_STEMS, np.zeros(features.shape[1] - 1), _BIAS]
    return logistic.fit(np.c_[features, np.ones(len(features))], links, prior, _PULL).astype(np.float32)


def blend(weights: Arrays, baseline: Array, share: float) -> Arrays:
    """Give the baseline its share of each logit. Both are linear at the top, so the head keeps its shape."""
    added = {"link_out": 0, "link_direct": baseline[:-1], "link_bias": baseline[-1]}
    return {name: (1 - share) * weights[name] + share * own for name, own in added.items()}
