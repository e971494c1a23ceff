"""A network as training consults it, whether it is still in PyTorch or already saved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corevent.systems.neural.evidence import Floats
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.windows import Vocabulary, Window
from corevent.text.words import Words


@dataclass(frozen=True)
class Reader:
    """Heads in NumPy, and the encoder beneath them."""

    heads: Heads
    vocabulary: Vocabulary
    window_subwords: int
    read: Callable[[Sequence[Window]], Iterator[tuple[Window, Floats]]]

    def windows(self, text: Words) -> list[Window]:
        """Deal a text's words into the windows that the encoder reads."""
        return list(self.vocabulary.windows(text.strings, text.sentences, self.window_subwords))

    def states(self, text: Words) -> Floats:
        """Give each word its state."""
        return np.concatenate([own[: each.stop - each.start] for each, own in self.read(self.windows(text))])
