"""Relations between events: each pair of candidates is scored for every kind, in both directions.

A pair of chains gets the mean score of its mentions' pairs. `Before` is transitive, and no kind has cycles.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from corevent.document import Document, Relation, label_key
from corevent.systems.corpus import label_counts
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
from corevent.systems.neural.heads.relations import graphs
from corevent.systems.neural.settings import Settings
from corevent.text.words import Words

# A mention is paired with so many before it, and with the text's first ones, which keeps time linear.
_NEAREST, _OPENING = 40, 16
_HIDDEN, _PRODUCT = 48, 32
_SENTENCE_STEPS, _WORD_STEPS = np.array([1, 2, 3, 5, 9]), np.array([2, 3, 5, 8, 12, 20])
_BLOCK = 8192
# A mention has dozens of pairs, whose order would otherwise outweigh every other layer.
_ORDER_WEIGHT = 0.06
_BEFORE, _CAUSES = "before", "causes"


class RelationHead(Head):
    """A sigmoid for each kind and direction."""

    name = taught = "relations"
    decoding_defaults: ClassVar = {"relation_threshold": 0.4, "order_threshold": 0.4}
    initial: ClassVar = {"relation_bias": -3}
    pointers = ("relation_pairs",)
    given_scores = ("relation_f1",)

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        kinds = label_counts(relation.kind for document in corpus for relation in document.relations or ())
        return {"relations": sorted(kinds)} if kinds else {}

    @property
    def annotates(self) -> bool:
        return "relations" in self.layout

    @property
    def _kinds(self) -> list[str]:
        return list(map(label_key, self.layout["relations"]))

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        return {
            "relation_earlier": (hidden, _HIDDEN + _PRODUCT),
            "relation_later": (hidden, _HIDDEN + _PRODUCT),
            "relation_product": (_PRODUCT, _HIDDEN),
            "relation_distance_bias": (len(_SENTENCE_STEPS) + len(_WORD_STEPS) + 1, _HIDDEN),
            "relation_out": (_HIDDEN, 2 * len(self._kinds)),
            "relation_bias": (2 * len(self._kinds),),
        }

    def inherit(self, earlier: Self) -> None:
        for name in self.shapes(0):
            if earlier._kinds == self._kinds or name not in ("relation_out", "relation_bias"):
                self.weights[name][...] = earlier.weights[name]

    def logits(self, first: Array, pairs: Array, distances: Array) -> Array:
        """Score each pair of an earlier and a later mention: every kind forwards, then every kind backwards."""
        w, blocks = self.weights, []
        earlier, later = first @ w["relation_earlier"], first @ w["relation_later"]
        for start in range(0, max(len(pairs), 1), _BLOCK):
            left, right = pairs[start : start + _BLOCK].T
            hidden = (earlier[:, _HIDDEN:][left] * later[:, _HIDDEN:][right]) @ w["relation_product"]
            hidden += earlier[:, :_HIDDEN][left] + later[:, :_HIDDEN][right]
            hidden += w["relation_distance_bias"][distances[start : start + _BLOCK]]
            blocks.append(hidden.clip(min=0) @ w["relation_out"] + w["relation_bias"])
        return self.xp.concatenate(blocks)

    def targets(self, example: Example) -> Arrays:
        """Where a document annotates relations, two events that have none are a negative."""
        document, events = example.document, np.full(len(example.places), -1)
        numbers = {id(mention): number for number, chain in enumerate(document.chains) for mention in chain}
        for row, mention in example.gold() if document.relations is not None else ():
            events[row] = numbers[id(mention)]
        rows = np.arange(len(events)) if self.distils(example) else np.flatnonzero(events >= 0)
        pairs, distances = _pair_up(example.words, example.places, rows)
        table = np.full((len(pairs), 2, len(self._kinds)), np.nan, np.float16)
        known = (events[pairs] >= 0).all(1)
        for column, kind in enumerate(self._kinds if known.any() else ()):
            after = graphs.successors_of(
                (numbers[id(document.mentions[each.source])], numbers[id(document.mentions[each.target])])
                for each in document.relations or ()
                if label_key(each.kind) == kind
            )
            if kind == _BEFORE:
                after.update({event: graphs.reachable(after, event) for event in set(events.tolist())})
            table[known, :, column] = [
                (b in after[a], a in after[b]) for a, b in events[pairs[known]].tolist()
            ]
        return {
            "relation_pairs": pairs,
            "relation_distances": distances,
            "relations": table.reshape(-1, 2 * len(self._kinds)),
        }

    def loss(self, batch: Arrays) -> Array:
        logits = self.logits(batch["first"], batch["relation_pairs"], batch["relation_distances"])
        weights = [_ORDER_WEIGHT if kind == _BEFORE else 0.5 for kind in self._kinds] * 2
        return sum(
            weight * self.binary_loss(logits[:, column], batch["relations"][:, column])
            for column, weight in enumerate(weights)
        )

    def untaught(self, teacher: Self | None) -> list[str]:
        return [] if teacher and teacher._kinds == self._kinds else [self.taught]

    def soft_targets(self, teacher: Self, example: Example, outputs: Arrays) -> Array:
        targets = example.targets
        if self.untaught(teacher):
            return np.full(targets["relations"].shape, np.nan)
        return sigmoid(
            teacher.logits(outputs["first"], targets["relation_pairs"], targets["relation_distances"])
        )

    def complete(self, prediction: Prediction, decisions: Decisions) -> None:
        arrays, rows, kinds = prediction.arrays, decisions.rows, self._kinds
        pairs, distances = _pair_up(prediction.words, arrays["places"], np.sort(rows))
        scores = sigmoid(self.logits(arrays["first"], pairs, distances))
        # An event goes by its first mention.
        _, firsts, chains = np.unique(
            np.array(decisions.fields["chain"], np.int64)[rows], return_index=True, return_inverse=True
        )
        events = np.zeros(len(arrays["places"]), np.int64)
        events[rows] = firsts[chains]
        earlier, later = events[pairs.T]
        keys, groups = np.unique(
            np.r_[earlier * len(rows) + later, later * len(rows) + earlier], return_inverse=True
        )
        sources, targets = np.divmod(keys, max(len(rows), 1))
        edges = {}
        for column, kind in enumerate(kinds):
            means = np.bincount(groups, scores[:, column :: len(kinds)].T.ravel()) / np.bincount(groups)
            threshold = self.decoding["order_threshold" if kind == _BEFORE else "relation_threshold"]
            kept = (means >= threshold) & (sources != targets)
            ends = zip(sources[kept].tolist(), targets[kept].tolist(), strict=True)
            found = dict(zip(ends, means[kept].round(4).tolist(), strict=True))
            edges[kind] = found if kind == _BEFORE else graphs.acyclic(found)
        if _BEFORE in edges:
            edges[_BEFORE] = graphs.timeline(edges[_BEFORE], edges.get(_CAUSES, ()))
        decisions.relations = [
            Relation(name, source, target, score=score)
            for name, kind in zip(self.layout["relations"], kinds, strict=True)
            for (source, target), score in sorted(edges[kind].items())
        ]

    def has_gold(self, document: Document) -> bool:
        return document.relations is not None

    def tune(self, dev: Dev) -> None:
        # The order obeys the causes, so their threshold comes first.
        if set(self._kinds) - {_BEFORE}:
            dev.choose("relation_threshold", THRESHOLDS, "relation_f1", given=True)
        if _BEFORE in self._kinds:
            dev.choose("order_threshold", THRESHOLDS, "relation_f1", given=True)

    def describe(self) -> dict[str, Any]:
        return {"relations": self.layout["relations"]}


def _pair_up(words: Words, places: Array, rows: Array) -> tuple[Array, Array]:
    """Pair these candidates, the earlier first, and number each pair's distance: in words, or else in sentences."""
    near = np.arange(len(rows))[:, None] - np.arange(1, _NEAREST + 1)
    table = np.hstack([near, np.where(np.arange(_OPENING) < near[:, -1:], np.arange(_OPENING), -1)])
    later, column = np.nonzero(table >= 0)
    pairs = rows[np.stack([table[later, column], later], 1)]
    first, second = places[pairs.T, 0]
    sentences = _SENTENCE_STEPS.searchsorted(words.sentences[second] - words.sentences[first], "right")
    return pairs, np.where(
        sentences, len(_WORD_STEPS) + sentences, _WORD_STEPS.searchsorted(second - first, "right")
    )
