"""The heads above the encoder, written once for PyTorch (training) and NumPy (running)."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from corevent.systems.neural.layout import REACH, Layout
from corevent.systems.neural.pairs import FEATURES, Pairs

Array = Any

_SPAN, _MENTION, _LINK = 64, 256, 48
_VIEWS, _VIEW = 4, 32
# Each learnt view, then the encoder's own states, the types and the realis.
_SIMILARITIES = _VIEWS + 3
LEARNT_VIEWS = slice(FEATURES, FEATURES + _VIEWS)


def weight_shapes(hidden: int, notions: int, layout: Layout) -> dict[str, tuple[int, ...]]:
    """Name the heads' weights, for an encoder whose states have `hidden` numbers."""
    return {
        "span_first": (hidden, _SPAN),
        "span_last": (hidden, _SPAN),
        "span_shape_bias": (len(REACH), _SPAN),
        "span_out": (_SPAN, notions),
        "span_direct": (hidden, notions),
        "span_bias": (len(REACH), notions),
        "mention_first": (hidden, _MENTION),
        "mention_last": (hidden, _MENTION),
        "mention_bias": (_MENTION,),
        "label_out": (_MENTION, layout.width),
        "label_bias": (layout.width,),
        "link_view": (_MENTION, _VIEWS * _VIEW),
        "link_later": (_MENTION, _LINK),
        "link_earlier": (_MENTION, _LINK),
        "link_pair": (FEATURES + _SIMILARITIES, _LINK),
        "link_hidden_bias": (_LINK,),
        "link_out": (_LINK,),
        "link_direct": (FEATURES + _SIMILARITIES,),
        "link_bias": (1,),
    }


@dataclass(frozen=True)
class Heads:
    """Weights, and `xp`, the array library that they belong to."""

    weights: Mapping[str, Array]
    layout: Layout
    xp: ModuleType

    def span_logits(self, states: Array, lasts: Array) -> Array:
        """Score every word and shape under each notion of an event. `lasts` indexes each one's last word."""
        w = self.weights
        hidden = (states @ w["span_last"])[lasts]
        hidden += (states @ w["span_first"])[:, None]
        hidden += w["span_shape_bias"]
        logits = (hidden.clip(min=0).reshape(-1, _SPAN) @ w["span_out"]).reshape(*lasts.shape, -1)
        return logits + (states @ w["span_direct"])[:, None] + w["span_bias"]

    def mentions(self, first: Array, last: Array) -> Array:
        """Represent mentions, from the states of their first and last words."""
        w = self.weights
        return (first @ w["mention_first"] + last @ w["mention_last"] + w["mention_bias"]).clip(min=0)

    def label_log_probabilities(self, mentions: Array) -> Array:
        """Give each mention a distribution over each layer's labels."""
        logits = mentions @ self.weights["label_out"] + self.weights["label_bias"]
        layers = [logits[:, :0]]
        for columns in self.layout.columns.values():
            shifted = logits[:, columns] - self.xp.amax(logits[:, columns], 1)[:, None]
            layers.append(shifted - self.xp.log(self.xp.exp(shifted).sum(1))[:, None])
        return self.xp.concatenate(layers, 1)

    def link_logits(self, mentions: Array, first: Array, labels: Array, pairs: Pairs) -> Array:
        """Score pairs from their evidence and their two mentions."""
        w, xp = self.weights, self.xp
        used, inverse = xp.unique(xp.concatenate([pairs.later, pairs.earlier]), return_inverse=True)
        pairs = Pairs(inverse[: len(pairs.later)], inverse[len(pairs.later) :], pairs.features)
        mentions = mentions[used]
        evidence = self.pair_evidence(mentions, first[used], labels[used], pairs)
        hidden = evidence @ w["link_pair"]
        hidden += (mentions @ w["link_later"] + w["link_hidden_bias"])[pairs.later]
        hidden += (mentions @ w["link_earlier"])[pairs.earlier]
        return hidden.clip(min=0) @ w["link_out"] + evidence @ w["link_direct"] + w["link_bias"]

    def pair_evidence(self, mentions: Array, first: Array, labels: Array, pairs: Pairs) -> Array:
        """Give each pair its features, and how alike its words, types and realis are."""
        xp = self.xp
        views = mentions @ self.weights["link_view"]
        aspects = [views[:, start : start + _VIEW] / _VIEW**0.25 for start in range(0, _VIEWS * _VIEW, _VIEW)]
        aspects.append(first / xp.sqrt((first * first).sum(1) / 3)[:, None])
        aspects += [labels[:, columns] for columns in self.layout.link_columns]
        cells = pairs.later * len(mentions) + pairs.earlier
        similarities = xp.stack([(aspect @ aspect.T).reshape(-1)[cells] for aspect in aspects], 1)
        return xp.concatenate([pairs.features, similarities], 1)
