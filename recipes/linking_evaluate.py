"""Score `corevent link` on ECB+, WEC or invented incidents. No story or topic is given.

python -m recipes.linking_evaluate [--split dev|test] [-m MODEL] [--corpus ecbplus|incidents|wec] [--types news]
"""

import argparse
from dataclasses import replace

import corevent
from corevent.collection.linking import find_links, with_links
from corevent.collection.weights import Weights
from corevent.scoring.alignment import align
from corevent.scoring.cross_document import cross_document
from corevent.scoring.settings import Settings
from recipes import incidents
from recipes.data import split


def gold_collection(corpus: str, name: str) -> list[corevent.Document]:
    """Read a split with its stories: ECB+'s subtopics, or for WEC the one event that each paragraph marks."""
    if corpus == "wec":
        return [replace(document, story=document.mentions[0].event) for document in split("wec", name)]
    if corpus == "incidents":
        return incidents.collection(name)
    return [
        replace(document, story=document.extra["subtopic"]) for document in split("ecbplus/collection", name)
    ]


def annotate(
    extractor: corevent.Extractor,
    gold: list[corevent.Document],
    keep_mentions: bool = True,
    types: str | None = None,
) -> list[corevent.Document]:
    """Extract from documents that keep nothing of gold but their mentions' spans."""
    blind = [
        replace(
            each, story=None, mentions=[replace(mention, chain=None, event=None) for mention in each.mentions]
        )
        for each in gold
    ]
    return list(extractor.pipe(blind, keep_mentions=keep_mentions, types=types))


def undated(document: corevent.Document) -> corevent.Document:
    """Take away a document's date, and the values of times that were read from it."""
    mentions = [
        replace(each, arguments=each.arguments and tuple(replace(own, value=None) for own in each.arguments))
        for each in document.mentions
    ]
    return replace(document, mentions=mentions, date=None)


def scores(
    gold: list[corevent.Document], documents: list[corevent.Document], weights: Weights | None = None
) -> dict[str, float]:
    """Link documents, and score them."""
    linked = map(with_links, documents, find_links(documents, weights=weights))
    corpus = align(list(zip(gold, linked, strict=True)), Settings())
    whole, without = cross_document(corpus), cross_document(corpus, singletons=False)
    return {
        "conll": whole["conll"],
        "conll without singletons": without["conll"],
        "lea": whole["lea"]["f1"],
        "stories": whole["stories"]["f1"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("-m", "--model", help="default: the embedded model")
    parser.add_argument("--corpus", choices=["ecbplus", "incidents", "wec"], default="ecbplus")
    parser.add_argument("--types", help="default: the model's first inventory")
    chosen = parser.parse_args()
    extractor, gold = corevent.load(chosen.model), gold_collection(chosen.corpus, chosen.split)
    cases = {"gold": annotate(extractor, gold, types=chosen.types)}
    # The other corpora leave most events unmarked, so they cannot judge predicted mentions.
    if chosen.corpus == "ecbplus":
        cases["predicted"] = annotate(extractor, gold, keep_mentions=False, types=chosen.types)
    if chosen.corpus == "incidents":
        cases["gold, undated"] = list(map(undated, cases["gold"]))
    print("| mentions | CoNLL | without singletons | LEA | stories, B³ |\n|---|--:|--:|--:|--:|")
    for name, documents in cases.items():
        print(f"| {name} |", " | ".join(f"{value:.1f}" for value in scores(gold, documents).values()), "|")


if __name__ == "__main__":
    main()
