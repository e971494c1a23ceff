"""The first phase: tagging tokens in the BIO scheme (sections 3 and 5).

Tag 0 is outside any nugget. Tags 2k + 1 and 2k + 2 begin and continue a nugget of class k.
There is one class, unless types are tagged directly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from corevent.document import Document, Mention
from corevent.systems.window import criteria
from corevent.systems.window.descent import Examples, Trainer
from corevent.systems.window.features import Indices, Parsed, Split
from corevent.systems.window.network import Network
from corevent.systems.window.vectors import Floats

ClassOf = Callable[[Mention], int | None]
"""Gives a mention's class, or None if it is not annotated."""

_UNKNOWN = -1
_BIASES = (0.0, 0.3, 0.6, 0.9, 1.3)


@dataclass(frozen=True)
class Tagger:
    """A network, and the log-odds that are added in favour of nuggets."""

    network: Network
    bias: float

    def tag(self, parsed: Parsed, scores: Floats) -> Indices:
        """Return the best tag of each token, from the network's scores."""
        if self.network.transitions is None:
            return self._favour(scores).argmax(axis=1)
        return criteria.viterbi(self._favour(scores), _lengths(parsed), self.network.transitions)

    def probabilities(self, parsed: Parsed, scores: Floats) -> Floats:
        """Return the probability of each tag at each token."""
        if self.network.transitions is None:
            return criteria.softmax(self._favour(scores))
        return criteria.marginals(self._favour(scores), _lengths(parsed), self.network.transitions)[0]

    def _favour(self, scores: Floats) -> Floats:
        favoured = scores.copy()
        favoured[:, 0] -= self.bias
        return favoured


def nuggets_of(parsed: Parsed, tags: Indices) -> list[Mention]:
    """Read tags as mentions. A continuing tag with nothing to continue begins one."""
    tokens = parsed.analysis.tokens
    runs: list[list[int]] = []
    for index in np.flatnonzero(tags).tolist():
        joined = runs and runs[-1][-1] == index - 1 and tokens[index - 1].sentence == tokens[index].sentence
        if joined and tags[index] % 2 == 0 and tags[index] - tags[index - 1] in (0, 1):
            runs[-1].append(index)
        else:
            runs.append([index])
    return [Mention(tokens[run[0]].start, tokens[run[-1]].end) for run in runs]


def single_tagged(parsed: Parsed) -> list[tuple[Mention, list[int]]]:
    """Choose the mentions that one tag a token can hold, with their tokens. In an overlap the first wins."""
    taken: set[int] = set()
    chosen = []
    for mention in parsed.gold:
        tokens = parsed.analysis.covering(mention.spans)
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            chosen.append((mention, tokens))
    return chosen


def gold_tags(parsed: Parsed, class_of: ClassOf) -> Indices:
    """Tag a document's tokens, with -1 for those that give no supervision.

    A discontinuous mention is tagged on its first piece. Its other tokens, and those of a mention that
    lost to an overlapping one, are not labelled as outside.
    """
    tags = np.where(parsed.annotated, 0, _UNKNOWN)
    tags[parsed.analysis.covering(span for mention in parsed.gold for span in mention.spans)] = _UNKNOWN
    for mention, tokens in single_tagged(parsed):
        if (number := class_of(mention)) is not None:
            run = [token for place, token in enumerate(tokens) if token == tokens[0] + place]
            tags[run] = 2 * number + 2
            tags[run[0]] = 2 * number + 1
    return tags


def train_tagger(
    trainer: Trainer, train: Split, dev: Split | None, classes: int, class_of: ClassOf
) -> tuple[Tagger, int]:
    """Train the first phase, and choose its epoch and bias by TAC's plain F1 on dev. Return the epoch too."""
    corpus, windows = train
    tags = np.concatenate([gold_tags(parsed, class_of) for parsed in corpus])
    labelled = np.flatnonzero(tags != _UNKNOWN)
    lengths = _unbroken_runs(corpus, labelled) if trainer.settings.criterion == "sentence" else None
    examples = Examples(windows.take(labelled), tags[labelled], 2 * classes + 1, lengths)
    fixed = trainer.settings.nugget_bias
    biases = _BIASES if fixed is None else (fixed,)
    if dev is None:
        network, epoch = trainer.fit("Nuggets", examples, None)
        return Tagger(network, biases[0]), epoch
    network, epoch = trainer.fit("Nuggets", examples, lambda network: max(_plain_f1(network, biases, dev)))
    return Tagger(network, biases[int(np.argmax(_plain_f1(network, biases, dev)))]), epoch


def _plain_f1(network: Network, biases: Sequence[float], dev: Split) -> list[float]:
    """Score the network at each bias."""
    from corevent.scoring import score

    corpus, windows = dev
    bounds = np.cumsum([0, *(len(parsed.analysis.tokens) for parsed in corpus)])
    all_scores = network.scores(windows)
    scores = [all_scores[start:end] for start, end in pairwise(bounds)]
    gold = [_spans_only(parsed.document, number) for number, parsed in enumerate(corpus)]
    figures = []
    for bias in biases:
        tagger = Tagger(network, bias)
        found = [
            document.with_mentions(nuggets_of(parsed, tagger.tag(parsed, own)))
            for document, parsed, own in zip(gold, corpus, scores, strict=True)
        ]
        figures.append(score(gold, found)["nuggets"]["plain"]["f1"])
    return figures


def _spans_only(document: Document, number: int) -> Document:
    spans = [Mention(mention.start, mention.end, pieces=mention.pieces) for mention in document.mentions]
    return replace(document.with_mentions(spans), id=str(number))


def _lengths(parsed: Parsed) -> Indices:
    return np.array([len(sentence) for sentence in parsed.analysis.sentences], dtype=np.intp)


def _unbroken_runs(corpus: Sequence[Parsed], labelled: Indices) -> Indices:
    """Return the lengths of the stretches of labelled tokens, which end with a sentence or at a gap."""
    lengths = np.concatenate([_lengths(parsed) for parsed in corpus])
    sentence = np.repeat(np.arange(len(lengths)), lengths)[labelled]
    breaks = np.flatnonzero((np.diff(sentence) != 0) | (np.diff(labelled) != 1)) + 1
    return np.diff([0, *breaks, len(labelled)])
