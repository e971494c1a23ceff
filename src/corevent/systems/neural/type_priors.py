"""Leaning a mention's type towards those that its first word's stem had in training.

The network and a plain count are about equally good on words that both have met, and they err in different places.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from corevent.document import Document
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural.curriculum import Curriculum, allowed_labels, teaches
from corevent.systems.neural.heads import Heads
from corevent.text import words

_STEMS, _FACTORS = "prior_stems", "prior_factors"
# A type's probability is multiplied by (1 + count / _UNSEEN) ** _STRENGTH.
_UNSEEN, _STRENGTH = 0.2, 0.6


def add(heads: Heads, documents: Sequence[Document], curriculum: Curriculum) -> Heads:
    """Count the default inventory's types by stem, and keep the counts with the heads."""
    inventory = next(iter(heads.layout.inventories), None)
    typed = [
        (first.stems[0], curriculum.column(inventory, mention.type))
        for mention in annotated_mentions(each for each in documents if teaches(each).inventory == inventory)
        if inventory
        and mention.type is not None
        and mention.type in allowed_labels(mention, inventory)[inventory]
        and (first := words.split(mention.text))
    ]
    if not typed:
        return heads
    stems, rows = np.unique([stem for stem, _ in typed], return_inverse=True)
    counts = np.zeros((len(stems), heads.layout.width))
    np.add.at(counts, (rows, np.array([column for _, column in typed])), 1)
    factors = (1 + counts[:, _columns(heads)] / _UNSEEN) ** _STRENGTH
    return replace(heads, weights={**heads.weights, _STEMS: stems, _FACTORS: factors.astype(np.float16)})


def apply(heads: Heads, stems: NDArray[np.int64], labels: NDArray[np.float32]) -> None:
    """Share each mention's probability anew among the named types. That of the null type stays."""
    if _STEMS not in heads.weights:
        return
    known, types = heads.weights[_STEMS], labels[:, _columns(heads)]
    rows = known.searchsorted(stems).clip(max=len(known) - 1)
    leant = np.where((known[rows] == stems)[:, None], types * heads.weights[_FACTORS][rows], types)
    types[:] = leant * (types.sum(1) / leant.sum(1).clip(min=1e-30))[:, None]


def _columns(heads: Heads) -> slice:
    inventory = heads.layout.inventories[0]
    columns = heads.layout.columns[inventory]
    return slice(columns.start, columns.stop - (None in heads.layout.layers[inventory]))
