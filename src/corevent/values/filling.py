"""Giving arguments their values, by their roles."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from corevent.document import Argument, Document, Mention
from corevent.values.dates import own_date

if TYPE_CHECKING:
    from corevent.values.places import PlaceResolver

# The embedded model's roles, and their names in ACE, FrameNet and PropBank.
_TIME = re.compile(r"time(?:[-_ ].*)?|date|when|argm?-tmp", re.IGNORECASE)
_PLACE = re.compile(r"place|origin|destination|location|where|argm?-loc", re.IGNORECASE)
_MOST_KNOWN = 4096


def with_values(document: Document, *, kept: Container[int] = ()) -> Document:
    """Give each time its `value`, each place its `place`, and any other argument its `count`.

    `kept` holds the `id` of each tuple of arguments that is the user's own, and stays as it is.
    """
    resolver, mentions = _Resolver(document), list(document.mentions)
    for index, mention in enumerate(mentions):
        if mention.arguments and id(mention.arguments) not in kept:
            arguments = tuple(resolver.filled(argument, mention) for argument in mention.arguments)
            if arguments != mention.arguments:
                mentions[index] = replace(mention, arguments=arguments)
    return replace(document, mentions=tuple(mentions))


class _Resolver:
    """Looks up one document's values. Each kind is imported when first needed, to keep a cold start short."""

    def __init__(self, document: Document) -> None:
        self._document = document
        # A place or a participant is often shared by several mentions.
        self._known: dict[tuple[str, int, int], Any] = {}

    def filled(self, argument: Argument, mention: Mention) -> Argument:
        name = _field(argument.role)
        if getattr(argument, name) is not None:
            return argument
        if name == "value":
            found = self._time(argument, mention)
        elif (key := (name, argument.start, argument.end)) in self._known:
            found = self._known[key]
        else:
            if len(self._known) >= _MOST_KNOWN:
                self._known.clear()
            found = self._known[key] = self._places.resolve(*key[1:]) if name == "place" else _count(argument)
        return argument if found is None else replace(argument, **{name: found})

    def _time(self, argument: Argument, mention: Mention) -> Any:
        from corevent.values.times import time_value

        spans = (argument.start, argument.end), (mention.start, mention.end)
        return time_value(self._document.text, *spans, self._date)

    @cached_property
    def _date(self) -> str | None:
        return self._document.date or own_date(dict(self._document.extra))

    @cached_property
    def _places(self) -> "PlaceResolver":
        from corevent.values.places import PlaceResolver

        return PlaceResolver(self._document.text)


def _count(argument: Argument) -> int | None:
    from corevent.values.counts import count

    return count(argument.text)


@lru_cache(maxsize=1024)
def _field(role: str) -> str:
    return "value" if _TIME.fullmatch(role) else "place" if _PLACE.fullmatch(role) else "count"
