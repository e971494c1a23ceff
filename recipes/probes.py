"""What each probe in `tests/probes.jsonl` expects, as a check that a model passes or fails."""

import json
from collections.abc import Callable
from pathlib import Path

from corevent import Document, Extractor, Mention

_LINES = (Path(__file__).parents[1] / "tests" / "probes.jsonl").read_text(encoding="utf-8").splitlines()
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


def _same_events(one: Document, other: Document) -> bool:
    one_events, other_events = (
        [(each.start, each.end, each.type, each.realis, each.chain) for each in document.mentions]
        for document in (one, other)
    )
    return bool(one_events) and one_events == other_events


def results(extractor: Extractor) -> dict[str, bool]:
    """Run every probe but `markup`, which is about display."""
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
