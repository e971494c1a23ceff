"""Label Wikinews articles as `model_labelled/news/GUIDELINE.md` says: `python -m recipes.labelling`.

`show` prints articles with the proposed triggers. `check` reads answers, and prints their faults or stores their
labels as offsets.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from recipes.data import SHARED

FOLDER = Path(__file__).parent / "model_labelled" / "news"
TYPES = re.findall(r"^\| `(\w\w+)` \|", (FOLDER / "GUIDELINE.md").read_text(encoding="utf-8"), re.MULTILINE)
_REALIS = {"A": "Actual", "G": "Generic", "O": "Other"}
_ROLES = {
    "A": "Agent",
    "P": "Patient",
    "R": "Recipient",
    "I": "Instrument",
    "L": "Place",
    "O": "Origin",
    "D": "Destination",
    "T": "Time",
}
_MENTION = re.compile(r'(\w+)(?: (\d+)"(.+)")? (\w+) ([AGO])(?: =(\w+))?')

Span = tuple[int, int]
Sheet = dict[str, Any]
"""An article's id, and the offsets of its sentences and proposed triggers."""


@cache
def texts() -> dict[str, str]:
    """Read the Wikinews articles, by id."""
    with (SHARED / "corpora/wikinews/train.jsonl").open(encoding="utf-8") as lines:
        return {article["id"]: article["text"] for article in map(json.loads, lines)}


def shown(sheet: Sheet) -> Iterator[str]:
    """Write an article a sentence a line, with its proposals marked."""
    text = texts()[sheet["id"]]
    yield f"\n# {sheet['id']}"
    for number, (done, stop) in enumerate(sheet["sentences"], 1):
        line = f"{number} "
        for name, (start, end) in enumerate(sheet["proposals"], 1):
            if done <= start < stop:
                line, done = f"{line}{text[done:start]}{{{name} {text[start:end]}}}", end
        yield line + text[done:stop]


def labels(sheet: Sheet, answer: list[str], faults: list[str]) -> dict[str, Any]:
    """Turn the lines of an answer into offsets and labels, adding to `faults` whatever cannot be read."""
    mentions: dict[str, dict[str, Any]] = {}
    whole = [line for line in answer if line.split()[0] in ("main", "order", "cause")]
    for line in (line for line in answer if line not in whole):
        try:
            name, mention = _mention(sheet, line)
            if mentions.setdefault(name, mention) is not mention:
                raise ValueError("this name is used twice")
        except ValueError as error:
            faults.append(f"{sheet['id']}: {line}: {error}")
    names = sorted(mentions, key=lambda name: mentions[name]["span"])
    index = {name: place for place, name in enumerate(names)}
    ordered = [mentions[name] for name in names]
    faults += [
        f"{sheet['id']}: {one} and {other} overlap"
        for one, other in pairwise(names)
        if mentions[one]["span"][1] > mentions[other]["span"][0]
    ]

    def places(given: str) -> list[int]:
        faults.extend(f"{sheet['id']}: {name} has no line" for name in given.split() if name not in index)
        return [index[name] for name in given.split() if name in index]

    chains = list(range(len(names)))
    for place, mention in enumerate(ordered):
        for other in places(mention.pop("same") or ""):
            joined = chains[place], chains[other]
            chains = [min(joined) if chain in joined else chain for chain in chains]
    lines = {
        kind: [line[len(kind) :] for line in whole if line.startswith(kind)]
        for kind in ("main", "order", "cause")
    }
    if ordered and not lines["main"]:
        faults.append(f"{sheet['id']}: there is no main line")
    return {
        "id": sheet["id"],
        "mentions": [mention | {"chain": chain} for mention, chain in zip(ordered, chains, strict=True)],
        "refused": [span for name, span in enumerate(sheet["proposals"], 1) if str(name) not in index],
        "main": places(" ".join(lines["main"])),
        "order": [[places(step) for step in line.split("<")] for line in lines["order"]],
        "causes": [places(pair.replace(">", " ")) for pair in " ".join(lines["cause"]).split()],
    }


def _mention(sheet: Sheet, line: str) -> tuple[str, dict[str, Any]]:
    text, sentences = texts()[sheet["id"]], sheet["sentences"]
    head, *arguments = (part.strip() for part in line.rstrip("; ").split(";"))
    if not (parsed := _MENTION.fullmatch(head)) or parsed[4] not in TYPES:
        raise ValueError("it must begin with a name, a known type and a realis")
    name, number, words, kind, realis, same = parsed.groups()
    if words and 0 < int(number) <= len(sentences):
        sentence = sentences[int(number) - 1]
        span = _find(text, sentence, words, sentence[0])
    elif not words and name.isdigit() and 0 < int(name) <= len(sheet["proposals"]):
        span = tuple(sheet["proposals"][int(name) - 1])
        sentence = next(each for each in sentences if span[0] < each[1])
    else:
        raise ValueError("there is no such proposal or sentence")
    if any(each[:2].strip() not in _ROLES for each in arguments):
        raise ValueError("an argument must begin with a role's letter")
    found = [[_ROLES[each[0]], *_find(text, sentence, each[2:], span[0])] for each in arguments]
    return name, {"span": span, "type": kind, "realis": _REALIS[realis], "same": same, "arguments": found}


def _find(text: str, sentence: Span, given: str, near: int) -> Span:
    words, _, nth = given.partition("#")
    pattern = r"\s+".join(map(re.escape, words.split()))
    pattern = re.sub("['‘’]", "['‘’]", pattern)
    spans = [each.span() for each in re.compile(rf"(?<!\w){pattern}(?!\w)").finditer(text, *sentence)]
    if len(spans) < int(nth or 1):
        raise ValueError(f"the sentence has no {given!r}")
    return spans[int(nth) - 1] if nth else min(spans, key=lambda span: min(abs(each - near) for each in span))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["show", "check"])
    parser.add_argument("sheets", type=Path, help="JSONL: each article's id, sentences and proposals")
    parser.add_argument("answers", type=Path, nargs="?", help="the labels go beside it, as .jsonl")
    arguments = parser.parse_args()
    sheets = {each["id"]: each for each in map(json.loads, arguments.sheets.read_text().splitlines())}
    if arguments.action == "show":
        print("\n".join(line for sheet in sheets.values() for line in shown(sheet)))
        return
    parts = re.split(r"^# *(\S+) *$", arguments.answers.read_text(encoding="utf-8"), flags=re.MULTILINE)
    answers = dict(zip(parts[1::2], parts[2::2], strict=True))
    faults = [f"{name}: no answer, or no such article" for name in answers.keys() ^ sheets.keys()]
    done = [
        labels(sheet, list(filter(str.strip, answers[name].splitlines())), faults)
        for name, sheet in sheets.items()
        if name in answers
    ]
    if faults:
        sys.exit("\n".join(faults))
    lines = (json.dumps(each, separators=(",", ":")) + "\n" for each in done)
    arguments.answers.with_suffix(".jsonl").write_text("".join(lines))
    print(f"{len(done)} articles stored")


if __name__ == "__main__":
    main()
