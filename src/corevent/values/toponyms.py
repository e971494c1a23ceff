"""Finding the names in a stretch of text that the gazetteer knows."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from corevent.values.gazetteer import ABBREVIATION, AREA_WORDS, COUNTRY, TOWN, Entry, key_of, look_up

# A full stop belongs to a word in "U.S." and "St. Louis", and otherwise ends the name.
_WORD = (
    r"(?:(?:[A-Z]\.){2,}[A-Z]?|(?:St|Ste|Mt|Ft|ST|MT|FT)\.|"
    r"(?:[ae]l-|d['’])?[A-ZÀ-ÖØ-ÞĀ-ſ]\w*(?:(?:-|['’](?![sS]\b|$))\w+)*)"
)
_LINK = r"(?:of|and|the|upon|on|de|del|da|do|dos|es|el|al|la|le|sur|am|au|ez|&)"
_SPACE = r"(?:[^\S\n]|[^\S\n]?\n)"
_RUN = re.compile(rf"(?<![\w@#/]){_WORD}(?:(?:['’]s)?{_SPACE}(?:{_LINK}{_SPACE}){{0,2}}{_WORD}){{0,7}}")
# Where a run of capitalised words that is no name may be several. Headlines capitalise these too.
_BREAK = re.compile(
    r"['’]s\b|\n|(?<![\w-])(?:of|and|the|a|an|on|in|at|near|from|to|outside|across"
    r"|off|for|by)(?![\w-])|&",
    re.IGNORECASE,
)
_PART = re.compile(
    r"(?:(?:(?:north|south) ?)?(?:east|west)(?:ern)?|(?:north|south)(?:ern)?|central|downtown|greater|metro|upper|lower"
    r"|inner|outer|old|mainland|upstate|rural) "
)
_KIND = re.compile(rf"(?:^(?:county|co) (?P<after>.+)|(?P<before>.+) (?:{AREA_WORDS}|co))$")
# Things that are named after the town they are in. Streets are not: they are named after towns they lead to.
_SITE = re.compile(
    r" (?:city|town|township|village|area|airport|hospital|university|college|school|station|port|harbou?r"
    r"|cent(?:er|re)|hall|gallery|museum|zoo|stadium|arena|court|courthouse|jail|prison|cathedral|base|exchange|mall"
    r"|library|islands?|valley|bay|peninsula|coast|beach)$"
)
# These span countries, or are no places, whatever village has their name.
_NO_PLACE = re.compile(
    r"(?:(?:north|south|latin|central) )america|africa|asia|europe|americas|oceania|arctic|pacific|atlantic|caribbean"
    r"|mediterranean|sahara|sahel|sinai|amazon|andes|alps|middle east|earth|mars|moon|gulf"
    r"|(?:north|south) ?(?:east|west)?|east|west"
    r"|(?:north|south|east|west)ern|midwest|central"
    r"|(?:gulf|sea|bay|straits?) of .*|islamic state|white house|pentagon|kremlin|capitol|congress"
    r"|january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)


class Toponym(NamedTuple):
    start: int
    end: int
    key: str
    entries: tuple[Entry, ...]
    # Whether the name is only a part of a longer one, as in "Vancouver Art Gallery".
    partial: bool


def toponyms(text: str, start: int, end: int) -> Iterator[Toponym]:
    """Yield the known names between two offsets. A name is a whole run of capitals, so "Paris Hilton" is none."""
    for run in _RUN.finditer(text, start, end):
        for first, last, key, entries, partial in _names(run[0]):
            first, last = first + run.start(), last + run.start()
            # "Miss." and "IN" are states only after a town.
            if not (
                text.endswith(", ", 0, first)
                or "." in text[first:last]
                or (len(key) > 2 and run[0].isupper())
            ):
                entries = tuple(entry for entry in entries if entry.usage != ABBREVIATION)
            if entries:
                yield Toponym(first, last, key, entries, partial)


@lru_cache(maxsize=1 << 14)
def _names(run: str) -> tuple[Toponym, ...]:
    """Read a run as one name, or else as the longest names that lie between its breaks."""
    breaks = [match.span() for match in _BREAK.finditer(run)]
    starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(run)]
    names, piece = [], 0
    while piece < len(starts):
        for last in reversed(range(piece, len(ends))):
            words = run[starts[piece] : ends[last]]
            key = key_of(words)
            if _NO_PLACE.fullmatch(key):
                piece = last
                break
            found = _known(key) if last == piece else (key, look_up(key), False)
            # "Us" is a village, and "US" a country.
            if found[1] and (len(key) > 2 or words.isupper() or found[1][0].level != COUNTRY):
                first = starts[piece] + len(words) - len(words.lstrip())
                names.append(Toponym(first, first + len(words.strip()), *found))
                piece = last
                break
        piece += 1
    return tuple(names)


def _known(key: str) -> tuple[str, tuple[Entry, ...], bool]:
    if not key or _NO_PLACE.fullmatch(key):
        return key, (), False
    if entries := look_up(key):
        return key, entries, False
    if kind := _KIND.match(key):
        name = kind["before"] or kind["after"]
        entries = look_up(f"{name} county") if key.endswith(" co") else ()
        areas = entries or tuple(entry for entry in look_up(name) if COUNTRY < entry.level < TOWN)
        if areas and not _NO_PLACE.fullmatch(name):
            return key, areas, False
        return name, _known(name)[1], True
    if part := _PART.match(key):
        return _known(key[part.end() :])
    if _SITE.search(key):
        words = key.split()
        for length in reversed(range(1, len(words))):
            name = " ".join(words[:length])
            if not _NO_PLACE.fullmatch(name) and (entries := look_up(name)):
                return name, entries, True
    return key, (), False
