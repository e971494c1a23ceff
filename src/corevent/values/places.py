"""Which country, province or town a phrase means, among the namesakes in the gazetteer."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from corevent.document import Place
from corevent.values.gazetteer import (
    ABBREVIATION,
    ALIAS,
    AREA_WORDS,
    COUNTRY,
    DEMONYM,
    DISTRICT,
    PROVINCE,
    TOWN,
    WORD,
    Entry,
    capital_key,
    look_up,
)
from corevent.values.toponyms import Toponym, toponyms

# Scores are powers of ten of population: a namesake in a province that the article names beats one 300 times as large.
_SUPPORT = {COUNTRY: 1.5, PROVINCE: 2.0, DISTRICT: 1.0}
# An area holds many people, but a name that it shares with a town more often means the town.
_LEVEL_PRIOR = {COUNTRY: 0.5, PROVINCE: -0.5, DISTRICT: -1.2, TOWN: 0.0}
_ALIAS_PRIOR = -0.8
# A place of 100,000 people is known without an introduction.
_PROMINENT = 5.0
# One of 30,000 is taken at its name, unless the name is doubtful.
_KNOWN = 4.5
# A long document is read in passages, each with its neighbours: what a book names elsewhere says little.
_PASSAGE = 4000
_LONGEST = 300

_LOCATIVE = re.compile(r"\b(?:in|near|at|from|to|of|outside|around|across|between|and) $", re.IGNORECASE)
_SETTLEMENT = re.compile(
    r"\b(?:city|town|village|port|capital|suburb|resort|community)(?: of|,) $", re.IGNORECASE
)
_NOT_OF_TOWNS = re.compile(r"\b(?:the|an?|at) $", re.IGNORECASE)
_AREA_BEFORE = re.compile(rf"\b(?:{AREA_WORDS}) of $", re.IGNORECASE)
_AREA_AFTER = re.compile(rf" (?:{AREA_WORDS})\b", re.IGNORECASE)
_CAPITAL_AFTER = re.compile(r"(?:['’]s?)? capital\b", re.IGNORECASE)
# "A Syrian town" is in Syria, but "the Syrian embassy" is not.
_LAND = re.compile(
    rf"(?: \w+)? (?:{AREA_WORDS}|city|cities|town|village|port|capital|border|coast|island|waters|soil|airspace|resort"
    r"|countryside|mainland|desert|mountain|airport|prison|jail|court|parliament|hospital|school)s?\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Context:
    """What a passage says about where it is set."""

    votes: dict[str, dict[str, float]]  # for each name, how surely it lies in each area
    totals: dict[str, float]
    settled: dict[str, Entry]  # names that stand beside their area, as in "Paris, Texas"

    def support(self, key: str, area: str) -> float:
        """How much the other names speak for an area, from 0 up: 1 for one sure name, and less for each further one."""
        others = self.totals.get(area, 0) - self.votes.get(key, {}).get(area, 0)
        return others if others < 1 else 1 + math.log10(others)

    def score(self, key: str, entry: Entry) -> float:
        return _prior(entry) + sum(
            _SUPPORT[level] * self.support(key, area) for level, area in enumerate(entry.areas)
        )


class PlaceResolver:
    """Resolves the places of one document. It reads nothing until a span holds a name."""

    def __init__(self, text: str) -> None:
        # Names are found by their capitals. In a text that has none, or nothing else, only well-known ones are taken.
        self._caseless = text.islower() or text.isupper()
        self._text = re.sub(r"[a-z]+", lambda word: word[0].upper(), text) if text.islower() else text
        self._contexts: dict[int, _Context] = {}

    def resolve(self, start: int, end: int) -> Place | None:
        """Return the most exact place that `text[start:end]` names, or None if it settles none."""
        names = list(toponyms(self._text, start, end)) if end - start <= _LONGEST else []
        best: Entry | None = None
        for name in names:
            entry = self._entry(name, start, end)
            if entry and (best is None or best.contains(entry)):
                best = entry
        return best and Place(best.name, best.areas[0], best.latitude, best.longitude)

    def _entry(self, name: Toponym, start: int, end: int) -> Entry | None:
        text = self._text
        before, after = text[max(0, name.start - 30) : name.start], text[name.end : end]
        entries = name.entries
        if entries[0].usage == DEMONYM and not (_LAND.match(after) or (name.start, name.end) == (start, end)):
            return None
        if _AREA_BEFORE.search(before) or _AREA_AFTER.match(after):
            entries = tuple(entry for entry in entries if entry.level != TOWN) or entries
        elif _SETTLEMENT.search(before):
            # "The city of Washington" is a town, but "the capital of Peru" is not Peru, Indiana.
            towns = tuple(
                town for town in entries if town.level == TOWN and town.size > entries[0].size - 1.5
            )
            entries = towns or entries
        name = name._replace(entries=entries)

        following = next(toponyms(text, name.end, name.end + 40), None)
        if following and _beside(text, name, following):
            if inside := _inside(name, following):
                return inside[0]
            # The gazetteer lacks this town, and has only its namesakes elsewhere.
            if entries[0].size < _PROMINENT and following.entries[0].level <= PROVINCE:
                return None
        entry = self._choose(name, before, after)
        if (
            entry
            and entry.level == COUNTRY
            and (_CAPITAL_AFTER.match(after) or before.endswith("capital of "))
        ):
            # "The Iraqi capital" is Baghdad, but "Pakistan's capital of Punjab" is not Islamabad.
            return next(iter(look_up(capital_key(entry.areas[0]))), entry)
        return entry

    def _choose(self, name: Toponym, before: str, after: str) -> Entry | None:
        entries = name.entries
        if entries[0].level == COUNTRY and all(entry.size < entries[0].size - 3 for entry in entries[1:]):
            return entries[0]
        context = self._context(name.start)
        if context.settled.get(name.key) in entries:
            return context.settled[name.key]
        entry = max(entries, key=lambda entry: context.score(name.key, entry))
        # An area that is named after a town which makes up much of it, as Aleppo's is, more often means the town.
        towns = (
            town for town in entries if town.level == TOWN and town.usage != ALIAS and entry.contains(town)
        )
        if entry.level != COUNTRY:
            entry = next((town for town in towns if town.size > entry.size - 1), entry)
        return entry if self._is_credible(entry, name, before, after) else None

    def _is_credible(self, entry: Entry, name: Toponym, before: str, after: str) -> bool:
        """Nearly any name is some village's, so the smaller the place, the more must speak for it."""
        context = self._context(name.start)
        country, *nearer = (context.support(name.key, area) for area in entry.areas)
        if entry.usage == WORD and self._caseless:
            return False
        if entry.level == COUNTRY or _SETTLEMENT.search(before) or max(nearer, default=0) >= 0.5:
            return True
        size = entry.size + (_ALIAS_PRIOR if entry.usage == ALIAS else 0)
        # "George Washington University" is not in George, nor "Clinton's home" in Clinton.
        if name.partial or after.startswith(("'s", "’s")):
            return size >= _PROMINENT + (0 if country >= 0.5 else 0.7)
        if entry.usage == WORD or self._caseless:
            return size >= _PROMINENT
        if size >= _KNOWN:
            return True
        # Towns take no article and seldom "at": "the Ritz" and "at Harvard" are other things.
        if _NOT_OF_TOWNS.search(before) and not after and not name.key.endswith(" county"):
            return False
        # A small town in a country that the article never touches is a namesake of one that the gazetteer lacks.
        countries = (area for area in context.totals if "." not in area)
        return country >= 0.3 or not any(context.support(name.key, area) >= 0.9 for area in countries)

    def _context(self, offset: int) -> _Context:
        passage = offset // _PASSAGE
        if passage not in self._contexts:
            start = max(0, passage - 1) * _PASSAGE
            self._contexts[passage] = _read(self._text, start, (passage + 2) * _PASSAGE)
        return self._contexts[passage]


