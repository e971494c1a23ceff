"""The model-labelled Wikinews articles in `model_labelled/news/`, as documents, and the unlabelled ones."""

import json
from functools import cache
from itertools import pairwise
from typing import Any

from corevent import Argument, Document, Mention, Relation
from recipes.data import records
from recipes.labelling import FOLDER

TRAINING = ("train", "more-1", "more-2")
# The encoder never learns from these, so the ranker and the realis outputs can.
HELD_BACK = "more-3"
# The article's most central event, and its other main ones.
_LEAD, _MAIN = 1.0, 0.85


@cache
def _articles() -> dict[str, dict[str, Any]]:
    return {article["id"]: article for article in records("wikinews", "train")}


def labelled(name: str, *, refused: bool = False) -> list[Document]:
    """Read one of TRAINING, HELD_BACK, `dev`, or `second`, which labels some of `train` again.

    With `refused`, the proposed triggers that were judged to be no event are mentions of the null type.
    """
    with (FOLDER / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [_document(json.loads(line), refused) for line in lines]


def unlabelled() -> list[Document]:
    """Read the other articles."""
    taken = {document.id for name in (*TRAINING, HELD_BACK, "dev") for document in labelled(name)}
    return [
        Document(each["text"], id=id, annotated=()) for id, each in _articles().items() if id not in taken
    ]


def _document(labels: dict[str, Any], refused: bool) -> Document:
    article, own = _articles()[labels["id"]], labels["mentions"]
    salience = {
        own[index]["chain"]: _MAIN if rank else _LEAD
        for rank, index in reversed(list(enumerate(labels["main"])))
    }
    mentions = [
        Mention(
            *each["span"],
            type=each["type"],
            realis=each["realis"],
            chain=each["chain"],
            salience=salience.get(each["chain"], 0.0),
            arguments=tuple(Argument(*argument) for argument in each["arguments"]),
        )
        for each in own
    ]
    for start, end in labels["refused"] if refused else ():
        if not any(start < each["span"][1] and each["span"][0] < end for each in own):
            mentions.append(Mention(start, end, typed=True, salience=0.0))
    order = [(a, b) for line in labels["order"] for one, other in pairwise(line) for a in one for b in other]
    relations = [
        Relation(kind, source, target)
        for kind, pairs in (
            ("Before", order),
            ("Causes", [pair for each in labels["causes"] for pair in pairwise(each)]),
        )
        for source, target in dict.fromkeys(pairs)
        if own[source]["chain"] != own[target]["chain"]
    ]
    return Document(article["text"], mentions, id=labels["id"], date=article.get("date"), relations=relations)
