"""A type prior for the default inventory: the types that a trigger's first stem had in training.

The network and a plain count are about equally good on words that both have met, and they err in different places.
"""

from collections.abc import Sequence

import numpy as np

from corevent.document import Document
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural.heads.labels.space import LabelSpace, allowed_labels
from corevent.systems.neural.heads.protocol import Array, Arrays
from corevent.systems.neural.supervision import supervision
from corevent.text import words

_STEMS, _FACTORS = "prior_stems", "prior_factors"
# A type's probability is multiplied by (1 + count / _UNSEEN) ** _STRENGTH.
_UNSEEN, _STRENGTH = 0.2, 0.6


def count(corpus: Sequence[Document], space: LabelSpace) -> Arrays:
    """Count types by stem, as weights to keep with the heads'."""
    inventory = space.inventories[0]
    typed = [
        (first.stems[0], space.column(inventory, mention.type) - space.columns[inventory].start)
        for mention in annotated_mentions(each for each in corpus if supervision(each).inventory == inventory)
        if mention.type is not None
        and mention.type in allowed_labels(mention, inventory)[inventory]
        and (first := words.split(mention.text))
    ]
    if not typed:
        return {}
    stems, rows = np.unique([stem for stem, _ in typed], return_inverse=True)
    counts = np.zeros((len(stems), sum(map(bool, space.layers[inventory]))))
    np.add.at(counts, (rows, np.array([column for _, column in typed])), 1)
    return {_STEMS: stems, _FACTORS: ((1 + counts / _UNSEEN) ** _STRENGTH).astype(np.float16)}


def apply(weights: Arrays, stems: Array, probabilities: Array) -> None:
    """Share each mention's probability anew among the named types. That of the null type, the last, stays."""
    if _STEMS not in weights:
        return
    known, types = weights[_STEMS], probabilities[:, : weights[_FACTORS].shape[1]]
    rows = known.searchsorted(stems).clip(max=len(known) - 1)
    weighted = np.where((known[rows] == stems)[:, None], types * weights[_FACTORS][rows], types)
    types[:] = weighted * (types.sum(1) / weighted.sum(1).clip(min=1e-30))[:, None]
