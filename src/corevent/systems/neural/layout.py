"""What the heads' outputs mean."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

MAX_WIDTH = 8
MAX_GAPPED_WIDTH = 6

# A candidate mention is a first word and a shape: every word up to its last, or only the first and the
# last ("took it out"). REACH holds the distance from first to last for each shape.
REACH = np.array([*range(MAX_WIDTH), *range(2, MAX_GAPPED_WIDTH)])
GAPPED = np.arange(len(REACH)) >= MAX_WIDTH

REALIS_LAYER = "realis"
TAGS_LAYER = "tags"
ONE_TAG, TWO_TAGS = "one", "two"


def shape_of(pieces: list[tuple[int, int]]) -> int | None:
    """Find the shape of a mention from each piece's first and last word; None if it has none."""
    reach = pieces[-1][1] - pieces[0][0]
    covered = len({word for first, last in pieces for word in range(first, min(last, first + MAX_WIDTH) + 1)})
    if covered == reach + 1:
        return reach if reach < MAX_WIDTH else None
    return MAX_WIDTH + reach - 2 if covered == 2 and reach < MAX_GAPPED_WIDTH else None


@dataclass(frozen=True)
class Layout:
    """The layers of labels that a model predicts, side by side in the label head's columns."""

    layers: dict[str, list[str | None]]
    """Type inventories by name, the default first, then any of REALIS_LAYER and TAGS_LAYER.
    None in an inventory is the null type."""
    chains: bool

    @cached_property
    def columns(self) -> dict[str, slice]:
        """Each layer's columns."""
        stops = accumulate(map(len, self.layers.values()))
        return {
            name: slice(stop - len(labels), stop)
            for (name, labels), stop in zip(self.layers.items(), stops, strict=True)
        }

    @property
    def width(self) -> int:
        """The number of columns."""
        return sum(map(len, self.layers.values()))

    @property
    def inventories(self) -> list[str]:
        """The names of the type inventories."""
        return [name for name in self.layers if name not in (REALIS_LAYER, TAGS_LAYER)]

    @property
    def link_columns(self) -> tuple[slice, slice]:
        """The columns of the default inventory and of realis, which inform linking. Either may be empty."""
        inventory = next(iter(self.inventories), "")
        return self.columns.get(inventory, slice(0, 0)), self.columns.get(REALIS_LAYER, slice(0, 0))
