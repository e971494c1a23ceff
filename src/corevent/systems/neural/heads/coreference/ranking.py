"""A second look at the likely links: each mention's antecedents are ranked against a dummy (Wiseman et al. 2015).

The pair model scores each pair alone, before the arguments are known. The ranker is trained to tell a mention's few
likely antecedents apart, and sees where, when and to whom each event happened. `recipes/ranker.py` fits it.
"""

from typing import Any

import numpy as np

from corevent.systems.neural.heads.coreference.cues import Cues
from corevent.systems.neural.heads.coreference.pairs import Antecedents, Pairs
from corevent.systems.neural.heads.labels.space import LabelSpace
from corevent.systems.neural.heads.protocol import Array, Arrays, Prediction, sigmoid

LAYERS = "ranked_layers"
"""The key of the layout that names the layers of labels which the ranker compares."""

_SHORTLIST, _FLOOR = 8, 0.015
# The pair model doubts that a pronoun stands for an event at all. Once it is a mention, it needs an antecedent.
_FOR_PRO_FORMS, _NEAREST = 5, 2


def shortlisted(prediction: Prediction, rows: Array, layout: dict[str, Any]) -> Pairs | None:
    """Describe the likely pairs of the candidates in `rows`, which are sorted and which the pairs index.

    The first feature is the pair model's logit.
    """
    arrays, words, places = prediction.arrays, prediction.words, prediction.arrays["places"][rows]
    cues = Cues(words, places)
    later, earlier, links = _shortlist(arrays, rows, cues.pro_forms)
    if not len(links):
        return None
    states, labels, links = arrays["first"][rows], arrays["probabilities"][rows], links.clip(1e-4, 1 - 1e-4)
    space = LabelSpace(layout["layers"])
    aspects = [labels[:, space.columns[name]] for name in layout[LAYERS]]
    # A word that is hardly an event, such as "is", looks just like its repetition.
    nulls = [space.column(name, None) for name in layout[LAYERS] if None in space.layers[name]]
    doubts = np.column_stack([sigmoid(arrays["logits"][rows]), labels[:, nulls]])
    aspects.append(3**0.5 * states / np.linalg.norm(states, axis=1, keepdims=True))
    features = [
        np.log(links / (1 - links)),
        Antecedents(words, places).described(later, earlier).features,
        *(np.einsum("ij,ij->i", aspect[later], aspect[earlier]) for aspect in aspects),
        cues.describe(arrays["found_arguments"][rows], layout["roles"], later, earlier),
        doubts[later],
        doubts[earlier],
    ]
    return Pairs(later, earlier, np.column_stack(features))


def logits(weights: Arrays, features: Array) -> Array:
    """Score each pair against the dummy, whose score is 0. It runs on NumPy arrays or on PyTorch tensors."""
    hidden = (features @ weights["rank_pair"] + weights["rank_hidden_bias"]).clip(min=0)
    return hidden @ weights["rank_out"] + features @ weights["rank_direct"] + weights["rank_bias"]


def _shortlist(arrays: Arrays, rows: Array, pro_forms: Array) -> tuple[Array, Array, Array]:
    position, links = np.full(len(arrays["places"]), -1), arrays["link_probabilities"]
    position[rows] = np.arange(len(rows))
    later, earlier = position[arrays["later"]], position[arrays["earlier"]]
    order = np.flatnonzero((later >= 0) & (earlier >= 0))
    # Only the two mentions of a double tag have a probability of 0.
    order = order[links[order] > np.where(pro_forms[later[order]], 0, _FLOOR)]
    order = order[np.lexsort((-links[order], later[order]))]
    later, earlier, links = later[order], earlier[order], links[order]
    rank = np.arange(len(order)) - later.searchsorted(later)
    near = pro_forms[later] & (later - earlier <= _NEAREST)
    chosen = near | (rank < np.where(links > _FLOOR, _SHORTLIST, _FOR_PRO_FORMS))
    return later[chosen], earlier[chosen], links[chosen]
