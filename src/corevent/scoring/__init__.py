"""Score predicted events against gold ones, as the official scorers do."""

from collections.abc import Iterable
from typing import Any

from corevent.document import Document
from corevent.scoring import tally
from corevent.scoring.alignment import align
from corevent.scoring.pairing import pair
from corevent.scoring.settings import Settings

__all__ = ["headline", "score"]


def score(gold: Iterable[Document], predicted: Iterable[Document], **options: Any) -> dict[str, Any]:
    """Return the figures of `corevent score --json`."""
    settings = Settings(**options)
    pairing = pair(list(gold), list(predicted))
    pairing.warn()
    corpus = align(pairing.pairs, settings)
    totals = tally.total(tally.count_exact(document) | tally.count_tac(document) for document in corpus)
    return tally.figures(totals, tally.layers(corpus), settings.rules)


def headline(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, float]:
    """Return the few figures by which training chooses a model. Documents are paired by position.

    `span_f1` is always there. `type_accuracy`, `realis_accuracy`, `realis_macro_f1`, `conll` and `blanc`
    are there where gold has their layer.
    """
    settings = Settings()
    corpus = align(list(zip(gold, predicted, strict=True)), settings)
    result = tally.figures(tally.total(map(tally.count_exact, corpus)), tally.layers(corpus), settings.rules)
    found = {"span_f1": result["exact"]["plain"]["f1"]}
    if not any(document.gold for document in corpus):
        return found
    if labels := result["labels"]["type"]:
        found["type_accuracy"] = labels["accuracy"]
    if labels := result["labels"]["realis"]:
        found |= {"realis_accuracy": labels["accuracy"], "realis_macro_f1": labels["macro_f1"]}
    if chains := result["coreference"]:
        found |= {"conll": chains["conll"], "blanc": chains["blanc"]["f1"]}
    return found
