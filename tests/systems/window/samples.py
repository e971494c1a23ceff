"""Tiny corpora, written with each mention in brackets as [words|type|realis|chain]."""

import re

from corevent import Document, Mention
from corevent.systems.linguistics import Analysis, Token
from corevent.systems.window.features import Parsed

STORY = (
    "Rebels [attacked|Conflict.Attack|Actual|0] the {place} on Monday. "
    "The [attack|Conflict.Attack|Actual|0] [killed|Life.Die|Actual|1] {number} guards.\n\n"
    "Soldiers may [take over|Conflict.Attack|Other|2] the {place} next week. "
    "People often [worry|null|Generic|3] at night."
)
PLACES = (
    "port",
    "town",
    "bridge",
    "camp",
    "airport",
    "village",
    "base",
    "station",
    "farm",
    "mine",
    "fort",
    "dam",
)


def annotated(marked, **fields):
    text, mentions = "", []
    for place, part in enumerate(re.split(r"\[(.*?)\]", marked)):
        if place % 2:
            part, *labels = part.split("|")
            type, realis, chain = [label or None for label in labels] or [None] * 3
            mentions.append(
                Mention(
                    len(text),
                    len(text) + len(part),
                    type=None if type == "null" else type,
                    typed=type is not None,
                    realis=realis,
                    chain=chain and int(chain),
                )
            )
        text += part
    return Document(text, mentions, **fields)


def stories(count=12):
    return [
        annotated(STORY.format(place=place, number=n + 2), id=place) for n, place in enumerate(PLACES[:count])
    ]


def split_on_spaces(document):
    """Stand in for spaCy: a word is its own lemma and root, and a full stop ends a sentence."""
    tokens = [
        Token(
            *word.span(),
            word[0],
            word[0].lower(),
            "X",
            "X",
            index,
            "ROOT",
            document.text.count(".", 0, word.start()),
        )
        for index, word in enumerate(re.finditer(r"\S+", document.text))
    ]
    return Parsed(document, Analysis(tuple(tokens)))
