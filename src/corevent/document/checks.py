"""Checks of the values that a document is built from. Each error says what was expected."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from math import isfinite
from numbers import Integral, Real
from typing import Any, TypeVar

from corevent.errors import CoreventError

Span = tuple[int, int]
T = TypeVar("T")


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def span(pair: Any, what: str) -> Span:
    if not (isinstance(pair, Sequence) and len(pair) == 2 and all(map(is_whole, pair))):
        raise CoreventError(f"{what} needs a start and an end that are whole numbers, not {pair!r}")
    if not 0 <= pair[0] < pair[1]:
        raise CoreventError(f"{what} needs 0 <= start < end, but runs from {pair[0]} to {pair[1]}")
    return int(pair[0]), int(pair[1])


def spans(pairs: Any, what: str) -> list[Span]:
    return [span(pair, what) for pair in (pairs if isinstance(pairs, Iterable) else [pairs])]


def inside(text: str, start: int, end: int, what: str) -> None:
    if end > len(text):
        raise CoreventError(f"{what} {start}-{end} runs past the text, which has {len(text)} characters")


def misquoted(what: str, said: str, start: int, end: int, found: str) -> CoreventError:
    return CoreventError(
        f"{what} says {said!r}, but characters {start}-{end} are {found!r}. "
        "Offsets count code points from 0, and the end is exclusive."
    )


def label(value: Any, what: str) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise CoreventError(f"{what} must be a label, not {value!r}")
    return value


def natural(value: Any, what: str) -> int:
    if not is_whole(value) or value < 0:
        raise CoreventError(f"{what} must be a whole number, 0 or more, not {value!r}")
    return int(value)


def number(value: Any, what: str, within: tuple[float, float] | None = None) -> float:
    try:
        finite = not isinstance(value, bool) and isinstance(value, Real) and isfinite(value)
    except OverflowError:
        finite = False
    if not finite or (within and not within[0] <= value <= within[1]):
        bounds = f" from {within[0]} to {within[1]}" if within else ""
        raise CoreventError(f"{what} must be a number{bounds}, not {value!r}")
    return float(value)


def day(value: Any) -> str:
    """Spell a `date`, or check a string, as YYYY-MM-DD."""
    written = value.date() if isinstance(value, datetime) else value
    try:
        if date.fromisoformat(str(written)).isoformat() == str(written):
            return str(written)
    except ValueError:
        pass
    raise CoreventError(
        f"a document's date must be year-month-day, such as 2024-03-07, not {value!r}. "
        "The extractor's date= takes other spellings."
    )


def all_of(kind: type[T], given: Any, what: str) -> tuple[T, ...]:
    items = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for item in items:
        if not isinstance(item, kind):
            raise CoreventError(f"{what} must be corevent.{kind.__name__} objects, not {item!r}")
    return items


def assign(frozen: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(frozen, name, value)
