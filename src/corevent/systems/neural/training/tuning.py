"""Scoring a network on dev, and letting its heads choose their parameters there."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from corevent.document import Document
from corevent.scoring import headline
from corevent.systems import Request
from corevent.systems.neural.heads.protocol import Arrays, Example
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.supervision import DEFAULT_SCHEME, supervision
from corevent.systems.neural.training import batches, examples

# Points of score that a value must gain for each step away from the default: a small dev set is noisy.
_CAUTION = 0.05


class Tuning:
    """The heads' predictions on dev: from raw text where it follows the default scheme, and on given spans."""

    def __init__(self, dev: Sequence[Document], reader: Reader) -> None:
        self._reader, self._heads = reader, reader.heads
        texts = [(document, words) for document in dev if (words := self._heads.split(document.text))]
        encoded = reader.encode([words for _, words in texts])
        self._cases = [(*text, list(own)) for text, own in zip(texts, encoded, strict=True)]
        self.rescore()

    def rescore(self) -> None:
        heads = self._heads
        inventories = heads.describe().get("types", {})
        self.found, self._given = [], []
        for document, words, encoded in self._cases:
            own = supervision(document)
            idle = frozenset(head.name for head in heads if not head.has_gold(document))
            request = Request(types=next(iter(inventories), None), without=idle)
            if own.notion == DEFAULT_SCHEME:
                self.found.append(heads.predict(document, words, encoded, request))
            types = own.inventory if own.inventory in inventories else request.types
            self._given.append(
                heads.predict(document, words, encoded, replace(request, types=types, keep_mentions=True))
            )

    def fit(self) -> dict[str, Any]:
        """Have each head adjust its weights, then choose its thresholds. Return the settings that they chose."""
        chosen = {name: value for head in self._heads for name, value in head.refit(self).items()}
        for head in self._heads:
            head.tune(self)
        return chosen

    def report(self) -> dict[str, float]:
        """Give each head's dev scores."""
        found, given = self.scores(given=False), self.scores(given=True)
        return {name: found[name] for head in self._heads for name in head.found_scores if name in found} | {
            f"{name}_on_given_spans": given[name]
            for head in self._heads
            for name in head.given_scores
            if name in given
        }

    def scores(self, *, given: bool, **decoding: Any) -> dict[str, float]:
        heads = self._heads.but(decoding=self._heads.parameters.decoding | decoding)
        predictions = self._given if given else self.found
        gold = [prediction.document for prediction in predictions]
        return headline(gold, list(map(heads.decode, predictions))) if gold else {}

    def choose(self, name: str, values: list[float], *by: str, given: bool = False) -> None:
        decoding = self._heads.parameters.decoding
        trials = [self.scores(given=given, **{name: value}) for value in values]
        scores = np.array([fmean(trial.get(key, 0) for key in by) for trial in trials])
        smooth = np.convolve(np.pad(scores, 1, "edge"), [0.25, 0.5, 0.25], "valid")
        distance = abs(np.arange(len(values)) - values.index(decoding[name]))
        decoding[name] = values[np.argmax(smooth - _CAUTION * distance)]

    def examples(self, wanted: Callable[[Example], bool], subwords: int) -> Iterator[tuple[Example, Arrays]]:
        parameters = self._heads.parameters
        gold_only = self._heads.but(settings=replace(parameters.settings, teacher=None))
        pool = list(
            filter(wanted, examples.prepare([each for each in parameters.corpus if each.mentions], gold_only))
        )
        random.Random(0).shuffle(pool)
        sample = [pool[index] for index in next(batches.group(pool, range(len(pool)), subwords), [])]
        for example, states in zip(sample, self._reader.states([each.words for each in sample]), strict=True):
            yield example, self._heads.outputs(states, example.places)
