"""What the head of defined types sees of each word, all of it from the frozen model."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corevent.systems.neural.heads.labels import LabelHead
from corevent.systems.neural.heads.protocol import Array, Parameters, sigmoid
from corevent.systems.neural.heads.spans import SpanHead
from corevent.text.words import CONTENT, Words

# The prior variance of the weights on a word's state, and on the types that the model itself gives it.
_STATE_VARIANCE, _TYPE_VARIANCE = 13.5, 7.4
# A word's logit before any example is seen: a base, and a share of the model's own trigger logit.
_BASE, _TRIGGER_SHARE, _TRIGGER_RANGE = -5.7, 0.27, (-10, 6)
# A short or function word is considered only above this trigger logit.
_LIKELY = -2
_OFF_SUBJECT, _STEEPNESS = 1.2, 10


class Phrase(NamedTuple):
    """The stems of an example's trigger, and which of them is its anchor: the word that is classified."""

    anchor: int
    stems: tuple[int, ...]


class Lexicon:
    """The examples' triggers. Each phrase, and each anchor's stem, is a feature with a column of its own."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = list(dict.fromkeys(phrases))
        self._by_stem: dict[int, list[Phrase]] = {}
        for phrase in sorted(self.phrases, key=lambda phrase: -len(phrase.stems)):
            self._by_stem.setdefault(phrase.stems[phrase.anchor], []).append(phrase)
        keys: list[Phrase | int] = [*self.phrases, *self._by_stem]
        self.columns = {key: column for column, key in enumerate(keys)}

    def matches(self, words: Words) -> Iterator[tuple[int, Phrase | None, list[int]]]:
        """Yield each word with an anchor's stem, the longest phrase that lies around it, and its columns."""
        stems = tuple(words.stems.tolist())
        for place, stem in enumerate(stems):
            if stem in self._by_stem:
                around = (
                    each
                    for each in self._by_stem[stem]
                    if (first := place - each.anchor) >= 0
                    and stems[first : first + len(each.stems)] == each.stems
                )
                phrase = next(around, None)
                yield place, phrase, [self.columns[key] for key in (stem, phrase) if key is not None]


class Features:
    """Vectors for words and their subjects.

    States are whitened by those of ordinary text (Hariharan et al. 2012), so that two words are alike only in
    what sets them apart from it. That stands in for negative examples, and unlike them it is not misled
    when ordinary text is full of the user's events.
    """

    def __init__(self, parameters: Parameters) -> None:
        self._weights, self._spans, self._labels = (
            parameters.weights,
            SpanHead(parameters),
            LabelHead(parameters),
        )
        space = self._labels.space
        self._types = [
            column for (layer, label), column in space.keys.items() if label and layer in space.inventories
        ]

    def triggers(self, states: Array) -> Array:
        """Give each word the model's logit for the likeliest trigger that starts at it."""
        return self._spans.logits(states)[:, :, 0].max(1).clip(*_TRIGGER_RANGE)

    def words(self, states: Array) -> Array:
        """Join each word's whitened state to the roots of its types' probabilities."""
        parts = [_STATE_VARIANCE**0.5 * self._whitened("defined_word", states)]
        if self._types:
            places = np.arange(len(states)).repeat(2).reshape(-1, 2)
            mentions = self._spans.forward({"states": states, "places": places})["mentions"]
            roots = np.exp(self._labels.log_probabilities(mentions)[:, self._types] / 2)
            parts.append(_TYPE_VARIANCE**0.5 * unit(roots))
        return np.hstack(parts)

    def subjects(self, words: Words, states: Array) -> tuple[Array, Array]:
        """Say what each word's sentence is about, and what all the words are."""
        means, sentences = mean_states(words, states, words.sentences)
        whole, _ = mean_states(words, states, np.zeros(len(words)))
        return self._whitened("defined_subject", means)[sentences], self._whitened("defined_subject", whole)[
            0
        ]

    def _whitened(self, name: str, vectors: Array) -> Array:
        return unit((vectors - self._weights[f"{name}_centre"]) @ self._weights[f"{name}_whitening"])


def priors(triggers: Array) -> Array:
    """Give words their logits before any example is seen."""
    return _BASE + _TRIGGER_SHARE * triggers


def off_subject(subjects: Array, common: Array) -> Array:
    """Say what a logit loses in a passage that is less like the examples than they are like each other."""
    expected = np.linalg.norm(common)
    return _OFF_SUBJECT * expected * sigmoid(_STEEPNESS * (expected - subjects @ unit(common)))


def eligible(words: Words, triggers: Array) -> Array:
    """Mark the words that could name an event."""
    letters = np.fromiter(map(str.isalpha, words.strings), bool, len(words))
    return letters & ((words.traits & CONTENT > 0) | (triggers > _LIKELY))


def mean_states(words: Words, states: Array, groups: Array) -> tuple[Array, Array]:
    """Average each run of words, by its content words where it has any. Return also each word's run."""
    _, starts, runs = np.unique(groups, return_index=True, return_inverse=True)
    weights = np.where(words.traits & CONTENT > 0, 1, 0.01).astype(np.float32)[:, None]
    return np.add.reduceat(states * weights, starts) / np.add.reduceat(weights, starts), runs


def unit(vectors: Array) -> Array:
    """Scale vectors to a length of one."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
