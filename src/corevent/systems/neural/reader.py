"""An encoder under its heads, whether it is still in PyTorch or already saved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.protocol import Array
from corevent.systems.neural.windows import Vocabulary, Window
from corevent.text.words import Words

Encoded = Iterator[tuple[Window, Array]]
"""Windows, each with the encoder's states at its `positions`."""


@dataclass(frozen=True)
class Reader:
    """Heads in NumPy, and the encoder beneath them."""

    heads: Heads
    vocabulary: Vocabulary
    window_subwords: int
    read: Callable[[Sequence[Window]], Encoded]

    def windows(self, words: Words) -> list[Window]:
        """Split a text's words into the windows that the encoder reads."""
        return list(self.vocabulary.windows(words.strings, words.sentences, self.window_subwords))

    def encode(self, texts: Sequence[Words]) -> Iterator[Encoded]:
        """Yield each text's windows with their states, which must be taken before the next text's."""
        windows = list(map(self.windows, texts))
        encoded = self.read([window for own in windows for window in own])
        return (islice(encoded, len(own)) for own in windows)

    def states(self, texts: Sequence[Words]) -> Iterator[Array]:
        """Give each word of each text its state."""
        for encoded in self.encode(texts):
            yield np.concatenate([own[: window.stop - window.start] for window, own in encoded])
