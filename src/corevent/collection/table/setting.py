"""When and where an event happened, from what its articles say."""

import calendar
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeVar

from corevent.collection.table.accounts import Account, Claim
from corevent.document import Place
from corevent.values import gazetteer

T = TypeVar("T", bound=Hashable)

LONG_AGO = re.compile(r"\b(?:week|month|year|decade|centur|spring|summer|autumn|winter|\d{4})", re.IGNORECASE)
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


def times(accounts: Iterable[Account]) -> list[Claim]:
    """List the times that have a value, each as a claim of its own."""
    return [claim for claim in _singly(accounts, "time") if period(claim.arguments[0].value)]


def places(accounts: Sequence[Account]) -> list[Claim]:
    """List the places that are in the gazetteer. A journey with no place of its own is at its destination."""
    for role in ("place", "destination"):
        if found := [claim for claim in _singly(accounts, role) if claim.arguments[0].place]:
            return found
    return []


def best_time(own: Sequence[Claim], related: Sequence[Claim]) -> Claim | None:
    return _best(own, related, _period_of, _spans)


def best_place(own: Sequence[Claim], related: Sequence[Claim] = ()) -> Claim | None:
    return _best(own, related, place_of, _encloses)


def _best(
    own: Sequence[Claim], related: Sequence[Claim], value: Callable[[Claim], T], holds: Callable[[T, T], bool]
) -> Claim | None:
    """Choose the value that the most sources agree with, and among those the latest source's.

    "Kenya" agrees with "Eldoret", and "March" with "March 5", so the most exact value wins. A related event's
    value counts only if it narrows one of the event's own, or if the event has none.
    """
    stated = set(map(value, own))
    narrowing = [each for each in related if not own or any(holds(wide, value(each)) for wide in stated)]
    claims = [*own, *narrowing]
    sources: dict[T, set[int]] = defaultdict(set)
    for claim in claims:
        sources[value(claim)].add(claim.account.article.source)
    support = {}
    for narrow in sources:
        wider = [each for each in sources if holds(each, narrow)]
        support[narrow] = len(set().union(*map(sources.__getitem__, wider))), len(wider)

    accounts = {claim.account for claim in own}

    def rank(claim: Claim) -> tuple[object, ...]:
        return (
            support[value(claim)],
            claim.account in accounts,
            claim.account.article.order,
            -claim.mention.start,
        )

    return max(claims, key=rank, default=None)


def _singly(accounts: Iterable[Account], role: str) -> list[Claim]:
    claims = (claim for account in accounts for claim in account.claims(role))
    return [claim._replace(arguments=(argument,)) for claim in claims for argument in claim.arguments]


def _period_of(claim: Claim) -> Period:
    found = period(claim.arguments[0].value)
    assert found
    return found


def place_of(claim: Claim) -> Place:
    found = claim.arguments[0].place
    assert found
    return found


def _spans(wide: Period, narrow: Period) -> bool:
    return wide.first <= narrow.first and narrow.last <= wide.last


def _encloses(wide: Place, narrow: Place) -> bool:
    if wide == narrow or wide.country != narrow.country:
        return wide == narrow
    outer, inner = _entry(wide), _entry(narrow)
    return outer is not None and (outer.level == gazetteer.COUNTRY or bool(inner and outer.contains(inner)))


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
