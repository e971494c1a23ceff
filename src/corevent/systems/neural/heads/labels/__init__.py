"""Types and realis: each candidate gets a distribution over each layer of the label space.

Arrays, a row a candidate: `probabilities`, in the label space's columns, and its parts `types` (the default
inventory) and `realis`. A span with two types, a double tag, becomes two candidates.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from corevent.document import Document, label_key
from corevent.errors import CoreventError
from corevent.systems.corpus import annotated_mentions, label_counts
from corevent.systems.neural.heads.labels import priors
from corevent.systems.neural.heads.labels.space import (
    ONE_TAG,
    REALIS,
    TAGS,
    TWO_TAGS,
    LabelSpace,
    allowed_labels,
    survey,
    tag_counts,
)
from corevent.systems.neural.heads.protocol import Array, Arrays, Decisions, Dev, Example, Head, Prediction
from corevent.systems.neural.heads.spans import MENTION
from corevent.systems.neural.settings import Settings
from corevent.text.words import PRONOUN, split

_RARE = 5
# An unmarked word is weaker evidence than a label: annotators also overlook events.
_NULL_WEIGHT = 0.3
_NULL_THRESHOLDS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95]
# The accuracy that saying null is allowed to cost, where dev has no null to reward it.
_NULL_COST = 0.3


class LabelHead(Head):
    """A softmax for each layer of labels."""

    name = "labels"
    # How sure it must be that an event lies outside an open inventory. Outside a closed one, none is reported.
    decoding_defaults: ClassVar = {"null_threshold": 0.5, "closed": ()}
    taught = "labels"
    given_scores = ("type_accuracy", "realis_accuracy")

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        space = survey(corpus)
        if unknown := set(settings.closed_types) - set(space.inventories):
            raise CoreventError(
                f"closed_types names {min(unknown)!r}, which is no inventory of the training data"
            )
        return {"layers": space.layers}

    @cached_property
    def space(self) -> LabelSpace:
        """What the columns mean."""
        return LabelSpace(self.layout.get("layers", {}))

    @property
    def annotates(self) -> bool:
        return bool(self.space.layers)

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        return {"label_out": (MENTION, len(self.space.keys)), "label_bias": (len(self.space.keys),)}

    def inherit(self, earlier: Self) -> None:
        """A type that its own inventory lacked is taken from any other, but a type `Other` is not the realis."""
        known = earlier.space.keys
        for (layer, label), column in self.space.keys.items():
            others = earlier.space.inventories if label and layer in self.space.inventories else []
            for source in [known[own, label] for own in (layer, *others) if (own, label) in known][:1]:
                for name in self.shapes(0):
                    self.weights[name][..., column] = earlier.weights[name][..., source]

    def log_probabilities(self, mentions: Array) -> Array:
        """Give each mention a distribution over each layer's labels."""
        logits, layers = mentions @ self.weights["label_out"] + self.weights["label_bias"], []
        for columns in self.space.columns.values():
            shifted = logits[:, columns] - self.xp.amax(logits[:, columns], 1)[:, None]
            layers.append(shifted - self.xp.log(self.xp.exp(shifted).sum(1))[:, None])
        return self.xp.concatenate(layers, 1)

    def forward(self, arrays: Arrays) -> Arrays:
        return self._parts(np.exp(self.log_probabilities(arrays["mentions"])))

    def _parts(self, probabilities: Array) -> Arrays:
        layers = {"types": next(iter(self.space.inventories), ""), "realis": REALIS}
        parts = {
            name: probabilities[:, self.space.columns.get(layer, slice(0))] for name, layer in layers.items()
        }
        return {"probabilities": probabilities, **parts}

    def limitations(self) -> list[str]:
        types = label_counts(mention.type for mention in annotated_mentions(self.parameters.corpus))
        rare = ", ".join(label for label, count in types.items() if count < _RARE)
        return (
            [f"These types have fewer than {_RARE} examples, too few to learn well: {rare}."] if rare else []
        )

    @cached_property
    def _trigger_stems(self) -> frozenset[int]:
        mentions = annotated_mentions(self.parameters.corpus)
        stems = split(" ".join(mention.text for mention in mentions if mention.text.isalpha())).stems
        return frozenset(stem for stem, count in Counter(stems.tolist()).items() if count > 2)

    def negatives(self, example: Example, unmarked: Array) -> Array:
        """Where every event of an inventory is marked, an unmarked word that is often a trigger has the null type."""
        if not (example.supervision.exhaustive and example.supervision.inventory in self.space.layers):
            return super().negatives(example, unmarked)
        eventive = [stem in self._trigger_stems for stem in example.words.stems.tolist()]
        return unmarked & eventive & (example.words.traits & PRONOUN == 0)

    def targets(self, example: Example) -> Arrays:
        """Within a layer: zeros if not annotated, a weighted distribution, or a 1 for each allowed label."""
        labels = np.zeros((len(example.places), len(self.space.keys)), np.float16)
        inventory, tags = (
            example.supervision.inventory,
            tag_counts([mention for _, mention in example.gold()]),
        )
        for row, mention in example.gold():
            allowed = allowed_labels(mention, inventory) | {
                TAGS: [TWO_TAGS if tags[mention.spans] > 1 else ONE_TAG]
            }
            for layer in allowed.keys() & self.space.layers.keys():
                labels[row, [self.space.column(layer, label) for label in allowed[layer]]] = 1
        for row in (row for row, source in enumerate(example.sources) if source == self.name):
            labels[row, self.space.column(inventory, None)] = _NULL_WEIGHT
        return {"labels": labels}

    def loss(self, batch: Arrays) -> Array:
        predicted, labels, total = self.log_probabilities(batch["mentions"]), batch["labels"], 0
        for columns in self.space.columns.values():
            own, targets = predicted[:, columns], labels[:, columns]
            # Where several labels are allowed, the network's own shares among them are the target.
            shares = (own.detach() + targets.clip(min=1e-30).log()).softmax(1)
            total = total - (self.xp.where(targets.sum(1, keepdim=True) > 1.5, shares, targets) * own).sum()
        probabilities = predicted.detach().exp()
        if TAGS in self.space.layers:
            # Later heads see a double tag's own labels, as the decoder tells the two apart.
            doubled = labels[:, self.space.column(TAGS, TWO_TAGS), None] > 0.5
            probabilities = self.xp.where(doubled, labels, probabilities)
        batch |= self._parts(probabilities)
        return total

    def untaught(self, teacher: Self | None) -> list[str]:
        known = teacher.space.layers if teacher else {}
        return [layer for layer, labels in self.space.layers.items() if known.get(layer) != labels]

    def soft_targets(self, teacher: Self, example: Example, outputs: Arrays) -> Array:
        labels, seconds = np.full(example.targets["labels"].shape, np.nan), _second_tags(example.places)
        doubled = np.isin(np.arange(len(labels)), [seconds - 1, seconds])
        for layer in self.space.layers.keys() - self.untaught(teacher):
            columns = self.space.columns[layer]
            gold = example.targets["labels"][:, columns]
            # The two mentions of a double tag have one state, so only their own labels tell them apart.
            known = doubled & (gold.sum(1) == 1)
            labels[:, columns] = np.where(
                known[:, None], gold, outputs["probabilities"][:, teacher.space.columns[layer]]
            )
        return labels

    def blend(self, gold: Array, soft: Array) -> Array:
        blended = gold.copy()
        for columns in self.space.columns.values():
            allowed, taught = blended[:, columns].astype(np.float32), soft[:, columns].astype(np.float32)
            if np.nan_to_num(taught).any():
                annotated = allowed.sum(1) >= 1
                shares = allowed[annotated] * (taught[annotated] + 1e-6)
                taught[annotated] = shares / shares.sum(1, keepdims=True)
                blended[:, columns] = taught
        return blended

    def score(self, prediction: Prediction) -> None:
        arrays = prediction.arrays
        arrays |= self.forward(arrays)
        if TAGS in self.space.layers and not prediction.request.keep_mentions:
            doubled = arrays["probabilities"][:, self.space.column(TAGS, TWO_TAGS)] > 0.5
            arrays |= {
                name: own.repeat(1 + doubled, 0)
                for name, own in arrays.items()
                if isinstance(own, np.ndarray)
            }
        self._tell_tags_apart(arrays["places"], arrays["probabilities"])
        if prediction.request.keep_labels:
            self._impose(prediction)
        arrays |= self._parts(arrays["probabilities"])

    def _tell_tags_apart(self, places: Array, probabilities: Array) -> None:
        """Give the mentions of a double tag the likeliest type, then the next likeliest."""
        for name in self.space.inventories:
            types = probabilities[:, self.space.columns[name]]
            for row in _second_tags(places):
                best = types[row - 1].argmax()
                types[row] = types[row - 1]
                types[row, best] = 0
                types[row] /= max(types[row].sum(), 1e-9)
                types[row - 1] = np.arange(types.shape[1]) == best

    def _impose(self, prediction: Prediction) -> None:
        """Replace the network's probabilities by the user's labels, wherever it knows them."""
        probabilities = prediction.arrays["probabilities"]
        for mention, row in zip(prediction.document.mentions, prediction.arrays["given"], strict=True):
            for layer, label in (
                dict.fromkeys(self.space.inventories, mention.type) | {REALIS: mention.realis}
            ).items():
                if label is not None and (layer, label_key(label)) in self.space.keys:
                    probabilities[row, self.space.columns[layer]] = 0
                    probabilities[row, self.space.column(layer, label)] = 1

    def decode(self, prediction: Prediction, decisions: Decisions) -> None:
        request = prediction.request
        if REALIS in self.space.layers:
            decisions.fields["realis"] = self._best(prediction, REALIS, 1)
        if request.types is not None and request.types in self.space.layers:
            # A given span is an event of a closed inventory by the user's word, so it gets its best type.
            closed = 1 if request.keep_mentions else 0.5
            null_threshold = (
                closed if request.types in self.decoding["closed"] else self.decoding["null_threshold"]
            )
            types = self._best(prediction, request.types, null_threshold)
            decisions.fields |= {"type": types, "typed": [True] * len(types)}

    def complete(self, prediction: Prediction, decisions: Decisions) -> None:
        """In an inventory that types events, not words, the mentions of a chain vote on one type."""
        if not (layer := prediction.request.types) or layer not in self.decoding.get("typed_by_chain", ()):
            return
        names, rows = [name for name in self.space.layers[layer] if name], decisions.rows
        own = prediction.arrays["probabilities"][rows, self.space.columns[layer]][:, : len(names)]
        chains, votes = (
            np.array(decisions.fields["chain"], np.int64)[rows],
            np.zeros((len(decisions.fields["chain"]), len(names))),
        )
        np.add.at(votes, chains, own)
        for row, column in zip(rows.tolist(), votes[chains].argmax(1).tolist(), strict=True):
            decisions.fields["type"][row] = names[column]

    def _best(self, prediction: Prediction, layer: str, null_threshold: float) -> list[str | None]:
        names = self.space.layers[layer]
        probabilities = prediction.arrays["probabilities"][:, self.space.columns[layer]].copy()
        if [layer] == self.space.inventories[:1]:
            priors.apply(
                self.weights, prediction.words.stems[prediction.arrays["places"][:, 0]], probabilities
            )
        if None in names:
            probabilities[:, -1] = np.where(probabilities[:, -1] > null_threshold, 2, -1)
        return [names[column] for column in probabilities.argmax(1).tolist()]

    def refit(self, dev: Dev) -> dict[str, Any]:
        """Add the type prior, unless it does worse on dev."""
        if self.space.inventories:
            before, prior = _type_accuracy(dev), priors.count(self.parameters.corpus, self.space)
            self.weights |= prior
            for name in prior if _type_accuracy(dev) < before else ():
                del self.weights[name]
        return {}

    def tune(self, dev: Dev) -> None:
        self.decoding["closed"] = self.parameters.settings.closed_types
        if any(None in labels for labels in self.space.layers.values()):
            accuracies = np.array([_type_accuracy(dev, null_threshold=value) for value in _NULL_THRESHOLDS])
            self.decoding["null_threshold"] = _NULL_THRESHOLDS[
                np.argmax(accuracies >= accuracies.max() - _NULL_COST)
            ]

    def describe(self) -> dict[str, Any]:
        named = {layer: [label for label in labels if label] for layer, labels in self.space.layers.items()}
        return {
            "types": {name: named[name] for name in self.space.inventories},
            "realis": named.get(REALIS, []),
        }


def _second_tags(places: Array) -> Array:
    return 1 + np.flatnonzero((places[1:] == places[:-1]).all(1))


def _type_accuracy(dev: Dev, **decoding: float) -> float:
    return dev.scores(given=True, **decoding).get("type_accuracy", 0)
