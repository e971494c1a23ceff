"""Whether two chains agree on when and where."""

import math
from collections.abc import Sequence

import numpy as np

from corevent.collection.articles import ChainFacts
from corevent.collection.extents import encloses, first_told, level, period, spans
from corevent.collection.weights import Flags, Floats, Integers
from corevent.document import Place
from corevent.values.gazetteer import COUNTRY, TOWN

# Reports from two time zones name two days.
_SLACK_DAYS = 1
_NEWS_CYCLE_DAYS = 5
_COMMON_IDF = 1.8
# How far from its coordinates a place reaches, in kilometres.
_TOWN, _AREA, _ANYWHERE = 60.0, 500.0, np.inf
_EARTH = 6371.0


class Circumstances:
    """The days and the place of each chain, where its arguments settle them."""

    def __init__(
        self, chains: Sequence[ChainFacts], sentences: Integers, idf: Floats, published: Integers
    ) -> None:
        """The arrays give each chain's first sentence, the IDF of its trigger, and the day of its document."""
        days = [_days(chain.times) for chain in chains]
        self._own = np.array(days, np.int64).reshape(-1, 2)
        self._published = published
        # In "a bomb exploded on Tuesday, killing 12", the day is the deaths' too. That of "said" is only the report's.
        lenders = np.flatnonzero((self._own[:, 0] > 0) & (idf > _COMMON_IDF))[::-1]
        stated = {int(sentences[chain]): days[chain] for chain in lenders}
        lent = np.array([stated.get(sentence, (0, 0)) for sentence in sentences.tolist()]).reshape(-1, 2)
        self._nearby = np.where(self._own > 0, self._own, lent)
        self._over_by = published * np.array([chain.realis in ("actual", "") for chain in chains], bool)
        sites = [_site(chain.places) for chain in chains]
        self._countries = np.array([site[1] if site else "" for site in sites], "U2")
        self._reach = np.array([site[0] if site else _ANYWHERE for site in sites])
        self._points = _EARTH * np.array([site[2] if site else (0, 0, 0) for site in sites]).reshape(-1, 3)

    def times(self, left: Integers, right: Integers, *, nearby: bool = False) -> tuple[Flags, Flags]:
        """Say which pairs agree in time, and which conflict. With `nearby`, a sentence's time is all its chains'."""
        days = self._nearby if nearby else self._own
        (start, end), (its_start, its_end) = days[left].T, days[right].T
        both = (start > 0) & (its_start > 0)
        apart = np.maximum(start, its_start) - np.minimum(end, its_end) > _SLACK_DAYS
        # What one document tells as past cannot have happened after it was published.
        late = [
            (self._over_by[one] > 0) & (days[other, 0] > self._over_by[one] + _SLACK_DAYS)
            for one, other in ((left, right), (right, left))
        ]
        return both & ~apart, (both & apart) | late[0] | late[1]

    def days_apart(self, left: Integers, right: Integers) -> Flags:
        """Say which pairs come from documents that are dated most of a week apart, or more."""
        one, other = self._published[left], self._published[right]
        return (one > 0) & (other > 0) & (np.abs(one - other) >= _NEWS_CYCLE_DAYS)

    def places(self, left: Integers, right: Integers) -> tuple[Flags, Flags]:
        """Say which pairs agree in place, and which conflict."""
        one, other = self._countries[left], self._countries[right]
        both = (one != "") & (other != "")
        distance = np.linalg.norm(self._points[left] - self._points[right], axis=1)
        near = distance <= np.where(one == other, self._reach[left] + self._reach[right], 2 * _TOWN)
        return both & near, both & ~near


def _days(values: list[str]) -> tuple[int, int]:
    """Give the first and last day of a chain's time."""
    periods = list(filter(None, map(period, values)))
    if not periods:
        return 0, 0
    _, first, last = first_told(periods, spans)
    return first.toordinal(), last.toordinal()


def _site(places: list[tuple[str, str, float, float]]) -> tuple[float, str, tuple[float, ...]] | None:
    """Give the reach of a chain's place, its country, and its point in space."""
    if not places:
        return None
    place = first_told([Place(*each) for each in places], encloses)
    north, east = math.radians(place.latitude), math.radians(place.longitude)
    point = math.cos(north) * math.cos(east), math.cos(north) * math.sin(east), math.sin(north)
    return {COUNTRY: _ANYWHERE, TOWN: _TOWN}.get(level(place), _AREA), place.country, point
