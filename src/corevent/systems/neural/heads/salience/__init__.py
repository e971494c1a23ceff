"""Salience: how central a mention's event is to its document.

Where a mention stands and how often its stem recurs say most (Liu et al. 2018). An event gets its best mention's score.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from corevent.document import Document
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural.heads.protocol import (
    Array,
    Arrays,
    Decisions,
    Dev,
    Example,
    Head,
    Prediction,
    sigmoid,
)
from corevent.systems.neural.settings import Settings
from corevent.text.words import Words

_HIDDEN = 32
_SENTENCE_STEPS, _REPEAT_STEPS, _LENGTH_STEPS = [1, 2, 3, 5, 8, 13], [2, 3, 5], [100, 200, 400]
_FEATURES = 2 * len(_SENTENCE_STEPS) + len(_REPEAT_STEPS) + len(_LENGTH_STEPS)
_SHIFTS = [-1.0, -0.5, 0.0, 0.5, 1.0]


class SalienceHead(Head):
    """A small network over a mention's state and its place in the text."""

    name = taught = "salience"
    decoding_defaults: ClassVar = {"salience_shift": 0.0}
    initial: ClassVar = {
        "salience_bias": 1,
        "salience_direct": [-0.5] * len(_SENTENCE_STEPS) + [0] * (_FEATURES - len(_SENTENCE_STEPS)),
    }
    found_scores = given_scores = ("salience_f1",)

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        return (
            {"salience": True}
            if any(each.salience is not None for each in annotated_mentions(corpus))
            else {}
        )

    @property
    def annotates(self) -> bool:
        return "salience" in self.layout

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        return {
            "salience_state": (hidden, _HIDDEN),
            "salience_place": (_FEATURES, _HIDDEN),
            "salience_out": (_HIDDEN,),
            "salience_direct": (_FEATURES,),
            "salience_bias": (1,),
        }

    def logits(self, first: Array, features: Array) -> Array:
        """Score mentions from their first words' states and their features."""
        w = self.weights
        hidden = (first @ w["salience_state"] + features @ w["salience_place"]).clip(min=0)
        return hidden @ w["salience_out"] + features @ w["salience_direct"] + w["salience_bias"]

    def targets(self, example: Example) -> Arrays:
        salience = np.full(len(example.places), np.nan, np.float16)
        for row, mention in example.gold():
            salience[row] = np.nan if mention.salience is None else mention.salience
        return {
            "salience": salience,
            "salience_features": _features(example.words, example.places).astype(np.float16),
        }

    def loss(self, batch: Arrays) -> Array:
        return self.binary_loss(self.logits(batch["first"], batch["salience_features"]), batch["salience"])

    def soft_targets(self, teacher: Self, example: Example, outputs: Arrays) -> Array:
        return sigmoid(teacher.logits(outputs["first"], example.targets["salience_features"]))

    def score(self, prediction: Prediction) -> None:
        arrays = prediction.arrays
        arrays["salience_logits"] = self.logits(
            arrays["first"], _features(prediction.words, arrays["places"])
        )

    def complete(self, prediction: Prediction, decisions: Decisions) -> None:
        scores = sigmoid(prediction.arrays["salience_logits"] + self.decoding["salience_shift"]).astype(float)
        chains, best = np.array(decisions.fields["chain"], np.int64), np.zeros(len(scores))
        np.maximum.at(best, chains[decisions.rows], scores[decisions.rows])
        decisions.fields["salience"] = best[chains].round(4).tolist()

    def has_gold(self, document: Document) -> bool:
        return any(mention.salience is not None for mention in document.mentions)

    def tune(self, dev: Dev) -> None:
        dev.choose("salience_shift", _SHIFTS, "salience_f1", given=True)

    def describe(self) -> dict[str, Any]:
        return {"salience": True}


def _features(words: Words, places: Array) -> Array:
    """Each mention's sentence, the first sentence with its stem, the stem's count, and the text's length."""
    _, earliest, stems, counts = np.unique(
        words.stems, return_index=True, return_inverse=True, return_counts=True
    )
    first = places[:, 0]
    measures = (
        (words.sentences[first], _SENTENCE_STEPS),
        (words.sentences[earliest[stems[first]]], _SENTENCE_STEPS),
        (counts[stems[first]], _REPEAT_STEPS),
        (np.full(len(first), len(words)), _LENGTH_STEPS),
    )
    return np.hstack([values[:, None] >= steps for values, steps in measures]).astype(np.float32)
