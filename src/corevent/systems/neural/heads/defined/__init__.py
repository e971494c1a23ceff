"""Defined types: a user's own, found by a logistic regression over every word. `neural/definition` fits it.

Arrays, a row a candidate: `defined_logits`, a column a type, and `is_defined`. A word that it finds becomes a
candidate whether or not the span head proposed it, so the later heads give it every other layer.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from corevent.document import Document
from corevent.model import DEFINED
from corevent.systems.neural.heads.defined.features import (
    Features,
    Lexicon,
    Phrase,
    eligible,
    off_subject,
    priors,
)
from corevent.systems.neural.heads.protocol import Array, Arrays, Decisions, Head, Prediction, sigmoid
from corevent.systems.neural.heads.spans import SpanHead
from corevent.systems.neural.heads.spans.shapes import GAPPED, MAX_WIDTH, REACH
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.windows import Window
from corevent.text.words import Words

# A threshold of 0 would report every word.
_LEAST = 1e-3


class DefinedHead(Head):
    """Runs when its inventory is asked for, and leaves the model as it was otherwise."""

    name = DEFINED

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        return {}

    @property
    def annotates(self) -> bool:
        return self.name in self.layout

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        """It is fitted after training, which therefore has no weights of it to learn."""
        return {}

    @cached_property
    def _features(self) -> Features:
        return Features(self.parameters)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(Phrase(anchor, tuple(stems)) for anchor, stems in self.layout[self.name]["phrases"])

    def read(self, prediction: Prediction, window: Window, states: Array, candidates: Arrays) -> None:
        if prediction.request.types != DEFINED:
            return
        words = prediction.words[window.start : window.start + len(states)]
        logits, phrases = self._logits(words, states)
        places = candidates["places"] - window.start
        if prediction.request.keep_mentions:
            best = [logits[first : last + 1].max(0) for first, last in places.tolist()]
            candidates["defined_logits"] = np.reshape(best, (len(places), logits.shape[1]))
            candidates["is_defined"] = np.ones(len(places), bool)
            return
        count, threshold = window.stop - window.start, prediction.request.threshold
        threshold = self.decoding["defined_threshold"] if threshold is None else max(threshold, _LEAST)
        scores = np.where(np.isfinite(logits.max(1)), sigmoid(logits.max(1)), -1)[:count]
        proposed = {
            word: (first, shape)
            for (first, last), shape in zip(places.tolist(), candidates["shapes"].tolist(), strict=True)
            for word in ((first, last) if GAPPED[shape] else range(first, last + 1))
            if last < count
        }
        phrasal = np.array(self.layout[self.name]["phrasal"])
        hits = np.where(scores >= threshold, logits[:count].argmax(1), -1)
        found = np.array(list(_spans(hits, scores, phrasal, phrases, proposed)), np.int64).reshape(-1, 3)
        self._add(candidates, found, logits, states, window.start)

    def _logits(self, words: Words, states: Array) -> tuple[Array, dict[int, Phrase]]:
        """Score each word for each type, and find the examples' phrases by their anchors."""
        w, triggers = self.weights, self._features.triggers(states)
        sentences, whole = self._features.subjects(words, states)
        considered, matches = eligible(words, triggers), list(self._lexicon.matches(words))
        phrases = {place: phrase for place, phrase, _ in matches if phrase}
        considered[list(phrases)] = True
        logits = np.full((len(words), len(w["defined_bias"])), -np.inf, np.float32)
        logits[considered] = (
            priors(triggers[considered, None])
            + self._features.words(states[considered]) @ w["defined_out"]
            + sentences[considered] @ w["defined_sentence"]
            + (whole @ w["defined_passage"] + w["defined_bias"] - off_subject(whole, w["defined_common"]))
        )
        for place, _, columns in matches:
            logits[place] += w["defined_lexical"][columns].sum(0)
        return logits, phrases

    def _add(self, candidates: Arrays, found: Array, logits: Array, states: Array, start: int) -> None:
        """Put the spans found in place of the candidates that they overlap."""
        spans, (anchors, first, shapes) = SpanHead(self.parameters), found.T
        places = np.stack([first, first + REACH[shapes]], 1)
        added = spans.forward({"states": states, "places": places}) | {
            "places": places + start,
            "shapes": shapes,
            "logits": spans.logits(states)[first, shapes, 0].clip(min=0),
            "defined_logits": logits[anchors],
            "is_defined": np.ones(len(found), bool),
        }
        own = candidates["places"] - start
        kept = ~((own[:, :1] <= places[:, 1]) & (places[:, 0] <= own[:, 1:])).any(1)
        candidates["defined_logits"] = np.zeros((len(own), logits.shape[1]), np.float32)
        candidates["is_defined"] = np.zeros(len(own), bool)
        order = np.r_[own[kept, 0], first].argsort(kind="stable")
        candidates |= {name: np.concatenate([candidates[name][kept], added[name]])[order] for name in added}

    def decode(self, prediction: Prediction, decisions: Decisions) -> None:
        if prediction.request.types != DEFINED:
            return
        arrays, fields, names = prediction.arrays, decisions.fields, self.layout[self.name]["types"]
        is_defined, logits = arrays["is_defined"].copy(), arrays["defined_logits"]
        if not prediction.request.keep_mentions:
            # The label head may have made a double tag of a span.
            is_defined[1:] &= (arrays["places"][1:] != arrays["places"][:-1]).any(1)
            decisions.rows = np.flatnonzero(is_defined)
        fields |= {"type": [None] * len(logits), "typed": [True] * len(logits)}
        for row in np.flatnonzero(is_defined).tolist():
            fields["type"][row] = names[logits[row].argmax()]
            fields["score"][row] = round(float(sigmoid(logits[row].max())), 4)

    def complete(self, prediction: Prediction, decisions: Decisions) -> None:
        """The linker does not know these types, and two of them are never one event."""
        if prediction.request.types == DEFINED and not prediction.request.keep_labels:
            first: dict[tuple[int, str | None], int] = {}
            events = zip(decisions.fields["chain"], decisions.fields["type"], strict=True)
            decisions.fields["chain"] = [first.setdefault(event, row) for row, event in enumerate(events)]


