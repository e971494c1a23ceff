"""Coreference: boosted trees classify pairs of mentions, and positive links merge chains (section 7)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from corevent.document import Document, Mention
from corevent.errors import require
from corevent.systems.clustering import merge_on_any_link, merge_on_average
from corevent.systems.window.features import Indices, Parsed
from corevent.systems.window.network import Pretrained
from corevent.systems.window.pairs import PairFeatures, candidate_pairs
from corevent.systems.window.settings import Settings
from corevent.systems.window.vectors import Floats

Links = tuple[Indices, Indices, Floats]
"""The later mention of each pair, the earlier one, and the probability that they corefer."""

_MERGERS = {"any": merge_on_any_link, "average": merge_on_average}
# The paper's 0.5 comes first, and so wins a tie.
_THRESHOLDS = (0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.65, 0.3, 0.7, 0.25, 0.75, 0.2, 0.8)


@dataclass(frozen=True)
class Linker:
    """The trees, the traits that have a column, and the probability above which a link is positive."""

    settings: Settings
    pretrained: Pretrained
    booster: Any
    traits: dict[str, int]
    threshold: float

    def chains(self, parsed: Parsed, mentions: Sequence[Mention]) -> list[int]:
        """Return the chain of each mention."""
        return self.cluster(len(mentions), self.links(parsed, mentions))

    def links(self, parsed: Parsed, mentions: Sequence[Mention]) -> Links:
        """Score the pairs of compatible mentions."""
        later, earlier = candidate_pairs(mentions, self.settings.antecedents)
        if not len(later):
            return later, earlier, np.zeros(0, dtype=np.float32)
        features = PairFeatures(self.settings.pair_features, self.pretrained, self.settings.token_cosine)
        rows = features.rows(parsed, mentions, (later, earlier), self.traits)
        return later, earlier, self.booster.inplace_predict(rows)

    def cluster(self, count: int, links: Links) -> list[int]:
        """Merge mentions into chains along the positive links."""
        return _MERGERS[self.settings.clustering](count, *links, self.threshold)


def train_linker(
    corpus: Sequence[Parsed], dev: Sequence[Parsed], settings: Settings, pretrained: Pretrained
) -> Linker | None:
    """Fit the trees to all pairs of compatible gold mentions. None if no such pair corefers."""
    features = PairFeatures(settings.pair_features, pretrained, settings.token_cosine)
    counts = Counter(trait for each in corpus for m in chained(each) for trait in features.traits(each, m))
    traits = {trait: number for number, trait in enumerate(trait for trait in counts if counts[trait] > 1)}
    rows, gold = [], []
    for parsed in corpus:
        mentions = chained(parsed)
        later, earlier = candidate_pairs(mentions, settings.antecedents)
        if len(later):
            rows.append(features.rows(parsed, mentions, (later, earlier), traits))
            gold.append(corefer(mentions, later, earlier))
    if not any(labels.any() for labels in gold):
        return None
    xgboost = require("xgboost", extra="papers")
    booster = xgboost.train(
        {
            "objective": "binary:logistic",
            "max_depth": settings.tree_depth,
            "eta": 0.1,
            "base_score": 0.5,
            # XGBoost's default, 1, would leave the few pairs of a tiny corpus unsplit.
            "min_child_weight": min(1, sum(map(len, gold)) / 1_000),
            "nthread": 1,
        },
        xgboost.DMatrix(sparse.vstack(rows, format="csr"), label=np.concatenate(gold), nthread=1),
        num_boost_round=settings.trees,
    )
    linker = Linker(settings, pretrained, booster, traits, _THRESHOLDS[0])
    if settings.link_threshold is not None:
        return replace(linker, threshold=settings.link_threshold)
    return tune_threshold(linker, dev)


def tune_threshold(linker: Linker, dev: Sequence[Parsed]) -> Linker:
    """Choose the threshold that gives dev's gold mentions the best CoNLL score, if it has chains."""
    from corevent.scoring import headline

    dev = [parsed for parsed in dev if chained(parsed)]
    gold = [parsed.document.with_mentions(chained(parsed)) for parsed in dev]
    links = [linker.links(parsed, document.mentions) for parsed, document in zip(dev, gold, strict=True)]

    def conll(candidate: Linker) -> float:
        found = (
            rechained(document, candidate.cluster(len(document.mentions), own))
            for document, own in zip(gold, links, strict=True)
        )
        return headline(gold, found).get("conll", 0.0)

    return max((replace(linker, threshold=threshold) for threshold in _THRESHOLDS), key=conll)


def chained(parsed: Parsed) -> list[Mention]:
    """Return the gold mentions whose chain is annotated."""
    return [mention for mention in parsed.gold if mention.chain is not None]


def corefer(mentions: Sequence[Mention], later: Indices, earlier: Indices) -> Any:
    """Say of each pair of gold mentions whether they share a chain."""
    chains = np.array([mention.chain for mention in mentions])
    return chains[later] == chains[earlier]


def rechained(document: Document, chains: Sequence[int]) -> Document:
    """Return the document with these chains for its mentions."""
    pairs = zip(document.mentions, chains, strict=True)
    return document.with_mentions(replace(mention, chain=chain) for mention, chain in pairs)
