"""Arguments: each trigger gives every word near it a role or none, and each word with a role grows into a phrase.

This is dependency-style role labelling (Marcheggiani and Titov 2017), with a pointer to each end of the phrase.
The array `found_arguments` lists each candidate's likely arguments as (score, role, first word, last word).
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from corevent.document import Argument, Document, label_key
from corevent.systems.corpus import annotated_mentions, label_counts
from corevent.systems.neural.heads.arguments.anchors import DISTANCES, EXTENT, anchor, distances, pair_up
from corevent.systems.neural.heads.protocol import (
    TEACHER,
    THRESHOLDS,
    Array,
    Arrays,
    Decisions,
    Dev,
    Example,
    Head,
    Prediction,
)
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.supervision import DEFAULT_SCHEME, supervision
from corevent.systems.neural.windows import Window
from corevent.text.words import split

_HIDDEN, _PRODUCT, _EDGE = 96, 128, 32
# The least probability of an argument that any threshold may keep.
_FLOOR = 0.15
# With this share of a corpus's arguments in other sentences than their triggers, those are searched too.
_ACROSS_SHARE, _ACROSS = 0.05, 2
_SIDES = np.array([-1, 1])[:, None] * np.arange(EXTENT + 1)


class ArgumentHead(Head):
    """A softmax over the roles for each pair of a trigger and a word."""

    name = taught = "arguments"
    decoding_defaults: ClassVar = {"argument_threshold": 0.4}
    pointers = ("argument_rows",)
    given_scores = ("argument_f1",)

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        roles = label_counts(
            each.role for mention in annotated_mentions(corpus) for each in mention.arguments or ()
        )
        gaps = _sentence_gaps(corpus)
        across = _ACROSS * (gaps.total() - gaps[0] > _ACROSS_SHARE * gaps.total())
        return {"roles": sorted(roles), "argument_sentences": across} if roles else {}

    @property
    def annotates(self) -> bool:
        return "roles" in self.layout

    @cached_property
    def _columns(self) -> dict[str, int]:
        """Column 0 is no role."""
        return {label_key(role): column for column, role in enumerate(self.layout["roles"], 1)}

    @cached_property
    def _schemes(self) -> list[str]:
        return list(
            dict.fromkeys([DEFAULT_SCHEME, *(supervision(each).roles for each in self.parameters.corpus)])
        )

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        return {
            "argument_trigger": (hidden, _HIDDEN + _PRODUCT),
            "argument_word": (hidden, _HIDDEN + _PRODUCT + 2 * _EDGE),
            "argument_product": (_PRODUCT, _HIDDEN),
            "argument_distance_bias": (DISTANCES, _HIDDEN),
            "argument_scheme_bias": (len(self._schemes), _HIDDEN),
            "argument_out": (_HIDDEN, len(self._columns) + 1),
            "argument_bias": (len(self._columns) + 1,),
            "argument_anchor": (hidden, 2 * _EDGE),
            "argument_pair": (_HIDDEN, 2 * _EDGE),
            "argument_extent_bias": (2, EXTENT + 1, _EDGE),
            "argument_edge_out": (_EDGE,),
        }

    def inherit(self, earlier: Self) -> None:
        for name in self.shapes(0).keys() - {"argument_scheme_bias", "argument_out", "argument_bias"}:
            self.weights[name][...] = earlier.weights[name]
        self.weights["argument_scheme_bias"][:] = earlier.weights["argument_scheme_bias"][0]
        known = earlier._columns | {"": 0}
        for role, column in (self._columns | {"": 0}).items():
            for name in ("argument_out", "argument_bias") if role in known else ():
                self.weights[name][..., column] = earlier.weights[name][..., known[role]]

    def _pairs(self, states: Array, places: Array, pairs: Arrays) -> Arrays:
        """Represent each pair, and give it a log-probability for each role."""
        w, xp, rows = self.weights, self.xp, pairs["argument_rows"]
        anchors = places[rows, 0] + pairs["argument_offsets"]
        triggers, words = states[places[:, 0]] @ w["argument_trigger"], states @ w["argument_word"]
        products = triggers[:, _HIDDEN:][rows] * words[:, _HIDDEN : -2 * _EDGE][anchors]
        hidden = products @ w["argument_product"] + w["argument_distance_bias"][pairs["argument_distances"]]
        hidden += (triggers[:, :_HIDDEN] + w["argument_scheme_bias"][pairs.get("argument_schemes", 0)])[rows]
        hidden += words[:, :_HIDDEN][anchors]
        hidden = hidden.clip(min=0)
        logits = hidden @ w["argument_out"] + w["argument_bias"]
        # Few words are arguments.
        logits[:, 0] += 4
        logits = logits - xp.amax(logits, 1)[:, None]
        roles = logits - xp.log(xp.exp(logits).sum(1))[:, None]
        return {"anchors": anchors, "hidden": hidden, "roles": roles, "edges": words[:, -2 * _EDGE :]}

    def _extent_logits(self, states: Array, pairs: Arrays, chosen: Array) -> Array:
        """Score how far each chosen pair's phrase runs from its anchor, to the left and to the right."""
        w, anchors = self.weights, pairs["anchors"][chosen]
        ends = anchors[:, None, None] + self.xp.asarray(_SIDES.tolist(), **_on(anchors))
        queries = states[anchors] @ w["argument_anchor"] + pairs["hidden"][chosen] @ w["argument_pair"]
        hidden = pairs["edges"].reshape(-1, 2, _EDGE)[ends.clip(0, len(states) - 1), [[0], [1]]]
        hidden = hidden + queries.reshape(-1, 2, 1, _EDGE) + w["argument_extent_bias"]
        return hidden.clip(min=0) @ w["argument_edge_out"] - 1e4 * ((ends < 0) | (ends >= len(states)))

    def _paired(self, sentences: Array, places: Array, rows: Array) -> Arrays:
        own, offsets = pair_up(sentences, places[rows, 0], self.layout["argument_sentences"])
        return {
            "argument_rows": rows[own],
            "argument_offsets": offsets,
            "argument_distances": distances(offsets),
        }

    def limitations(self) -> list[str]:
        gaps = _sentence_gaps(self.parameters.corpus)
        far = sum(count for gap, count in gaps.items() if gap > self.layout["argument_sentences"])
        return [
            f"{far:,} of the arguments lie too many sentences from their trigger, and are not learnt."
        ] * bool(far)

    def targets(self, example: Example) -> Arrays:
        """A row a pair: a distribution over the roles, then the phrase's extents. NaN is not annotated."""
        words, gold = example.words, {row: each.arguments for row, each in example.gold()}
        wanted = [row for row, arguments in gold.items() if arguments is not None]
        if self.distils(example):
            wanted = sorted(
                [*gold, *(row for row, source in enumerate(example.sources) if source == TEACHER)]
            )
        pairs = self._paired(words.sentences, example.places, np.array(wanted, np.int64))
        table = np.full((len(pairs["argument_rows"]), len(self._columns) + 3), np.nan, np.float16)
        for row, arguments in gold.items():
            if arguments is None:
                continue
            own = slice(*pairs["argument_rows"].searchsorted([row, row + 1]))
            roles, extents = table[own, :-2], table[own, -2:]
            roles[:] = 0
            for argument in arguments:
                first, last = words.covering((argument.start, argument.end))
                word = anchor(words, first, last)
                at = word - example.places[row, 0] - pairs["argument_offsets"][own.start]
                if (
                    0 <= at < len(roles)
                    and argument.start < words.ends[last]
                    and words.starts[first] < argument.end
                ):
                    roles[at, self._columns[label_key(argument.role)]] = 1
                    extents[at] = min(word - first, EXTENT), min(last - word, EXTENT)
            roles[:, 0] = ~roles.any(1)
            roles /= roles.sum(1, keepdims=True)
        schemes = np.full(len(example.places), self._schemes.index(example.supervision.roles))
        return pairs | {"arguments": table, "argument_schemes": schemes}

    def loss(self, batch: Arrays) -> Array:
        if not len(targets := batch["arguments"]):
            return 0
        pairs = self._pairs(batch["states"], batch["places"], batch)
        chosen = ~targets[:, -1].isnan()
        extents = self._extent_logits(batch["states"], pairs, chosen).log_softmax(2)
        right = extents.gather(2, targets[chosen, -2:, None].long()).sum((1, 2))
        return -(targets[:, :-2].nan_to_num() * pairs["roles"]).sum() - right @ (1 - targets[chosen, 0])

    def untaught(self, teacher: Self | None) -> list[str]:
        same = teacher and all(
            teacher.layout[key] == self.layout[key] for key in ("roles", "argument_sentences")
        )
        return [] if same else [self.taught]

    def soft_targets(self, teacher: Self, example: Example, outputs: Arrays) -> Array:
        table = np.full(example.targets["arguments"].shape, np.nan)
        if len(table) and not self.untaught(teacher):
            pairs = teacher._pairs(
                outputs["states"], example.places, example.targets | {"argument_schemes": 0}
            )
            table[:, :-2] = np.exp(pairs["roles"])
            chosen = table[:, 0] < 1 - _FLOOR
            table[chosen, -2:] = teacher._extent_logits(outputs["states"], pairs, chosen).argmax(2)
        return table

    def blend(self, gold: Array, soft: Array) -> Array:
        return np.where(np.isnan(gold[:, :1]), soft, gold)

    def read(self, prediction: Prediction, window: Window, states: Array, candidates: Arrays) -> None:
        places, sentences = (
            candidates["places"] - window.start,
            prediction.words.sentences[window.start :][: len(states)],
        )
        paired = self._paired(sentences, places, np.arange(len(places)))
        pairs = self._pairs(states, places, paired)
        scores = np.exp(pairs["roles"][:, 1:].max(1))
        chosen = np.flatnonzero(scores > _FLOOR)
        chosen = chosen[np.argsort(-scores[chosen], kind="stable")]
        anchors, logits = pairs["anchors"][chosen], self._extent_logits(states, pairs, chosen)
        logits[
            sentences.take(anchors[:, None, None] + _SIDES, mode="clip") != sentences[anchors, None, None]
        ] = -np.inf
        ends = window.start + anchors[:, None] + logits.argmax(2) * [-1, 1]
        roles = pairs["roles"][chosen, 1:].argmax(1)
        found = candidates["found_arguments"] = np.fromiter(([] for _ in places), object, len(places))
        columns = paired["argument_rows"][chosen], scores[chosen].astype(float).round(4), roles, *ends.T
        for row, score, role, first, last in zip(*(column.tolist() for column in columns), strict=True):
            if not any(
                role == other and first <= end and start <= last for _, other, start, end in found[row]
            ):
                found[row].append((score, role, first, last))

    def complete(self, prediction: Prediction, decisions: Decisions) -> None:
        text, roles, threshold = (
            prediction.document.text,
            self.layout["roles"],
            self.decoding["argument_threshold"],
        )
        starts, ends = prediction.words.starts.tolist(), prediction.words.ends.tolist()
        arguments = decisions.fields["arguments"] = [None] * len(prediction.arrays["places"])
        for row in decisions.rows.tolist():
            found = sorted(
                (starts[first], ends[last], roles[role], score)
                for score, role, first, last in prediction.arrays["found_arguments"][row]
                if score >= threshold
            )
            arguments[row] = tuple(
                [
                    Argument(role, start, end, text=text[start:end], score=score)
                    for start, end, role, score in found
                ]
            )

    def has_gold(self, document: Document) -> bool:
        return any(mention.arguments is not None for mention in document.mentions)

    def refit(self, dev: Dev) -> dict[str, Any]:
        self.weights["argument_scheme_bias"] = self.weights["argument_scheme_bias"][:1].copy()
        return {}

    def tune(self, dev: Dev) -> None:
        dev.choose("argument_threshold", THRESHOLDS, "argument_f1", given=True)

    def describe(self) -> dict[str, Any]:
        return {"roles": self.layout["roles"]}


def _on(array: Array) -> dict[str, Any]:
    """NumPy 1 knows no devices."""
    return {} if isinstance(array, np.ndarray) else {"device": array.device}


def _sentence_gaps(corpus: Sequence[Document]) -> Counter[int]:
    """Count the arguments by how many sentences they lie from their trigger."""
    gaps: Counter[int] = Counter()
    for document in corpus:
        pairs = [
            (mention.start, each.start)
            for mention in annotated_mentions([document])
            for each in mention.arguments or ()
        ]
        if pairs and (words := split(document.text)):
            own, other = words.sentences.take(words.ends.searchsorted(pairs, "right"), mode="clip").T
            gaps.update(abs(own - other).tolist())
    return gaps
