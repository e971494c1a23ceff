"""What linking has learnt: a lexicon, and a pair score for documents and one for chains.

`python -m recipes.linking` makes the file. It holds its own word vectors, each the mean of an encoder's states for
that word in news, so linking runs no encoder and does not depend on the model that extracted the documents.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FILE = Path(__file__).with_name("weights.npz")
DIMENSIONS = 64

Floats = NDArray[np.float32]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Lexicon:
    """Terms, which are hashed stems, as news uses them.

    Frequencies come from a fixed corpus and not from the collection, in which the words of the largest
    story would look common, and count for least.
    """

    terms: Integers
    """Sorted. The other arrays have a last entry more, for any term that is not among these."""
    idf: Floats
    capitalised: Floats
    """The share of a term's uses, away from the start of a sentence, that have a capital."""
    vector_rows: Integers
    """A row of `vectors`, or -1."""
    vectors: NDArray[np.int8]

    def rows(self, terms: Integers) -> Integers:
        """Find each term's entry."""
        rows = self.terms.searchsorted(terms)
        return np.where(self.terms.take(rows, mode="clip") == terms, rows, len(self.terms))

    def embed(self, terms: Integers) -> Floats:
        """Give each term a unit vector. One that has none gets the bits of its hash, and so is like itself alone."""
        rows = self.vector_rows[self.rows(terms)]
        hashed = (terms.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)).astype("<u8")
        bits = np.unpackbits(hashed.view(np.uint8)).reshape(-1, DIMENSIONS).astype(np.float32) - 0.5
        return unit(np.where(rows[:, None] >= 0, self.vectors[rows], bits))


@dataclass(frozen=True)
class PairScore:
    """A linear model beside one hidden layer, and the average score at which two clusters merge."""

    linear: Floats
    hidden: Floats
    output: Floats
    """`linear` and `hidden` have a row for each feature, and a last one for the bias."""
    threshold: float

    def logits(self, features: Floats) -> Floats:
        """Give each row its log-odds of being a true pair."""
        hidden = np.tanh(features @ self.hidden[:-1] + self.hidden[-1])
        return features @ self.linear[:-1] + self.linear[-1] + hidden @ self.output


@dataclass(frozen=True)
class Weights:
    lexicon: Lexicon
    stories: PairScore
    events: PairScore

    def save(self, path: Path) -> None:
        """Write the file that `load` opens."""
        parts = vars(self).items()
        np.savez_compressed(
            path, **{f"{a}.{b}": value for a, part in parts for b, value in vars(part).items()}
        )


@cache
def load(path: Path = FILE) -> Weights:
    """Open the weights."""
    with np.load(path) as stored:
        lexicon, stories, events = (
            {name.partition(".")[2]: stored[name] for name in stored if name.startswith(part)}
            for part in ("lexicon", "stories", "events")
        )
    return Weights(Lexicon(**lexicon), PairScore(**stories), PairScore(**events))


def unit(vectors: Floats) -> Floats:
    """Scale rows to length 1, leaving empty ones so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-9))


def probability(logits: Floats) -> Floats:
    """The logistic function."""
    return (1 + np.tanh(logits / 2)) / 2
