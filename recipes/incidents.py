"""Invented local reports of near-identical incidents, which differ in their places, days, names and ages.

No corpus that may be learnt from has such hard negatives, or dates. Crashes, fires and stabbings are for training.
Shootings, which share no sentence with those, are for dev and, drawn with another seed, for test.

A template marks a trigger and its event as `<shot A>`, alternatives as `(a|b)` and facts as `{town}`. One that opens
with `fatal:` or the like is used only where that holds.
"""

import random
import re
from datetime import date, timedelta
from functools import cache
from itertools import count
from pathlib import Path

from corevent import Document, Mention

FOLDER = Path(__file__).with_name("model_labelled") / "incidents"
KINDS = {"train": ("crash", "fire", "stabbing"), "dev": ("shooting",), "test": ("shooting",)}
INCIDENTS = 150
DAYS = 400
# These are events of an earlier incident, which only this report recalls.
_RECALLED = "XY"


def collection(split: str) -> list[Document]:
    """Write one to four reports of each incident, with their gold stories and events."""
    draw, documents = random.Random(split), []
    for number in range(INCIDENTS):
        kind, story = KINDS[split][number % len(KINDS[split])], f"{split}-{number}"
        day = date(2021, 1, 1) + timedelta(draw.randrange(DAYS))
        facts = _facts(draw)
        holds = {draw.choice(["fatal", "fatal", "hurt"]), draw.choice(["second", "", "", ""])}
        delays = [draw.choice([0, 1, 1, draw.randint(1, 4), draw.randint(2, 40)]) for _ in range(3)]
        for turn, delay in enumerate([draw.randint(0, 1), *delays][: draw.choice([1, 1, 2, 2, 3, 4])]):
            is_later = delay > 1 or (turn > 0 and draw.random() < 0.3)
            known = holds | {"named" if is_later or draw.random() < 0.3 else ""}
            known |= {"arrest"} if is_later and number % 2 else set()
            text = _report(_sections(kind), known, is_later, draw)
            text = text.format_map(facts | _passing(draw, facts, day, delay))
            documents.append(_document(text, f"{story}-{turn}", story, day + timedelta(delay)))
    return documents


@cache
def _sections(name: str) -> dict[str, list[str]]:
    parts = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").split("# ")[1:]
    return {lines[0]: lines[1:] for lines in map(str.splitlines, parts)}


def _any(name: str, draw: random.Random) -> str:
    return draw.choice("; ".join(_sections("names")[name]).split("; "))


def _name(draw: random.Random, sex: str = "male") -> str:
    return f"{_any(sex, draw)} {_any('surname', draw)}"


def _street(draw: random.Random) -> str:
    return f"{_any('street', draw)} {_any('road', draw)}"


def _facts(draw: random.Random) -> dict[str, object]:
    """Draw what all the reports of one incident agree on. A few cities have most incidents, and each one spokesman."""
    towns = "; ".join(_sections("names")["town"]).split("; ")
    town, state = draw.choices(towns, [1 / (rank + 2) for rank in range(len(towns))])[0].split(", ")
    local, age, is_male = random.Random(town), draw.randint(12, 45), draw.random() < 0.7
    person = (("girl", "woman"), ("boy", "man"))[is_male][age >= 18]
    victim = _name(draw, "male" if is_male else "female")
    words = {"person": person, "he": "he" if is_male else "she", "his": "his" if is_male else "her"}
    return {
        **words,
        **{key.title(): word.title() for key, word in words.items()},
        **{key: _any(key, draw) for key in ("site", "limb", "clothes", "car", "cause", "hobby")},
        "town": town,
        "state": state,
        "hospital": _any("hospital", local),
        "officer": f"{_any('rank', local)} {_name(local)}",
        "street": _street(draw),
        "block": 100 * draw.randint(1, 90),
        "hour": f"{draw.randint(1, 11)}{draw.choice(['', ':15', ':30', ':45'])} {draw.choice('ap')}.m.",
        "victim": victim,
        "surname": victim.split()[1],
        "age": age,
        "second_age": draw.randint(18, 60),
        "suspect": _name(draw),
        "his_age": draw.randint(18, 50),
    }


def _passing(draw: random.Random, facts: dict[str, object], day: date, delay: int) -> dict[str, object]:
    """Draw what one report alone says, and how it names the day."""
    weekday = [f"{day:%A}", f"on {day:%A}", f"{day:%A} night", f"early {day:%A}"]
    spellings = weekday + {0: ["today", "this morning"], 1: ["yesterday", "last night"]}.get(delay, [])
    if delay > 5:
        spellings = [f"on {day:%B} {day.day}", f"on {day:%b}. {day.day}", f"in {day:%B}", "recently"]
    town = str(facts["town"]).upper()
    return {
        "when": draw.choice(spellings),
        "today": f"{day + timedelta(delay):%A}",
        "dateline": draw.choice([f"{town} -", f"{town}, {facts['state']} -", ""]),
        "witness": _name(draw, draw.choice(["male", "female"])),
        "other_age": draw.randint(12, 70),
        "other_street": _street(draw),
        "other_month": f"{day - timedelta(draw.randint(60, 300)):%B}",
    }


def _report(sections: dict[str, list[str]], known: set[str], is_later: bool, draw: random.Random) -> str:
    def usable(section: str) -> list[str]:
        lines = (re.fullmatch(r"(?:([a-z]+): )?(.*)", line).groups() for line in sections[section])
        return [line for condition, line in lines if condition is None or condition in known]

    headline, lead = (draw.choice(usable("later " * is_later + part)) for part in ("headline", "lead"))
    text = f"{headline}\n{lead} {' '.join(draw.sample(usable('body'), draw.randint(3, 8)))}"
    return re.sub(r"\(([^()]*\|[^()]*)\)", lambda found: draw.choice(found[1].split("|")), text)


def _document(marked: str, id: str, story: str, day: date) -> Document:
    text, mentions, chains, numbers = "", [], {}, count()
    for place, part in enumerate(re.split("[<>]", marked.replace("\n ", "\n").replace("..", "."))):
        if place % 2:
            part, event = part.rsplit(" ", 1)
            name = f"{id if event in _RECALLED else story}-{event}"
            chain = chains.setdefault(name, next(numbers))
            mentions.append(Mention(len(text), len(text) + len(part), chain=chain, event=name))
        text += part
    return Document(text, mentions, id=id, date=str(day), story=story)
