"""Fit the embedded model's Rich ERE outputs anew, on the model-labelled passages alone.

In training, MAVEN's types allow most subtypes or none, and outnumber the passages twenty times. They teach the
encoder much, but leave the outputs leaning to Conflict.Attack and to no subtype.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from corevent import Document
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.neural import runtime
from corevent.systems.neural.evidence import Floats
from corevent.text import words
from recipes import written

_DECAY = 3.0
# An unmarked candidate this likely is an event of no subtype.
_EVENT_LOGIT = -1


def refit(model: Model) -> Model:
    """Return the model with a logistic regression from its mentions to the subtypes."""
    system = runtime.load(model, device="cpu")
    layout, weights = system.heads.layout, {name: own.copy() for name, own in system.heads.weights.items()}
    mentions, types = zip(
        *(row for each in written.ere_passages() for row in _examples(system, each)), strict=True
    )
    x = np.c_[mentions, np.ones(len(mentions))]
    y = np.array([[own == label for label in layout.layers["ere"]] for own in types])
    shape = x.shape[1], y.shape[1]

    def cost(flat: Floats) -> tuple[float, Floats]:
        beliefs = log_softmax(x @ flat.reshape(shape), axis=1)
        return _DECAY * flat @ flat - beliefs[y].sum(), (
            x.T @ (np.exp(beliefs) - y)
        ).ravel() + 2 * _DECAY * flat

    fitted = minimize(cost, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B").x.reshape(shape)
    columns = layout.columns["ere"]
    weights["label_out"][:, columns], weights["label_bias"][columns] = fitted[:-1], fitted[-1]
    return replace(model, files={**model.files, **runtime.heads_file(weights)})


def _examples(system: runtime.NeuralSystem, passage: Document) -> Iterator[tuple[Floats, str | None]]:
    text = words.split(passage.text)
    encoded = list(system.encoder.read(system.windows(text), threads=1))
    given = runtime.gather(system.heads, passage, text, encoded, Request(keep_mentions=True))
    yield from zip(
        given.candidates.mentions[given.given], (each.type for each in passage.mentions), strict=True
    )
    found = runtime.gather(system.heads, passage, text, encoded, Request()).candidates
    for (first, last), logit, mention in zip(found.places, found.logits, found.mentions, strict=True):
        marked = any(
            each.start < text.ends[last] and text.starts[first] < each.end for each in passage.mentions
        )
        if logit > _EVENT_LOGIT and not marked:
            yield mention, None
