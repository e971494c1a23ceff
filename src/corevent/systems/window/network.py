"""The window network of section 5: lookup tables, one tanh layer, and a score for each tag."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import sgemm

from corevent.systems.window import criteria
from corevent.systems.window.features import TABLES, Indices, Windows
from corevent.systems.window.vectors import Floats, Vectors

Pretrained = Mapping[str, Vectors]
"""The pretrained vectors of the tables that have any."""

_WINDOWS_AT_ONCE = 512
# Most tokens are soon tagged all but surely. Sparing them the backward pass halves the time of an epoch.
_NEGLIGIBLE = 2e-3
# Published vectors differ in length a hundredfold. Given one length, all of them suit one learning rate.
_VECTOR_LENGTH = 3


@dataclass
class Network:
    """The keys of each lookup table, and all parameters by name.

    A table `t` has the parameters `t`, a row for each key, and `t.weights`, which lead to the hidden
    layer. The rest are `bias`, `output`, `output.bias` and, under the sentence criterion, `transitions`.
    """

    keys: dict[str, dict[str, int]]
    parameters: dict[str, Floats]
    pretrained: Pretrained

    @classmethod
    def start(
        cls,
        windows: Windows,
        pretrained: Pretrained,
        *,
        hidden: int,
        tags: int,
        sentences: bool,
        rng: np.random.Generator,
    ) -> "Network":
        """Make an untrained network with a row for each key of these windows."""

        def uniform(bound: float, *shape: int) -> Floats:
            return rng.uniform(-bound, bound, shape).astype(np.float32)

        tables = {
            table: _VECTOR_LENGTH * pretrained[table].look_up(keys)
            if table in pretrained
            else uniform(0.1, len(keys), TABLES[table])
            for table, keys in windows.keys.items()
        }
        widths = {table: rows.shape[1] * windows.ids[table].shape[1] for table, rows in tables.items()}
        glorot = (6 / (sum(widths.values()) + hidden)) ** 0.5
        parameters = tables | {
            f"{table}.weights": uniform(glorot, width, hidden) for table, width in widths.items()
        }
        parameters["bias"] = np.zeros(hidden, dtype=np.float32)
        parameters["output"] = uniform((6 / (hidden + tags)) ** 0.5, hidden, tags)
        parameters["output.bias"] = np.zeros(tags, dtype=np.float32)
        if sentences:
            parameters["transitions"] = np.zeros((tags + 1, tags), dtype=np.float32)
        keys = {table: {key: row for row, key in enumerate(keys)} for table, keys in windows.keys.items()}
        return cls(keys, parameters, pretrained)

    @property
    def transitions(self) -> Floats | None:
        """The scores of one tag after another; None under the isolated criterion."""
        return self.parameters.get("transitions")

    def scores(self, windows: Windows) -> Floats:
        """Score each tag for each window."""
        tables = {table: self._rows(table, keys) for table, keys in windows.keys.items()}
        scores = np.empty((len(windows), len(self.parameters["output.bias"])), dtype=np.float32)
        for start in range(0, len(windows), _WINDOWS_AT_ONCE):
            batch = slice(start, start + _WINDOWS_AT_ONCE)
            inputs = {table: tables[table][ids[batch]] for table, ids in windows.ids.items()}
            _, scores[batch] = self._forward(inputs)
        return scores

    def descend(
        self,
        ids: Mapping[str, Indices],
        gold: Indices,
        lengths: Indices,
        *,
        rate: float,
        frozen: bool,
        kept: Mapping[str, Floats],
    ) -> None:
        """Take one step of gradient descent on the loss of a batch, summed over its tokens.

        `ids` are rows of the network's own tables. `frozen` spares the pretrained ones.
        `kept` is dropout's factor for each looked-up vector.
        """
        parameters = self.parameters
        inputs = {table: parameters[table].take(rows, axis=0) for table, rows in ids.items()}
        for table, factor in kept.items():
            inputs[table] *= factor
        hidden, scores = self._forward(inputs)
        if self.transitions is None:
            by_scores = criteria.isolated_gradient(scores, gold)
        else:
            by_scores, by_transitions = criteria.sentence_gradient(scores, gold, lengths, self.transitions)
            parameters["transitions"] -= rate * by_transitions
        erring = np.flatnonzero(np.abs(by_scores).max(axis=1) > _NEGLIGIBLE)
        if not len(erring):
            return
        by_scores, hidden = rate * by_scores[erring], hidden[erring]
        by_hidden = (by_scores @ parameters["output"].T) * (1 - hidden * hidden)
        parameters["output"] -= hidden.T @ by_scores
        parameters["output.bias"] -= by_scores.sum(axis=0)
        parameters["bias"] -= by_hidden.sum(axis=0)
        for table in ids:
            vectors, weights = inputs[table][erring], parameters[f"{table}.weights"]
            if not (frozen and table in self.pretrained):
                by_vectors = (by_hidden @ weights.T).reshape(vectors.shape)
                if kept:
                    by_vectors *= kept[table][erring]
                _subtract_rows(parameters[table], ids[table][erring], by_vectors)
            _subtract_product(weights, vectors.reshape(len(erring), -1), by_hidden)

    def _forward(self, inputs: Mapping[str, Floats]) -> tuple[Floats, Floats]:
        """Return the hidden layer and the tag scores. Tables are multiplied apart, not concatenated."""
        hidden = self.parameters["bias"]
        for table, vectors in inputs.items():
            hidden = hidden + vectors.reshape(len(vectors), -1) @ self.parameters[f"{table}.weights"]
        hidden = np.tanh(hidden)
        return hidden, hidden @ self.parameters["output"] + self.parameters["output.bias"]

    def _rows(self, table: str, keys: Sequence[str]) -> Floats:
        """Look keys up. One that training never saw keeps its pretrained vector, or else is all zeros."""
        rows = np.array([self.keys[table].get(key, -1) for key in keys], dtype=np.intp)
        found, unseen = self.parameters[table][rows], np.flatnonzero(rows < 0)
        vectors, words = self.pretrained.get(table), [keys[place] for place in unseen.tolist()]
        found[unseen] = _VECTOR_LENGTH * vectors.look_up(words) if vectors else 0
        return found


def _subtract_rows(table: Floats, rows: Indices, change: Floats) -> None:
    """Subtract from rows that may repeat. `subtract.at` is many times quicker on a flat array."""
    width = table.shape[1]
    cells = rows.reshape(-1, 1) * width + np.arange(width)
    np.subtract.at(table.reshape(-1), cells.reshape(-1), change.reshape(-1))


def _subtract_product(weights: Floats, inputs: Floats, by_outputs: Floats) -> None:
    """Do `weights -= inputs.T @ by_outputs` in one pass over the weights, which BLAS sees transposed."""
    sgemm(-1.0, by_outputs.T, inputs.T, beta=1.0, c=weights.T, trans_b=True, overwrite_c=True)