def _spans(
    hits: Array,
    scores: Array,
    phrasal: Array,
    phrases: dict[int, Phrase],
    proposed: dict[int, tuple[int, int]],
) -> Iterator[tuple[int, int, int]]:
    """Yield each mention's anchor, first word and shape. `hits` has each word's type, or -1.

    A type whose examples are all single words gets single words. Any other takes an example's phrase, or the
    span head's, or the neighbours that have the same type.
    """
    taken, free = np.zeros(len(hits), bool), hits.copy()
    for anchor in sorted(np.flatnonzero(hits >= 0).tolist(), key=lambda word: -scores[word]):
        if taken[anchor]:
            continue
        left, right = _run(free, anchor)
        choices = []
        if phrasal[free[anchor]]:
            inside = [(word, phrases[word]) for word in range(left, right + 1) if word in phrases]
            choices = [(word - phrase.anchor, len(phrase.stems) - 1) for word, phrase in inside]
            choices.sort(key=lambda choice: -choice[1])
            choices += [proposed.get(anchor, (anchor, 0)), (left, right - left)]
        first, shape = next((choice for choice in choices if _is_open_phrase(taken, *choice)), (anchor, 0))
        taken[left : right + 1] = taken[first : first + REACH[shape] + 1] = True
        free[taken] = -1
        yield anchor, first, shape


def _run(hits: Array, anchor: int) -> tuple[int, int]:
    """Find the first and last of the words around an anchor that have its type, as far as a span can reach."""
    left = right = anchor
    while left and hits[left - 1] == hits[anchor] and right - left + 1 < MAX_WIDTH:
        left -= 1
    while right + 1 < len(hits) and hits[right + 1] == hits[anchor] and right - left + 1 < MAX_WIDTH:
        right += 1
    return left, right


def _is_open_phrase(taken: Array, first: int, shape: int) -> bool:
    stop = first + REACH[shape] + 1
    return shape > 0 and stop <= len(taken) and not taken[first:stop].any()
