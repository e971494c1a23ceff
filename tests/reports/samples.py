"""Small linked collections, written as marked-up sentences."""

import re

from corevent import Argument, Document, Mention, Place, Relation
from corevent.values.counts import count

PLACES = {
    "Gao": Place("Gao", "ML", 16.27, -0.04),
    "Mali": Place("Mali", "ML", 14.5, -4.2),
    "Bamako": Place("Bamako", "ML", 12.61, -7.98),
    "Lima": Place("Lima", "PE", -12.04, -77.03),
}
ROLES = {"A": "Agent", "P": "Patient", "L": "Place", "T": "Time"}


def article(id, date, text, *events, story="s1", causes="", before="", **extra):
    """An event is "id Type trigger; P 12 soldiers; T Tuesday=2024-03-05", with "minor" or a realis after it.

    Words are taken where they first stand. Relations are given as "attack>deaths".
    """
    mentions = []
    for event in events:
        head, *parts = event.split("; ")
        name, type, trigger = head.split(" ", 2)
        arguments = []
        for role, words, value in re.findall(
            r"^([APLT]) ([^=\n]+|=.+)=?(.*)$", "\n".join(parts), re.MULTILINE
        ):
            start = text.index(words)
            known = {"value": value or None, "place": PLACES.get(words), "count": count(words)}
            arguments.append(Argument(ROLES[role], start, start + len(words), **known))
        start = text.index(trigger)
        labels = {
            "realis": "Other" if "Other" in parts else "Actual",
            "salience": 0.1 if "minor" in parts else 0.9,
        }
        mentions.append(
            Mention(start, start + len(trigger), type=type, event=name, arguments=tuple(arguments), **labels)
        )
    place = {mention.event: number for number, mention in enumerate(mentions)}
    relations = [
        Relation(kind, *(place[name] for name in pair.split(">")))
        for kind, pairs in (("Causes", causes), ("Before", before))
        for pair in pairs.split()
    ]
    return Document(text, mentions, id=id, date=date, story=story, relations=relations, extra=extra)


FIRST = article(
    "first",
    "2024-03-06",
    "Raid in Mali\nGunmen attacked a checkpoint near Gao on Tuesday, killing 12 soldiers. Police arrested a driver.",
    "attack Attack attacked; A Gunmen; P a checkpoint; L Gao; T Tuesday=2024-03-05",
    "deaths Killing killing; A Gunmen; P 12 soldiers",
    "arrest Arrest arrested; A Police; P a driver; minor",
    causes="attack>deaths attack>arrest",
    before="attack>arrest",
    url="https://example.org/first",
)
SECOND = article(
    "second",
    "2024-03-08",
    "🕯 The assault in Mali this week left 15 soldiers dead. A guard was wounded. The minister resigned in Bamako.",
    "attack Attack assault; L Mali; T this week=2024-W10",
    "deaths Killing dead; P 15 soldiers",
    "wound Injury wounded; P A guard; minor",
    "resignation Resignation resigned; A The minister; L Bamako",
    causes="attack>deaths attack>wound",
    before="attack>wound wound>resignation",
)
QUAKE = article(
    "quake",
    "2023-08-01",
    "A quake shook Lima in June. =SUM(1,2) and <b>Café</b> will appeal; -1.",
    "quake Disaster quake; L Lima; T June=2023-06",
    "appeal Trial appeal; A =SUM(1,2) and <b>Café</b>; Other",
    story="s2",
)
NEWS = [FIRST, SECOND, QUAKE]
