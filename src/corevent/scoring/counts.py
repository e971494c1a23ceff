"""What every metric returns: counts that add up over documents."""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple


class Counts(NamedTuple):
    """The numerators and denominators of recall and precision."""

    recalled: float = 0
    gold: float = 0
    correct: float = 0
    predicted: float = 0

    def score(self) -> "Score":
        """Divide, with 0 where a denominator is 0."""
        precision = self.correct / self.predicted if self.predicted else 0.0
        recall = self.recalled / self.gold if self.gold else 0.0
        # The official scorers' order of operations: another can change the last digit that they print.
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return Score(precision, recall, f1)


class Score(NamedTuple):
    """Precision, recall and their F1."""

    precision: float
    recall: float
    f1: float


Tally = dict[tuple[str, str], Counts]
"""Counts by part of the result and name within it, such as ("exact", "plain")."""


def percent(score: Score, scale: float = 100) -> dict[str, float]:
    """Write a score as the result holds it."""
    return {"precision": scale * score.precision, "recall": scale * score.recall, "f1": scale * score.f1}


def in_order(values: Iterable[float]) -> float:
    """Add values up in the order given, as the official scorers do (`sum` would round differently)."""
    return reduce(operator.add, values, 0.0)


def add(counts: Iterable[Counts]) -> Counts:
    """Add counts up, field by field."""
    return Counts(*map(in_order, zip(*counts, strict=True)))
