"""Measure arguments, order and links on gold triggers: `python -m recipes.evaluate_layers [-m MODEL]`."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from statistics import fmean
from typing import Any

import corevent
from corevent import Document, Extractor, Mention, Relation
from corevent.scoring import headline
from recipes import news, probes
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


def rows(extractor: Extractor, name: str) -> Iterator[tuple[str, str]]:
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
    yield f"CoNLL, gum/{name}", f"{scored(split('gum', name))['coreference']['conll']:.1f}"


def news_rows(extractor: Extractor) -> Iterator[tuple[str, str]]:
    """Agreement with the model-labelled dev articles, and the probes."""
    gold = news.labelled("dev")
    given = headline(gold, extractor.pipe(map(triggers_only, gold), keep_mentions=True, types="news"))
    found = list(extractor.pipe(gold, types="news"))
    yield "news, from raw text: span F1", f"{headline(gold, found)['span_f1']:.1f}"
    yield (
        "  main events an article",
        f"{fmean(sum(event.salience >= 0.5 for event in each.chains) for each in found):.1f}",
    )
    for name, figure in given.items():
        yield f"news, given: {name}", f"{figure:.1f}"
    results = probes.layer_results(extractor)
    failed = [name for name, passed in results.items() if not passed]
    yield "probes of layers", f"{len(results) - len(failed)} of {len(results)}; failed: {', '.join(failed)}"


def _spelt(score: dict[str, float]) -> str:
    return "{f1:.1f}  (precision {precision:.1f}, recall {recall:.1f})".format(**score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model")
    parser.add_argument(
        "--split", choices=["dev", "test"], default="test", help="of GUM; the others have only dev"
    )
    arguments = parser.parse_args()
    extractor = corevent.load(arguments.model)
    for name, figure in chain(rows(extractor, arguments.split), news_rows(extractor)):
        print(f"{name:<34}{figure}", flush=True)


if __name__ == "__main__":
    main()
