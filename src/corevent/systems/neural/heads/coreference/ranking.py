"""A second look at the likely links: each mention's antecedents are ranked against a dummy (Wiseman et al. 2015).

The pair model decides alone, and before the arguments are known. The ranker compares a mention's few likely
antecedents with each other, and sees where, when and to whom each event happened.
"""

from typing import Any

import numpy as np

from corevent.systems.neural.heads.coreference import cues, pairs
from corevent.systems.neural.heads.labels.space import LabelSpace
from corevent.systems.neural.heads.protocol import Array, Arrays, Prediction

LAYERS = "ranked_layers"
"""The key of the layout that names the layers of labels which the ranker compares."""

_SHORTLIST, _FLOOR = 8, 0.015
# The pair model doubts that a pronoun stands for an event at all. Once it is a mention, it needs an antecedent.
_FOR_PRO_FORMS, _NEAREST = 5, 2
# The states have unit length, so their views' products would be too small to learn from.
_VIEW_GAIN = 10


def shapes(hidden: int, layout: dict[str, Any], width: int, views: int) -> dict[str, tuple[int, ...]]:
    """Name the ranker's weights."""
    features = pairs.FEATURES + 1 + len(layout[LAYERS]) + cues.OVERLAPS + 2 * cues.TRAITS
    return {
        "rank_view": (hidden, views),
        "rank_product": (views, width),
        "rank_pair": (features, width),
        "rank_hidden_bias": (width,),
        "rank_out": (width,),
        "rank_direct": (features,),
        "rank_bias": (1,),
    }


def inputs(prediction: Prediction, rows: Array, layout: dict[str, Any]) -> Arrays:
    """Shortlist and describe the pairs among the candidates in `rows`, which are sorted and which the pairs index."""
    arrays, words, places = prediction.arrays, prediction.words, prediction.arrays["places"][rows]
    own = cues.Cues(words, places)
    later, earlier, links = _shortlist(arrays, rows, own.pro_forms)
    if not len(links):
        return {}
    states = arrays["first"][rows]
    states /= np.linalg.norm(states, axis=1, keepdims=True)
    columns, labels = LabelSpace(layout["layers"]).columns, arrays["probabilities"][rows]
    aspects = [3**0.5 * states, *(labels[:, columns[name]] for name in layout[LAYERS])]
    features = [
        pairs.Antecedents(words, places).described(later, earlier).features,
        *(np.einsum("ij,ij->i", aspect[later], aspect[earlier]) for aspect in aspects),
        own.describe(arrays["found_arguments"][rows], layout["roles"], later, earlier),
    ]
    return {
        "later": later,
        "earlier": earlier,
        "links": links,
        "states": states,
        "features": np.column_stack(features),
    }


def logits(weights: Arrays, given: Arrays) -> Array:
    """Score each pair against the dummy, whose score is 0. It runs on NumPy arrays or on PyTorch tensors."""
    views, features = _VIEW_GAIN * given["states"] @ weights["rank_view"], given["features"]
    hidden = (views[given["later"]] * views[given["earlier"]]) @ weights["rank_product"]
    hidden = hidden + features @ weights["rank_pair"] + weights["rank_hidden_bias"]
    return hidden.clip(min=0) @ weights["rank_out"] + features @ weights["rank_direct"] + weights["rank_bias"]


def _shortlist(arrays: Arrays, rows: Array, pro_forms: Array) -> tuple[Array, Array, Array]:
    position = np.full(len(arrays["places"]), -1)
    position[rows] = np.arange(len(rows))
    later, earlier, links = (
        position[arrays["later"]],
        position[arrays["earlier"]],
        arrays["link_probabilities"],
    )
    order = np.flatnonzero((later >= 0) & (earlier >= 0))
    # Only the two mentions of a double tag have a probability of 0.
    order = order[links[order] > np.where(pro_forms[later[order]], 0, _FLOOR)]
    order = order[np.lexsort((-links[order], later[order]))]
    later, earlier, links = later[order], earlier[order], links[order]
    rank = np.arange(len(order)) - later.searchsorted(later)
    near = pro_forms[later] & (later - earlier <= _NEAREST)
    chosen = near | (rank < np.where(links > _FLOOR, _SHORTLIST, _FOR_PRO_FORMS))
    return later[chosen], earlier[chosen], links[chosen]
