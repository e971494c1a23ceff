"""A document's date, from any usual spelling."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache
from typing import Any

from corevent.document.extra import claim
from corevent.errors import CoreventError

_FIX = "Write it as year-month-day, such as 2024-03-07."
_ISO = re.compile(r"(\d{4})([-/.]?)(\d\d)\2(\d\d)(?:[T_ ]\d.*|\d{4}|\d{6}|Z|[+-]\d\d:\d\d)?")
# Sites write the hour and its zone in more ways than any parser knows, and the day needs neither.
_CLOCK = re.compile(
    r"T?(?<!\d)\d\d?(?::\d\d?){1,2}(?:[.,]\d+(?![\d/-]))?(?: ?[ap]\.?m\b\.?)?(?: ?[+-]\d\d:?(?:\d\d)?)?"
    r"|\b\d\d?(?:\.\d\d)? ?[ap]\.?m\b\.?|(?<=\d{4} )\d\d?\.\d\d\b|\b(?:GMT|UTC) ?[+-][\d:]+",
    re.IGNORECASE,
)
_LONGEST = 200


class AmbiguousDateError(CoreventError):
    """A date that could be day-first or month-first."""


def own_date(extra: dict[str, Any]) -> str | None:
    """Read the `date` among a document's fields, in any letter case. One that is no date is only the user's."""
    if (day := claim(extra, "date", document_date)) is None:
        for key, raw in extra.items():
            if key != "date" and str(key).strip().lower() == "date":
                with suppress(CoreventError):
                    return document_date(raw)
    return day


def document_date(raw: object) -> str:
    """Return the day of a string, a `date`, a `datetime` or a Unix time as YYYY-MM-DD, in the zone it was written in.

    python-dateutil reads what is not ISO 8601. It is imported only then, in about 30 ms; dateparser takes about 300 ms
    to its first answer.
    """
    if isinstance(raw, list | dict):
        raise CoreventError(f"a date cannot be a {type(raw).__name__}. {_FIX}")
    if isinstance(raw, float) and raw.is_integer():  # A table's column of integers with gaps in it.
        raw = int(raw)
    # A date is read by its spelling too, which tells pandas' NaT from a day.
    written = " ".join(str(raw).split())
    try:
        if re.fullmatch(r"1\d{9}(?:\d{3}|\.\d+)?", written):
            return datetime.fromtimestamp(int(written[:10]), UTC).date().isoformat()
        if iso := _ISO.fullmatch(written):
            return date(int(iso[1]), int(iso[3]), int(iso[4])).isoformat()
        days = _readings(written) if len(written) <= _LONGEST else []
    except (ValueError, ArithmeticError):
        days = []
    if not days:
        raise CoreventError(
            f"the date {written[:_LONGEST]!r} does not name a year, a month and a day. {_FIX}"
        )
    if len(days) > 1:
        raise AmbiguousDateError(f"the date {written!r} could be {' or '.join(days)}. {_FIX}")
    return days[0]


def _readings(written: str) -> list[str]:
    """List the days that a spelling can mean. None of them has a part filled in."""
    written = _CLOCK.sub(" ", written)
    numbers = re.findall(r"\d+", written)
    if len(numbers) not in (2, 3):
        return []
    orders = [(False, False)]
    if len(numbers) == 3 and len(numbers[0]) <= 2:
        orders.append((True, False))
        if len(numbers[2]) == 2 and "-" in written:
            orders.append((False, True))
    days = {
        # A part that the spelling lacks would come from the default, so two defaults show it up.
        tuple(
            _parser().parse(written, default, ignoretz=True, fuzzy=True, dayfirst=day, yearfirst=year).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        for day, year in orders
    }
    return sorted(one.isoformat() for one, other in days if one == other)


@cache
def _parser() -> Any:
    from dateutil import parser

    class FixedCentury(parser.parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            """Read 69 to 99 as the 1900s, as POSIX does. dateutil's own choice depends on today's date."""
            return year if century_specified or year >= 100 else year + (1900 if year >= 69 else 2000)

    return parser.parser(FixedCentury())
