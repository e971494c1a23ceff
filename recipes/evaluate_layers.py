"""Measure arguments, order and links on gold triggers: `python -m recipes.evaluate_layers [-m MODEL]`."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import corevent
from corevent import Document, Extractor, Mention, Relation
from recipes.data import split


def triggers_only(document: Document) -> Document:
    """Hide the answers: kept mentions keep the layers that a model lacks, which would score as its own."""
    mentions = [Mention(each.start, each.end, pieces=each.pieces) for each in document.mentions]
    return Document(document.text, mentions, id=document.id, date=document.date)


def in_text_order(document: Document) -> Document:
    """The baseline for order: events happen in the order in which they are told."""
    told = sorted(range(len(document.mentions)), key=lambda index: document.mentions[index].start)
    return replace(
        triggers_only(document), relations=tuple(Relation("Before", *pair) for pair in pairwise(told))
    )


def rows(extractor: Extractor) -> Iterator[tuple[str, str]]:
    def scored(gold: Sequence[Document]) -> dict[str, Any]:
        predicted = extractor.pipe(map(triggers_only, gold), keep_mentions=True)
        return corevent.score(gold, predicted, plain_roles=True)

    for corpus in ("m2e2/arguments", "wikievents"):
        yield f"plain roles, {corpus}/dev", _spelt(scored(split(corpus, "dev"))["arguments"]["plain_roles"])
    gold = split("timeset", "dev")
    yield "order, timeset/dev", _spelt(scored(gold)["relations"]["order"])
    yield (
        "  the order of the text",
        _spelt(corevent.score(gold, map(in_text_order, gold))["relations"]["order"]),
    )
    for name in ("dev", "test"):
        yield f"CoNLL, gum/{name}", f"{scored(split('gum', name))['coreference']['conll']:.1f}"


def _spelt(score: dict[str, float]) -> str:
    return "{f1:.1f}  (precision {precision:.1f}, recall {recall:.1f})".format(**score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model", help="a model's folder; by default, the embedded model")
    for name, figure in rows(corevent.load(parser.parse_args().model)):
        print(f"{name:<34}{figure}", flush=True)


if __name__ == "__main__":
    main()
