"""The participants, places and times of events."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from math import isfinite
from typing import Any

from corevent.document import checks
from corevent.errors import CoreventError

_PRO_FORMS = re.compile(
    r"(?:(?:all|both|each|some|many|most|one) of )?"
    r"(?:i|me|my|you|your|he|him|his|she|her|it|its|we|us|our|they|them|their|\w+sel(?:f|ves)"
    r"|this|that|these|those|who|whom|whose|which|what|here|there|where|then|when)"
)
_NAME = re.compile(r"[\s-](?!I\b)[A-ZÀ-Þ]|[A-Z]\.?[A-Z]")


@dataclass(frozen=True, slots=True)
class Place:
    """A country, province, district or town. `country` is ISO 3166 alpha-2.

    An area's coordinates are those of a town near its middle.
    """

    name: str
    country: str
    latitude: float
    longitude: float

    def __post_init__(self) -> None:
        checks.label(self.name, "a place's name")
        if not (isinstance(self.country, str) and re.fullmatch("[A-Z]{2}", self.country)):
            raise CoreventError(f"a place's country must be a code such as ML, not {self.country!r}")
        for name, most in (("latitude", 90), ("longitude", 180)):
            if not (type(degrees := getattr(self, name)) is float and -most <= degrees <= most):
                checks.assign(self, **{name: checks.number(degrees, f"a place's {name}", (-most, most))})


@dataclass(frozen=True, slots=True)
class Argument:
    """A participant, place or time of a mention. A `Document` fills in `text`.

    `value` (ISO 8601), `place` and `count` are None unless the text settles them.
    """

    role: str
    start: int
    end: int
    _: KW_ONLY
    text: str = ""
    score: float | None = None
    value: str | None = None
    place: Place | None = None
    count: int | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        # The extractor makes more arguments than mentions, so the usual types are let through at once.
        if type(self.start) is not int or type(self.end) is not int or not 0 <= self.start < self.end:
            start, end = checks.span((self.start, self.end), "an argument")
            checks.assign(self, start=start, end=end)
        if type(self.role) is not str or not self.role.strip():
            checks.label(self.role, "an argument's role")
        if self.score is not None and not (type(self.score) is float and isfinite(self.score)):
            checks.assign(self, score=checks.number(self.score, "an argument's score"))
        if self.value is not None and not (isinstance(self.value, str) and self.value.strip()):
            raise CoreventError(f"an argument's value must be a string such as '2024-03', not {self.value!r}")
        if self.place is not None and not isinstance(self.place, Place):
            raise CoreventError(f"an argument's place must be a corevent.Place, not {self.place!r}")
        if self.count is not None and (type(self.count) is not int or self.count < 0):
            checks.assign(self, count=checks.natural(self.count, "an argument's count"))


def placed(text: str, arguments: tuple[Argument, ...]) -> tuple[Argument, ...]:
    """Check arguments against their text, and give each its own. Return the same tuple if all had it."""
    for argument in arguments:
        if argument.end > len(text) or argument.text != text[argument.start : argument.end]:
            return tuple(_with_text(text, each) for each in arguments)
    return arguments


def best_of_each_role(mentions: Iterable[Iterable[Argument]]) -> tuple[Argument, ...]:
    """Choose for each role the mention that tells most, and take all that it has in that role.

    So the members of a list stay together, and two mentions' words for one person are not counted twice.
    """
    fillers: dict[str, dict[int, list[Argument]]] = {}
    for number, arguments in enumerate(mentions):
        for argument in arguments:
            fillers.setdefault(argument.role.casefold(), {}).setdefault(number, []).append(argument)
    return tuple(argument for role in fillers.values() for argument in max(role.values(), key=_rank))


def is_pronoun(text: str) -> bool:
    """Say whether a phrase only points at something, as "they" and "there" do."""
    return text != "US" and text != "WHO" and bool(_PRO_FORMS.fullmatch(text.lower()))


def _rank(members: list[Argument]) -> tuple[Any, ...]:
    return max(map(_informativeness, members)), len(members), max(each.score or 0 for each in members)


def _informativeness(argument: Argument) -> tuple[bool, int, bool, bool]:
    text = argument.text
    # A day is spelt longer than its week, and a week than its month.
    resolved = len(argument.value or "") + (argument.place is not None) + (argument.count is not None)
    # A first capital alone may only open the sentence, so it counts for less.
    capital = text[:1].isupper() and not re.match(r"(?:The|An?) ", text)
    return not is_pronoun(text), resolved, bool(_NAME.search(text)), capital


def _with_text(text: str, argument: Argument) -> Argument:
    checks.inside(text, argument.start, argument.end, "the argument")
    found = text[argument.start : argument.end]
    if argument.text and argument.text != found:
        raise checks.misquoted("an argument", argument.text, argument.start, argument.end, found)
    return argument if argument.text else replace(argument, text=found)
