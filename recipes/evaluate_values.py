"""Score the places on TR-News and the dates on MEANTIME.

    python -m recipes.evaluate_values [--gold-spans] [--split dev] [--errors] [-m MODEL]

A place is right when its country is the gold's and, for a town, it lies within 161 km. A date is right when its value
is the gold's year, month or day. No value is wrong. Only arguments that hold a gold name or overlap a gold time count,
so the number reached matters too. `--gold-spans` scores the look-ups alone, on the corpora's own spans.
"""

import argparse
import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import corevent
from corevent.values.places import PlaceResolver
from corevent.values.times import time_value
from recipes.data import SHARED

Record = dict[str, Any]
Found = dict[tuple[int, int], Any]
PLACE_ROLES = {"Place", "Origin", "Destination"}
NEAR_KM = 161


class Outcome(NamedTuple):
    text: str
    found: Any
    gold: Any
    right: bool


def records(corpus: str, split: str) -> list[Record]:
    with (SHARED / "corpora" / corpus / f"{split}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def kilometres(place: Any, gold: Record) -> float:
    """The haversine distance."""
    one, other = math.radians(place.latitude), math.radians(gold["latitude"])
    across = math.radians(place.longitude - gold["longitude"])
    chord = math.sin((one - other) / 2) ** 2 + math.cos(one) * math.cos(other) * math.sin(across / 2) ** 2
    return 2 * 6371 * math.asin(math.sqrt(chord))


def judge_places(record: Record, found: Found) -> Iterator[Outcome]:
    """Where a span holds several names, its towns decide: "Paris, Texas" is not right by being in the US."""
    for (start, end), place in found.items():
        held = [gold for gold in record["places"] if start <= gold["start"] and gold["end"] <= end]
        if held := [gold for gold in held if gold["town"]] or held:
            right = place is not None and any(
                place.country == gold["country"] and (not gold["town"] or kilometres(place, gold) <= NEAR_KM)
                for gold in held
            )
            shown = [(gold["country"], gold["latitude"], gold["longitude"]) for gold in held]
            yield Outcome(record["text"][start:end], place, shown, right)


def is_date(time: Record) -> bool:
    return bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", time.get("value") or ""))


def judge_dates(record: Record, found: Found) -> Iterator[Outcome]:
    for (start, end), value in found.items():
        golds = [t["value"] for t in record["times"] if is_date(t) and t["start"] < end and start < t["end"]]
        if golds:
            yield Outcome(record["text"][start:end], value, golds, value in golds)


def gold_places(record: Record) -> Found:
    resolver = PlaceResolver(record["text"])
    return {
        (gold["start"], gold["end"]): resolver.resolve(gold["start"], gold["end"])
        for gold in record["places"]
    }


def gold_dates(record: Record) -> Found:
    found: Found = {}
    for mention in record["mentions"]:
        for argument in mention.get("arguments", []):
            if argument["role"] == "TLINK":
                span, trigger = (argument["start"], argument["end"]), (mention["start"], mention["end"])
                found.setdefault(span, time_value(record["text"], span, trigger, record["date"]))
    return found


def extracted(documents: Iterator[Any], roles: set[str], field: str) -> Iterator[Found]:
    """Take each document's distinct arguments. The first mention to have a span gives its value."""
    for document in documents:
        found: Found = {}
        for argument in (argument for mention in document.mentions for argument in mention.arguments or ()):
            if argument.role in roles:
                found.setdefault((argument.start, argument.end), getattr(argument, field))
        yield found


def show(title: str, outcomes: list[Outcome], errors: bool) -> None:
    right, unresolved = sum(o.right for o in outcomes), sum(o.found is None for o in outcomes)
    share = f"{100 * right / len(outcomes):.1f}%" if outcomes else "none"
    print(f"{title}: {share} right, {right} of {len(outcomes)} reached; {unresolved} unresolved")
    for outcome in outcomes:
        if errors and not outcome.right:
            print(f"  {outcome.text!r}: {outcome.found}, not {outcome.gold}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--gold-spans", action="store_true")
    parser.add_argument("--split", default="dev", choices=["train", "dev", "test"], help="MEANTIME's")
    parser.add_argument("--errors", action="store_true", help="list what is wrong")
    parser.add_argument("-m", "--model")
    options = parser.parse_args()
    news, dated = records("trnews", "dev"), records("meantime/arguments", options.split)
    if options.gold_spans:
        places, dates = map(gold_places, news), map(gold_dates, dated)
    else:
        extractor = corevent.load(options.model)
        places = extracted(extractor.pipe(record["text"] for record in news), PLACE_ROLES, "place")
        documents = corevent.read(SHARED / "corpora" / "meantime" / "arguments" / f"{options.split}.jsonl")
        dates = extracted(extractor.pipe(documents, keep_mentions=True), {"Time"}, "value")
    for title, judge, corpus, found in [
        ("Places, TR-News dev", judge_places, news, places),
        (f"Dates, MEANTIME {options.split}", judge_dates, dated, dates),
    ]:
        show(title, [o for pair in zip(corpus, found, strict=True) for o in judge(*pair)], options.errors)


if __name__ == "__main__":
    main()
