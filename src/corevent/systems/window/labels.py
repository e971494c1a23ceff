"""The second and third phases: the same network, trained on the tokens of nuggets alone (section 6)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from corevent.document import Mention, label_key
from corevent.systems.corpus import label_counts
from corevent.systems.window.descent import Examples, Trainer
from corevent.systems.window.features import Indices, Parsed, Split
from corevent.systems.window.network import Network
from corevent.systems.window.nuggets import single_tagged
from corevent.systems.window.vectors import Floats

Layer = Literal["type", "realis"]


@dataclass(frozen=True)
class Labels:
    """The labels of one layer, commonest first. None is the type of an event outside the inventory."""

    layer: Layer
    names: list[str | None]

    @classmethod
    def of(cls, layer: Layer, corpus: Sequence[Parsed]) -> "Labels":
        """Collect the labels that training can learn; none if the corpus lacks the layer."""
        mentions = [mention for parsed in corpus for mention, _ in single_tagged(parsed)]
        names: list[str | None] = [*label_counts(getattr(mention, layer) for mention in mentions)]
        null = layer == "type" and any(mention.typed and mention.type is None for mention in mentions)
        return cls(layer, [*names, None] if null else names)

    def number_of(self, mention: Mention) -> int | None:
        """Return the number of a mention's label, or None if it has none of these."""
        label = getattr(mention, self.layer)
        if label is None:
            return self._numbers.get(None) if mention.typed else None
        return self._numbers.get(label_key(label))

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        return {name and label_key(name): number for number, name in enumerate(self.names)}


def vote(scores: Floats, lengths: Sequence[int]) -> Indices:
    """Give each mention the label that its tokens, which lie end to end, score highest together."""
    return np.add.reduceat(scores, np.cumsum(lengths) - lengths).argmax(axis=1)


def train_labeller(trainer: Trainer, train: Split, dev: Split | None, labels: Labels) -> tuple[Network, int]:
    """Train one phase, and choose its epoch by accuracy on dev's nuggets. Return the epoch too."""
    tokens, lengths, gold = _labelled(train[0], labels)
    examples = Examples(train[1].take(tokens), np.repeat(gold, lengths), len(labels.names))
    phase = labels.layer.capitalize()
    dev_tokens, dev_lengths, dev_gold = _labelled(dev[0] if dev else [], labels)
    if dev is None or not dev_lengths:
        return trainer.fit(phase, examples, None)
    windows = dev[1].take(dev_tokens)

    def accuracy(network: Network) -> float:
        return 100 * float(np.mean(vote(network.scores(windows), dev_lengths) == dev_gold))

    return trainer.fit(phase, examples, accuracy)


def _labelled(corpus: Sequence[Parsed], labels: Labels) -> tuple[Indices, list[int], Indices]:
    """Return the labelled mentions' tokens, counted through the corpus, and their lengths and labels."""
    tokens: list[int] = []
    lengths, gold, before = [], [], 0
    for parsed in corpus:
        for mention, own in single_tagged(parsed):
            if (number := labels.number_of(mention)) is not None:
                tokens += (before + token for token in own)
                lengths.append(len(own))
                gold.append(number)
        before += len(parsed.analysis.tokens)
    return np.array(tokens, dtype=np.intp), lengths, np.array(gold, dtype=np.intp)
