"""Coreference: each candidate is paired with possible antecedents, and the likely pairs are clustered.

Arrays, a row a pair: `later`, `earlier` and `link_probabilities`. `support` is each candidate's best link.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, ClassVar, Self

import numpy as np

from corevent.document import Document, Mention
from corevent.systems.clustering import merge_on_average
from corevent.systems.corpus import layer_counts
from corevent.systems.neural.heads.coreference import baseline, ranking
from corevent.systems.neural.heads.coreference.pairs import FEATURES, Antecedents, Pairs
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
from corevent.systems.neural.heads.spans import FLOOR, MENTION
from corevent.systems.neural.settings import Settings
from corevent.text.words import PRONOUN

_HIDDEN, _VIEWS, _VIEW = 48, 4, 32
# The text's features, then a similarity for each learnt view, the encoder's own states, the types and the realis.
_INPUTS = FEATURES + _VIEWS + 3
_DROPOUT = 0.25
_BLOCK = 128
_UNCHAINED = -1


class CoreferenceHead(Head):
    """A mention-pair model. Where a recipe has added a ranker, that has the last word."""

    name = "coreference"
    decoding_defaults: ClassVar = {"link_threshold": 0.5, "given_link_threshold": 0.5}
    # Few pairs corefer, unless their stems match.
    initial: ClassVar = {"link_bias": -4, "link_direct": [3] + [0] * (_INPUTS - 1)}
    taught = "links"
    pointers = ("later", "earlier")
    found_scores = given_scores = ("conll",)

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        return {"chains": layer_counts(corpus)["links"] > 0}

    @property
    def annotates(self) -> bool:
        return self.layout.get("chains", False)

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        return {
            "link_view": (MENTION, _VIEWS * _VIEW),
            "link_later": (MENTION, _HIDDEN),
            "link_earlier": (MENTION, _HIDDEN),
            "link_pair": (_INPUTS, _HIDDEN),
            "link_hidden_bias": (_HIDDEN,),
            "link_out": (_HIDDEN,),
            "link_direct": (_INPUTS,),
            "link_bias": (1,),
        }

    def logits(self, arrays: Arrays, pairs: Pairs) -> Array:
        """Score pairs from their features and their two mentions."""
        w, xp = self.weights, self.xp
        used, inverse = xp.unique(xp.concatenate([pairs.later, pairs.earlier]), return_inverse=True)
        pairs = Pairs(inverse[: len(pairs.later)], inverse[len(pairs.later) :], pairs.features)
        arrays = {
            name: arrays[name][used] for name in ("mentions", "first", "types", "realis") if name in arrays
        }
        features = self.features(arrays, pairs)
        hidden = features @ w["link_pair"]
        hidden += (arrays["mentions"] @ w["link_later"] + w["link_hidden_bias"])[pairs.later]
        hidden += (arrays["mentions"] @ w["link_earlier"])[pairs.earlier]
        return hidden.clip(min=0) @ w["link_out"] + features @ w["link_direct"] + w["link_bias"]

    def features(self, arrays: Arrays, pairs: Pairs) -> Array:
        """Give each pair the text's features, and how alike its words, types and realis are."""
        xp, first, views = self.xp, arrays["first"], arrays["mentions"] @ self.weights["link_view"]
        aspects = [views[:, start : start + _VIEW] / _VIEW**0.25 for start in range(0, _VIEWS * _VIEW, _VIEW)]
        aspects.append(first / xp.sqrt((first * first).sum(1) / 3)[:, None])
        aspects += [arrays.get(name, first[:, :0]) for name in ("types", "realis")]
        cells = pairs.later * len(first) + pairs.earlier
        similarities = xp.stack([(aspect @ aspect.T).reshape(-1)[cells] for aspect in aspects], 1)
        return xp.concatenate([pairs.features, similarities], 1)

    def negatives(self, example: Example, unmarked: Array) -> Array:
        """An unmarked pronoun stands for no event."""
        chained = any(mention.chain is not None for _, mention in example.gold())
        return (
            unmarked
            & (example.words.traits & PRONOUN > 0)
            & (chained and example.supervision.notion is not None)
        )

    def targets(self, example: Example) -> Arrays:
        """Pair up candidates as the decoder will, and say which pairs corefer; NaN where only a teacher can."""
        chains = np.array([self._chain(row, source) for row, source in enumerate(example.sources)], np.int64)
        later, earlier, features = Antecedents(example.words, example.places).pairs(0, len(chains))
        known = (chains[later] != _UNCHAINED) & (chains[earlier] != _UNCHAINED)
        links = np.where(known, chains[later] == chains[earlier], np.nan).astype(np.float16)
        targets = {
            "later": later,
            "earlier": earlier,
            "features": features.astype(np.float16),
            "links": links,
        }
        return targets if self.distils(example) else {name: own[known] for name, own in targets.items()}

    def _chain(self, row: int, source: Mention | str) -> int:
        if isinstance(source, Mention):
            return _UNCHAINED if source.chain is None else source.chain
        return -2 - row if source == self.name else _UNCHAINED

    def loss(self, batch: Arrays) -> Array:
        if not len(batch["links"]):
            return 0
        mentions = self.xp.nn.functional.dropout(batch["mentions"], _DROPOUT)
        return self.binary_loss(self.logits(batch | {"mentions": mentions}, _pairs(batch)), batch["links"])

    def soft_targets(self, teacher: Self, example: Example, outputs: Arrays) -> Array:
        return sigmoid(teacher.logits(outputs, _pairs(example.targets)))

    def score(self, prediction: Prediction) -> None:
        arrays = prediction.arrays
        places, logits = arrays["places"], arrays["logits"]
        antecedents, blocks = Antecedents(prediction.words, places), []
        for start in range(1, max(len(places), 2), _BLOCK):
            pairs = antecedents.pairs(start, start + _BLOCK)
            blocks.append((pairs.later, pairs.earlier, sigmoid(self.logits(arrays, pairs))))
        later, earlier, links = map(np.concatenate, zip(*blocks, strict=True))
        # The two mentions of a double tag are two events.
        first, last = places.T
        links[(first[later] == first[earlier]) & (last[later] == last[earlier])] = 0
        # Only an antecedent that stands on its own lends support.
        good, support = (links > FLOOR) & (logits[earlier] > 0), np.zeros_like(logits)
        np.maximum.at(support, later[good], links[good])
        arrays |= {"later": later, "earlier": earlier, "link_probabilities": links, "support": support}

    def decode(self, prediction: Prediction, decisions: Decisions) -> None:
        ranks = (
            ranking.LAYERS in self.layout and {"probabilities", "found_arguments"} <= prediction.arrays.keys()
        )
        decisions.fields["chain"] = (self._ranked if ranks else self._merged)(prediction, decisions.rows)
        if "type" in decisions.fields:
            _type_pronouns(prediction, decisions.fields["chain"], decisions.fields["type"])

    def _merged(self, prediction: Prediction, rows: Array) -> list[int]:
        later, earlier, links = (
            prediction.arrays[name] for name in ("later", "earlier", "link_probabilities")
        )
        kept = np.zeros(len(prediction.arrays["places"]), bool)
        kept[rows] = True
        both = kept[later] & kept[earlier]
        threshold = self._threshold(prediction, "link_threshold")
        return merge_on_average(len(kept), later[both], earlier[both], links[both], threshold)

    def _ranked(self, prediction: Prediction, rows: Array) -> list[int]:
        rows, count = np.sort(rows), len(prediction.arrays["places"])
        if not (pairs := ranking.shortlisted(prediction, rows, self.layout)):
            return list(range(count))
        links = sigmoid(ranking.logits(self.weights, pairs.features))
        threshold = self._threshold(prediction, "rank_threshold")
        return merge_on_average(count, rows[pairs.later], rows[pairs.earlier], links, threshold)

    def _threshold(self, prediction: Prediction, name: str) -> float:
        return self.decoding[f"given_{name}" if prediction.request.keep_mentions else name]

    def refit(self, dev: Dev) -> dict[str, Any]:
        """Add the logistic baseline, by the share that links dev best."""
        if self.parameters.settings.plain_linker_share == 0:
            return {}
        features, links = [np.zeros((0, _INPUTS))], [np.zeros(0)]
        for example, outputs in dev.examples(_is_typical, baseline.MOST_SUBWORDS):
            features.append(self.features(outputs, _pairs(example.targets)))
            features[-1][:, FEATURES : FEATURES + _VIEWS] = 0
            links.append(example.targets["links"])
        fitted, own = baseline.fit(np.concatenate(features), np.concatenate(links)), dict(self.weights)

        def trial(share: float) -> float:
            self.weights |= baseline.blend(own, fitted, share)
            dev.rescore()
            return fmean(
                dev.scores(given=given, link_threshold=value, given_link_threshold=value).get("conll", 0)
                for value in (0.35, 0.5)
                for given in (False, True)
            )

        share = self.parameters.settings.plain_linker_share
        share = max(baseline.SHARES, key=trial) if share is None else share
        self.weights |= baseline.blend(own, fitted, share)
        dev.rescore()
        return {"plain_linker_share": share}

    def tune(self, dev: Dev) -> None:
        dev.choose("link_threshold", THRESHOLDS, "conll")
        dev.choose("given_link_threshold", THRESHOLDS, "conll", given=True)

    def describe(self) -> dict[str, Any]:
        return {"chains": True}


def _pairs(targets: Arrays) -> Pairs:
    return Pairs(targets["later"], targets["earlier"], targets["features"])


def _is_typical(example: Example) -> bool:
    return example.supervision.typical and len(example.targets["links"]) > 0


def _type_pronouns(prediction: Prediction, chains: list[int], types: list[str | None]) -> None:
    """A pronoun has the type of the event that it stands for."""
    first, last = prediction.arrays["places"].T
    pronouns = (prediction.words.traits[first] & PRONOUN > 0) & (first == last)
    latest: dict[int, str | None] = {}
    for row, (chain, pronoun) in enumerate(zip(chains, pronouns.tolist(), strict=True)):
        if pronoun:
            types[row] = latest.get(chain) or types[row]
        else:
            latest[chain] = types[row]