def _prior(entry: Entry) -> float:
    return entry.size + _LEVEL_PRIOR[entry.level] + (_ALIAS_PRIOR if entry.usage == ALIAS else 0)


def _beside(text: str, name: Toponym, following: Toponym) -> bool:
    return text[name.end : following.start].lower() in (", ", " in ", ",\n", "., ")


def _inside(name: Toponym, area: Toponym) -> tuple[Entry, Entry] | None:
    """Read "Paris, Texas": the likeliest place of the first name that lies in one of the second, and that one."""
    outers = [outer for outer in area.entries if outer.level != TOWN and outer.usage != DEMONYM]
    pairs = [(inner, outer) for outer in outers for inner in name.entries if outer.contains(inner)]
    # "Georgia, Alabama and Texas" is a list, even if Alabama has a village called Georgia.
    if pairs and name.entries[0].level <= min(pairs[0][1].level, PROVINCE) and name.entries[0].size >= 6:
        pairs = [pair for pair in pairs if pair[0].size >= _PROMINENT or pair[1].usage == ABBREVIATION]
    return max(pairs, key=lambda pair: _prior(pair[0]), default=None)


def _read(text: str, start: int, end: int) -> _Context:
    """Let each name vote for its areas by population, and then again in the light of the others' votes."""
    names = list(toponyms(text, start, end))
    settled: dict[str, Entry] = {}
    for name, following in pairwise(names):
        if _beside(text, name, following) and (inside := _inside(name, following)):
            settled.setdefault(name.key, inside[0])
            settled.setdefault(following.key, inside[1])
    voters = {key: [entry] for key, entry in settled.items()}
    for name in names:
        if name.key not in voters:
            # Most surnames are some small town too, so a small town votes only where the words say that it is a place.
            placed = _LOCATIVE.search(text[max(0, name.start - 9) : name.start]) or name.key.endswith(
                " county"
            )
            doubtful = (WORD,) if "." in text[name.start : name.end] else (WORD, ABBREVIATION)
            entries = [entry for entry in name.entries if entry.usage not in doubtful]
            if entries and (placed or entries[0].level == COUNTRY or max(map(_prior, entries)) >= _PROMINENT):
                voters[name.key] = entries
    context = _Context({}, {}, settled)
    for _ in range(2):
        votes = {key: _votes(context, key, entries) for key, entries in voters.items()}
        totals: dict[str, float] = defaultdict(float)
        for vote in votes.values():
            for area, share in vote.items():
                totals[area] += share
        context = _Context(votes, totals, settled)
    return context


def _votes(context: _Context, key: str, entries: list[Entry]) -> dict[str, float]:
    weights = [10 ** context.score(key, entry) for entry in entries]
    # Some weight is kept for the chance that the name means none of these.
    total = sum(weights) + (0 if key in context.settled else 10**3.5)
    votes: dict[str, float] = defaultdict(float)
    for entry, weight in zip(entries, weights, strict=True):
        for area in entry.areas:
            votes[area] += weight / total
    return votes
