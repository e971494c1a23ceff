"""Score `corevent link` on ECB+ and WEC. No story or topic is given.

python -m recipes.linking_evaluate [--split dev|test] [-m MODEL] [--corpus ecbplus|wec]
"""

import argparse
from dataclasses import replace

import corevent
from corevent.collection.linking import find_links, with_links
from corevent.collection.weights import Weights
from corevent.scoring.alignment import align
from corevent.scoring.cross_document import cross_document
from corevent.scoring.settings import Settings
from recipes.data import split


def gold_collection(corpus: str, name: str) -> list[corevent.Document]:
    """Read a split with its stories: ECB+'s subtopics, or for WEC the one event that each paragraph marks."""
    if corpus == "wec":
        return [replace(document, story=document.mentions[0].event) for document in split("wec", name)]
    return [
        replace(document, story=document.extra["subtopic"]) for document in split("ecbplus/collection", name)
    ]


def annotate(
    extractor: corevent.Extractor, gold: list[corevent.Document], keep_mentions: bool = True
) -> list[corevent.Document]:
    """Extract as `corevent report` does, from documents that keep nothing of gold but their mentions' spans."""
    blind = [
        replace(
            each, story=None, mentions=[replace(mention, chain=None, event=None) for mention in each.mentions]
        )
        for each in gold
    ]
    types = "news" if "news" in extractor.manifest.types else None
    return list(extractor.pipe(blind, keep_mentions=keep_mentions, types=types))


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
    parser.add_argument("--corpus", choices=["ecbplus", "wec"], default="ecbplus")
    chosen = parser.parse_args()
    extractor, gold = corevent.load(chosen.model), gold_collection(chosen.corpus, chosen.split)
    print("| mentions | CoNLL | without singletons | LEA | stories, B³ |\n|---|--:|--:|--:|--:|")
    # WEC marks one phrase of a paragraph, so it cannot judge predicted mentions.
    for name in ("gold", "predicted") if chosen.corpus == "ecbplus" else ("gold",):
        found = scores(gold, annotate(extractor, gold, keep_mentions=name == "gold"))
        print(f"| {name} |", " | ".join(f"{value:.1f}" for value in found.values()), "|", flush=True)


if __name__ == "__main__":
    main()
