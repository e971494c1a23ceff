"""Scoring a network on dev, and choosing its thresholds there."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

import numpy as np
from scipy.optimize import minimize

from corevent.document import Document
from corevent.scoring import headline
from corevent.systems import Request
from corevent.systems.neural.curriculum import DEFAULT_NOTION, teaches
from corevent.systems.neural.decoding import Decoding, decide, lifted_logits
from corevent.systems.neural.evidence import Evidence, Floats
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.runtime import gather
from corevent.text.words import split

_THRESHOLDS = [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7]
_LINK_TRIALS = [0.35, 0.5]
_LIFTS = [0.5, 1.0, 2.0, 3.0]
_NULL_THRESHOLDS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95]
# The accuracy that saying null is allowed to cost, where dev has no null to reward it.
_NULL_COST = 0.3
# Points of score that a value must gain for each step away from the default: a small dev set is noisy.
_CAUTION = 0.05


class Examination:
    """A network's evidence on dev: from raw text where dev follows the default notion, and on given spans."""

    def __init__(self, dev: Sequence[Document], reader: Reader) -> None:
        heads = reader.heads
        self._layout = heads.layout
        self._found: list[tuple[Document, Evidence]] = []
        self._given: list[tuple[Document, Evidence]] = []
        texts = [split(document.text) for document in dev]
        windows = [reader.windows(text) for text in texts]
        encoded = reader.read([window for own in windows for window in own])
        for document, text, own in zip(dev, texts, windows, strict=True):
            if not text:
                continue
            states = list(islice(encoded, len(own)))
            if teaches(document).notion == DEFAULT_NOTION:
                self._found.append((document, gather(heads, document, text, states, Request())))
            self._given.append((document, gather(heads, document, text, states, Request(keep_mentions=True))))

    def scores(self, decoding: Decoding) -> dict[str, float]:
        """Score spans and chains from raw text, and labels and chains on given spans."""
        found, given = self._score(self._found, decoding), self._score(self._given, decoding)
        return {name: found[name] for name in ("span_f1", "conll") if name in found} | {
            f"{name}_on_given_spans": given[name]
            for name in ("type_accuracy", "realis_accuracy", "conll")
            if name in given
        }

    def typing(self) -> float:
        """Score types alone."""
        return self._score(self._given, Decoding()).get("type_accuracy", 0)

    def linking(self) -> float:
        """Score chains alone, on average over likely thresholds."""
        return fmean(
            self._score(cases, Decoding(link_threshold=value, given_link_threshold=value)).get("conll", 0)
            for value in _LINK_TRIALS
            for cases in (self._found, self._given)
        )

    def tune(self, decoding: Decoding) -> Decoding:
        """Choose the lift, the calibration and the thresholds, one after another."""
        if not self._given:
            return decoding
        if self._layout.chains:
            decoding = self._choose(decoding, "lift", _LIFTS, self._found, "span_f1", "conll")
        decoding = self._calibrate(decoding)
        decoding = self._choose(decoding, "threshold", _THRESHOLDS, self._found, "span_f1")
        if self._layout.chains:
            decoding = self._choose(decoding, "link_threshold", _THRESHOLDS, self._found, "conll")
            decoding = self._choose(decoding, "given_link_threshold", _THRESHOLDS, self._given, "conll")
        if any(None in self._layout.layers[name] for name in self._layout.inventories):
            options = [replace(decoding, null_threshold=value) for value in _NULL_THRESHOLDS]
            accuracies = np.array(
                [self._score(self._given, option).get("type_accuracy", 0) for option in options]
            )
            decoding = options[int(np.argmax(accuracies >= accuracies.max() - _NULL_COST))]
        return decoding

    def _choose(
        self,
        decoding: Decoding,
        name: str,
        values: list[float],
        cases: list[tuple[Document, Evidence]],
        *by: str,
    ) -> Decoding:
        scores = [self._score(cases, replace(decoding, **{name: value})) for value in values]  # type: ignore[arg-type]
        merit = np.array([fmean(score.get(key, 0) for key in by) for score in scores])
        smooth = np.convolve(np.pad(merit, 1, "edge"), [0.25, 0.5, 0.25], "valid")
        distance = abs(np.arange(len(values)) - values.index(getattr(Decoding, name)))
        return replace(decoding, **{name: values[int(np.argmax(smooth - _CAUTION * distance))]})  # type: ignore[arg-type]

    def _calibrate(self, decoding: Decoding) -> Decoding:
        """Fit Platt's scaling to the candidates, with a prior that leaves them as they are."""
        logits, correct = [], []
        for document, evidence in self._found:
            gold = {(mention.start, mention.end) for mention in document.mentions}
            first, last = evidence.candidates.places.T
            spans = zip(
                evidence.words.starts[first].tolist(), evidence.words.ends[last].tolist(), strict=True
            )
            for span, logit in zip(spans, lifted_logits(evidence, decoding.lift).tolist(), strict=True):
                if document.is_annotated(span[0]):
                    logits.append(logit)
                    correct.append(span in gold)
        x, y = np.array(logits), np.array(correct)

        def cost(line: Floats) -> float:
            z = line[0] * x + line[1]
            return float((np.logaddexp(0, z) - y * z).sum() + 2 * ((line[0] - 1) ** 2 + line[1] ** 2))

        scale, shift = minimize(cost, [1.0, 0.0], bounds=[(0.1, 3), (-4, 4)]).x
        return replace(decoding, scale=round(float(scale), 4), shift=round(float(shift), 4))

    def _score(self, cases: list[tuple[Document, Evidence]], decoding: Decoding) -> dict[str, float]:
        if not cases:
            return {}
        request = Request(
            types=next(iter(self._layout.inventories), None), keep_mentions=cases is self._given
        )
        predicted = []
        for document, evidence in cases:
            mentions = decide(evidence, self._layout, decoding, request, document.text)
            if request.keep_mentions:
                mentions = [
                    replace(mention, start=own.start, end=own.end, pieces=own.pieces, text=own.text)
                    for mention, own in zip(mentions, document.mentions, strict=True)
                ]
            predicted.append(document.with_mentions(mentions))
        return headline([document for document, _ in cases], predicted)
