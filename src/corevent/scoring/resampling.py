"""How far a figure would move with other documents, and whether two systems really differ."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from corevent.errors import warn
from corevent.scoring.counts import Counts, Tally
from corevent.scoring.settings import Settings

Measure = Callable[[Tally], Mapping[str, Any]]
Vector = NDArray[np.float64]

_FEW_DOCUMENTS = 5
_ROUNDING = 1e-9


class _Systems:
    """The counts of each system on each document, to be added up under any weights."""

    def __init__(self, systems: Sequence[Sequence[Tally]], measure: Measure) -> None:
        self.documents = len(systems[0])
        if self.documents < _FEW_DOCUMENTS:
            message = f"whole documents are resampled, and {self.documents} are too few to trust the outcome"
            warn(message, stacklevel=4)
        tallies = [tally for system in systems for tally in system]
        self._keys = list(dict.fromkeys(key for tally in tallies for key in tally))
        places = {key: 4 * place for place, key in enumerate(self._keys)}
        rows = [places[key] + offset for tally in tallies for key in tally for offset in range(4)]
        columns = np.repeat(np.arange(len(tallies)), [4 * len(tally) for tally in tallies])
        values = [float(value) for tally in tallies for counts in tally.values() for value in counts]
        self._counts = csr_matrix((values, (rows, columns)), shape=(4 * len(places), len(tallies)))
        self._measure = measure
        self.names = list(flatten(measure({})))

    def figures(self, *weights: Vector) -> Vector:
        """Score the corpus that holds each system's answer to each document so many times."""
        sums = (self._counts @ np.concatenate(weights)).reshape(-1, 4).tolist()
        totals = dict(zip(self._keys, map(Counts._make, sums), strict=True))
        return np.array(list(flatten(self._measure(totals)).values()))

    def draw(self, random: np.random.Generator) -> Vector:
        """Draw as many documents as there are, with replacement, and count how often each came up."""
        drawn = random.choice(self.documents, self.documents)
        return np.bincount(drawn, minlength=self.documents).astype(np.float64)


def bootstrap(tallies: Sequence[Tally], measure: Measure, settings: Settings) -> dict[str, dict[str, float]]:
    """Give each figure its 95% percentile interval, over resampled documents."""
    system, random = _Systems([tallies], measure), np.random.default_rng(settings.seed)
    low, high = _interval([system.figures(system.draw(random)) for _ in range(settings.samples)])
    return _by_name(system.names, low=low, high=high)


def paired_test(
    first: Sequence[Tally], second: Sequence[Tally], measure: Measure, settings: Settings
) -> dict[str, dict[str, float]]:
    """Give each figure the second system's lead, with a paired bootstrap interval and a two-sided p-value.

    The p-value is by approximate randomisation: how often a gap as wide arises when the two systems
    swap their answers to each document at the toss of a coin.
    """
    systems, random = _Systems([first, second], measure), np.random.default_rng(settings.seed)
    ones, zeros = np.ones(systems.documents), np.zeros(systems.documents)

    def lead(own: Vector, swapped: Vector) -> Vector:
        return systems.figures(swapped, own) - systems.figures(own, swapped)

    observed = lead(ones, zeros)
    low, high = _interval([lead(systems.draw(random), zeros) for _ in range(settings.samples)])
    tosses = (random.integers(2, size=systems.documents) for _ in range(settings.samples))
    as_wide = sum(abs(lead(ones - toss, zeros + toss)) >= abs(observed) - _ROUNDING for toss in tosses)
    return _by_name(
        systems.names,
        first=systems.figures(ones, zeros),
        second=systems.figures(zeros, ones),
        difference=observed,
        low=low,
        high=high,
        p_value=(as_wide + 1) / (settings.samples + 1),
    )


def flatten(result: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
    """Name each figure by its path, as "exact.plain" or "coreference.conll". A score stands for its F1."""
    flat: dict[str, float] = {}
    for name, value in result.items():
        if isinstance(value, dict):
            flat |= {prefix + name: value["f1"]} if "f1" in value else flatten(value, f"{prefix}{name}.")
        elif value is not None:
            flat[prefix + name] = value
    return flat


def _interval(samples: Sequence[Vector]) -> Vector:
    return np.percentile(samples, [2.5, 97.5], axis=0)


def _by_name(names: Sequence[str], **columns: Any) -> dict[str, dict[str, float]]:
    return {name: {key: float(column[i]) for key, column in columns.items()} for i, name in enumerate(names)}
