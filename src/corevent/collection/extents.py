"""The days that a time covers, the land that a place does, and which of them lie inside which."""

import calendar
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeVar

from corevent.document import Place
from corevent.values import gazetteer

T = TypeVar("T")

_VALUE = re.compile(r"(\d{4})(?:-W(\d\d)|-(\d\d)(?:-(\d\d)(?:T.*)?)?)?")


class Period(NamedTuple):
    """A year, month, week or day: its ISO 8601 spelling, and its first and last day."""

    value: str
    first: date
    last: date


@lru_cache(maxsize=1 << 14)
def period(value: str | None) -> Period | None:
    """Read a time's value. One that names no stretch of the calendar, as a corpus may have, gives None."""
    if found := _VALUE.fullmatch(value or ""):
        year, week, month, day = (int(part or 0) for part in found.groups())
        with suppress(ValueError):
            if week:
                return Period(
                    found[0], date.fromisocalendar(year, week, 1), date.fromisocalendar(year, week, 7)
                )
            last = day or calendar.monthrange(year, month or 12)[1]
            return Period(found[0][:10], date(year, month or 1, day or 1), date(year, month or 12, last))
    return None


def spans(wide: Period, narrow: Period) -> bool:
    return wide.first <= narrow.first and narrow.last <= wide.last


def encloses(wide: Place, narrow: Place) -> bool:
    if wide == narrow or wide.country != narrow.country:
        return wide == narrow
    outer, inner = _entry(wide), _entry(narrow)
    return outer is not None and (outer.level == gazetteer.COUNTRY or bool(inner and outer.contains(inner)))


def level(place: Place) -> int:
    """Say whether a place is a country, province, district or town, as the gazetteer numbers them."""
    entry = _entry(place)
    return entry.level if entry else gazetteer.TOWN


def first_told(values: Sequence[T], holds: Callable[[T, T], bool]) -> T:
    """Take the first of an article's times or places for an event, made as exact as the later ones agree on.

    News settles both in its lead. A later value that conflicts is mostly another event's, put in the wrong chain.
    """
    inside = [each for each in dict.fromkeys(values) if holds(values[0], each)]
    agreed = [one for one in inside if all(holds(one, other) or holds(other, one) for other in inside)]
    return max(agreed, key=lambda narrow: sum(holds(wide, narrow) for wide in agreed))


@lru_cache(maxsize=1 << 14)
def _entry(place: Place) -> gazetteer.Entry | None:
    namesakes = [
        each for each in gazetteer.look_up(gazetteer.key_of(place.name)) if each.areas[0] == place.country
    ]
    return min(
        namesakes,
        key=lambda each: abs(each.latitude - place.latitude) + abs(each.longitude - place.longitude),
        default=None,
    )
