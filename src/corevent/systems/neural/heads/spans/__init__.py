"""Triggers: every word starts a span of each shape, and the likely ones become the other heads' candidates.

Arrays, a row a candidate: `places` (first and last word), `shapes`, `logits`, `first` (the first word's state) and
`mentions` (its representation). `given` holds the row of each mention that the user gave.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from corevent.document import Document
from corevent.systems import logistic
from corevent.systems.neural.heads.protocol import (
    THRESHOLDS,
    Array,
    Arrays,
    Decisions,
    Dev,
    Example,
    Head,
    Prediction,
    sigmoid,
)
from corevent.systems.neural.heads.spans.limitations import limitations
from corevent.systems.neural.heads.spans.shapes import GAPPED, REACH, best_spans, locate
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.supervision import DEFAULT_SCHEME, supervision
from corevent.systems.neural.windows import Window
from corevent.text.normalise import ADDRESS

MENTION = 256
# Spans less likely than this are not candidates, unless the user asks for a lower threshold.
FLOOR = 0.05
_HIDDEN = 64
# The weights with a column for each annotation scheme.
_BY_SCHEME = ("span_out", "span_direct", "span_bias")


class SpanHead(Head):
    """Scores spans under each annotation scheme of the training data, and reports the default one."""

    name = "spans"
    # `lift` is what a certain antecedent adds to a logit: at 0, decoding is a pipeline. The next two calibrate it.
    decoding_defaults: ClassVar = {"lift": 1.0, "scale": 1.0, "shift": 0.0, "threshold": 0.5}
    # Few spans are mentions, and fewer of several words.
    initial: ClassVar = {"span_bias": [[-2], [-4], *[[-6]] * (len(REACH) - 2)]}
    taught = "spans"
    found_scores = ("span_f1",)

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        return {"line_breaks": True}

    @cached_property
    def _schemes(self) -> list[str]:
        """A teacher labels all text in the default scheme, so its student needs no other."""
        corpus = () if self.parameters.settings.teacher else self.parameters.corpus
        named = [DEFAULT_SCHEME, *(supervision(document).notion for document in corpus)]
        return [scheme for scheme in dict.fromkeys(named) if scheme is not None]

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        return {
            "span_first": (hidden, _HIDDEN),
            "span_last": (hidden, _HIDDEN),
            "span_shape_bias": (len(REACH), _HIDDEN),
            "span_out": (_HIDDEN, len(self._schemes)),
            "span_direct": (hidden, len(self._schemes)),
            "span_bias": (len(REACH), len(self._schemes)),
            "mention_first": (hidden, MENTION),
            "mention_last": (hidden, MENTION),
            "mention_bias": (MENTION,),
        }

    def logits(self, states: Array) -> Array:
        """Score every word and shape, under each scheme."""
        w = self.weights
        lasts = (np.arange(len(states))[:, None] + REACH).clip(max=len(states) - 1)
        hidden = (states @ w["span_last"])[lasts]
        hidden += (states @ w["span_first"])[:, None]
        hidden += w["span_shape_bias"]
        logits = (hidden.clip(min=0).reshape(-1, _HIDDEN) @ w["span_out"]).reshape(*lasts.shape, -1)
        return logits + (states @ w["span_direct"])[:, None] + w["span_bias"]

    def forward(self, arrays: Arrays) -> Arrays:
        states, places = arrays["states"], arrays["places"]
        w, first, last = self.weights, states[places[:, 0]], states[places[:, 1].clip(max=len(states) - 1)]
        mentions = (first @ w["mention_first"] + last @ w["mention_last"] + w["mention_bias"]).clip(min=0)
        return {"first": first, "mentions": mentions}

    def limitations(self) -> list[str]:
        return limitations(self.parameters.corpus)

    def targets(self, example: Example) -> Arrays:
        """For each word and shape, whether it is a mention; NaN where that is not annotated."""
        count, scheme = len(example.words), example.supervision.notion
        spans = np.full((count, len(REACH)), np.nan, np.float16)
        if scheme in self._schemes:
            spans[example.annotated] = 0
            for _, mention in example.gold():
                # One that runs past the example would be learnt as its first words.
                spans[locate(example.words, mention)] = 1 if mention.end <= example.words.ends[-1] else np.nan
            spans[_overruns(count)] = np.nan
        return {
            "spans": spans,
            "schemes": np.full(count, self._schemes.index(scheme) if scheme in self._schemes else 0),
        }

    def loss(self, batch: Arrays) -> Array:
        batch |= self.forward(batch)
        logits = self.logits(batch["states"])[np.arange(len(batch["states"])), :, batch["schemes"]]
        return self.binary_loss(logits, batch["spans"])

    def probabilities(self, states: Array) -> Array:
        """Give every word and shape its calibrated probability."""
        logits = self.decoding["scale"] * self.logits(states)[:, :, 0] + self.decoding["shift"]
        return np.where(_overruns(len(states)), 0, sigmoid(logits))

    def read(self, prediction: Prediction, window: Window, states: Array, candidates: Arrays) -> None:
        """Take the given mentions, or every span above the floor that no likelier one overlaps."""
        logits, arrays = self.logits(states)[:, :, 0], prediction.arrays
        logits[_overruns(len(states))] = -np.inf
        if not window.start:
            arrays |= (
                _given(prediction)
                if prediction.request.keep_mentions
                else {"taken": bytearray(word == ADDRESS for word in prediction.words.strings)}
            )
        if prediction.request.keep_mentions:
            first, shapes = arrays["located"][
                slice(*arrays["located"][:, 0].searchsorted([window.start, window.stop]))
            ].T
            first = first - window.start
        else:
            threshold = prediction.request.threshold
            least = FLOOR if threshold is None else min(FLOOR, max(threshold, 1e-6))
            taken = memoryview(arrays["taken"])[window.start :]
            first, shapes = best_spans(
                logits[: window.stop - window.start], math.log(least / (1 - least)), taken
            )
        places = np.stack([first, first + REACH[shapes]], 1)
        candidates |= self.forward({"states": states, "places": places})
        candidates |= {"places": places + window.start, "shapes": shapes, "logits": logits[first, shapes]}

    def decode(self, prediction: Prediction, decisions: Decisions) -> None:
        arrays, request, text = prediction.arrays, prediction.request, prediction.document.text
        logits = self.decoding["scale"] * self._lifted(arrays) + self.decoding["shift"]
        scores = sigmoid(logits).astype(float).round(4)
        threshold = self.decoding["threshold"] if request.threshold is None else request.threshold
        decisions.rows = arrays["given"] if request.keep_mentions else np.flatnonzero(scores >= threshold)
        first, last = arrays["places"].T
        starts, ends = prediction.words.starts[first].tolist(), prediction.words.ends[last].tolist()
        texts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        pieces: list[Any] = [()] * len(texts)
        for row in np.flatnonzero(GAPPED[arrays["shapes"]]).tolist():
            inner = int(prediction.words.ends[first[row]]), int(prediction.words.starts[last[row]])
            pieces[row] = (starts[row], inner[0]), (inner[1], ends[row])
            texts[row] = " ".join(text[start:end] for start, end in pieces[row])
        decisions.fields |= {"start": starts, "end": ends, "text": texts, "pieces": pieces}
        decisions.fields |= {"score": scores.tolist(), "chain": list(range(len(texts)))}

    def refit(self, dev: Dev) -> dict[str, Any]:
        for name in _BY_SCHEME:
            self.weights[name] = self.weights[name][:, :1].copy()
        return {}

    def tune(self, dev: Dev) -> None:
        self._calibrate(dev.found)
        dev.choose("threshold", THRESHOLDS, "span_f1")

    def _lifted(self, arrays: Arrays) -> Array:
        """Raise each candidate by the support that a later head found for it, such as a good antecedent."""
        return arrays["logits"] + self.decoding["lift"] * arrays.get("support", 0)

    def _calibrate(self, predictions: list[Prediction]) -> None:
        """Fit Platt's scaling and the lift to the candidates, with a prior that leaves their logits as they are."""
        rows = []
        for each in predictions:
            gold = {(mention.start, mention.end) for mention in each.document.mentions}
            places, logits = each.arrays["places"], each.arrays["logits"]
            supports = each.arrays.get("support", np.zeros_like(logits))
            for (first, last), logit, support in zip(places, logits, supports, strict=True):
                if each.document.is_annotated(start := each.words.starts[first]):
                    rows.append((logit, 1, support, (start, each.words.ends[last]) in gold))
        table, bounds = np.array(rows, float).reshape(-1, 4), [(0.1, 3), (-4, 4), (0, 4)]
        scale, shift, bonus = logistic.fit(table[:, :3], table[:, 3], np.array([1.0, 0, 0]), 2, bounds=bounds)
        fitted = np.round([scale, shift, bonus / scale], 4).tolist()
        self.decoding.update(zip(("scale", "shift", "lift"), fitted, strict=True))


def _overruns(count: int) -> Array:
    return np.arange(count)[:, None] + REACH >= count


def _given(prediction: Prediction) -> Arrays:
    """Locate the user's mentions. One that has no shape is read by its opening words."""
    located = [locate(prediction.words, mention) for mention in prediction.document.mentions]
    table = np.array(located, np.int64).reshape(-1, 2)
    order = np.lexsort((REACH[table[:, 1]], table[:, 0]))
    return {"located": table[order], "given": order.argsort()}
