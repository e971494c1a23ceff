"""What each probe in `tests/probes*.jsonl` expects, as a check that a model passes or fails."""

import json
from collections.abc import Callable
from pathlib import Path

from corevent import Argument, Document, Extractor, Mention

_FILES = sorted((Path(__file__).parents[1] / "tests").glob("probes*.jsonl"))
_LINES = [line for path in _FILES for line in path.read_bytes().splitlines()]
TEXTS: dict[str, str] = {probe["id"]: probe["text"] for probe in map(json.loads, _LINES)}


def _at(document: Document, word: str) -> list[Mention]:
    return [mention for mention in document.mentions if mention.text == word]


def _found(document: Document, *words: str) -> bool:
    return all(len(_at(document, word)) >= words.count(word) for word in words)


def _chains(document: Document, *words: str) -> int:
    """Count the chains of these words' mentions; 0 if a word is no mention."""
    return _found(document, *words) * len({each.chain for word in words for each in _at(document, word)})


def _realis(document: Document, word: str) -> list[str | None]:
    return [mention.realis for mention in _at(document, word)]


def _arguments(document: Document, word: str, role: str) -> list[Argument]:
    return [each for mention in _at(document, word) for each in mention.arguments or () if each.role == role]


def _says(document: Document, word: str, role: str, words: str) -> bool:
    return any(words in each.text for each in _arguments(document, word, role))


def _times(document: Document, word: str) -> list[str | None]:
    return [each.value for each in _arguments(document, word, "Time")]


def _countries(document: Document, word: str) -> set[str]:
    return {
        each.place.country
        for mention in _at(document, word)
        for each in mention.arguments or ()
        if each.place
    }


def _same_events(one: Document, other: Document) -> bool:
    one_events, other_events = (
        [(each.start, each.end, each.type, each.realis, each.chain) for each in document.mentions]
        for document in (one, other)
    )
    return bool(one_events) and one_events == other_events


def results(extractor: Extractor) -> dict[str, bool]:
    """Run every probe of `probes.jsonl` but `markup`, which is about display."""
    straight = str.maketrans("“”’", '""\'')
    checks: dict[str, Callable[[Document], bool]] = {
        "repeated-word": lambda d: _found(d, "fired", "fired"),
        "emoji": lambda d: _found(d, "resigned"),
        "combining-marks": lambda d: _found(d, "exploded"),
        "line-ends": lambda d: _found(d, "Looting", "burning"),
        "hard-wrapped": lambda d: _same_events(d, extractor(d.text.replace("\n", " "))),
        "curly-quotes": lambda d: (
            _same_events(d, extractor(d.text.translate(straight)))
            and _realis(d, "abandon") in (["Other"], ["Generic"])
        ),
        "shouting": lambda d: _found(d, "ATTACKED"),
        "no-stop": lambda d: _found(d, "floods", "orders", "evacuation"),
        "plain-link": lambda d: _chains(d, "attacked", "attack") == 1 and _chains(d, "attack", "killed") == 2,
        "two-events-one-word": lambda d: _chains(d, "fire", "fire") == 2,
        "synonym-link": lambda d: _chains(d, "exploded", "blast") == 1,
        "future": lambda d: _realis(d, "dismiss") == ["Other"],
        "negated": lambda d: _realis(d, "attack") == ["Other"],
        "generic": lambda d: _realis(d, "kill") == ["Generic"],
        "no-event": lambda d: not d.mentions,
        "empty": lambda d: not d.mentions,
        "blank": lambda d: not d.mentions,
        "model-tokens": lambda d: _found(d, "burst"),
        "other-script": lambda d: _found(d, "destroyed"),
        "paper-nominal": lambda d: _chains(d, "buy", "combination") == 1,
        "paper-pronoun": lambda d: _chains(d, "attack", "it") == 1,
        "entity-pronoun": lambda d: not _at(d, "it"),
    }
    return {name: check(extractor(TEXTS[name])) for name, check in checks.items()}


def layer_results(extractor: Extractor) -> dict[str, bool]:
    """Run the probes of `probes-layers.jsonl`, but those of untidy text, which `tests/test_normalise.py` holds."""
    checks: dict[str, Callable[[Document], bool]] = {
        "denied": lambda d: _realis(d, "shelled") == ["Other"],
        "denied-noun": lambda d: _realis(d, "airstrike") + _realis(d, "bombing") == ["Other"] * 2,
        "prevented": lambda d: _realis(d, "bombing") == ["Other"],
        "form": lambda d: _realis(d, "Arrest") in ([], ["Other"]),
        "two-places": lambda d: _chains(d, "attacked", "attacked") == 2,
        "separate": lambda d: _chains(d, "attacked", "attack") == _chains(d, "killing", "killed") == 2,
        "earlier": lambda d: _chains(d, "quake", "quake") == _chains(d, "killing", "killed") == 2,
        "verdict": lambda d: any(
            _chains(d, word, "verdict", "convicted") == 1 for word in ("found", "guilty")
        ),
        "sense": lambda d: (
            [m.type for m in _at(d, "quake")] == ["Disaster"] and all(m.type != "Attack" for m in d.mentions)
        ),
        "in-context": lambda d: _found(d, "laid off", "lawsuit", "resigned", "appointed"),
        "noun-roles": lambda d: (
            _says(d, "attack", "Agent", "rebels")
            and _says(d, "attack", "Patient", "port")
            and _times(d, "attack") == ["2024-03-01"]
        ),
        "passive": lambda d: (
            _says(d, "rescued", "Agent", "army")
            and [each.count for each in _arguments(d, "rescued", "Patient")] == [24]
            and (_countries(d, "rescued"), _times(d, "rescued")) == ({"CL"}, ["2024-02-29"])
        ),
        "namesake": lambda d: any(
            (_countries(d, word), _times(d, word)) == ({"US"}, [None]) for word in ("tornado", "hit")
        ),
        "coming": lambda d: _times(d, "elect") == ["2024-03-10"],
    }
    options = {"sense": {"types": "news"}, "in-context": {"types": "ere"}, "passive": {"date": "2024-03-01"}}
    options |= {name: {"date": "2024-03-06"} for name in ("noun-roles", "coming")}
    return {name: check(extractor(TEXTS[name], **options.get(name, {}))) for name, check in checks.items()}
