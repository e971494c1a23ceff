"""The functions that users call."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import partial
from os import PathLike
from typing import Any

from corevent.document import Document, label_key
from corevent.errors import CoreventError, warn
from corevent.formats import read
from corevent.io.notes import some
from corevent.scoring import breakdown, tally
from corevent.scoring.alignment import Alignment, align
from corevent.scoring.counts import Tally
from corevent.scoring.cross_document import cross_document
from corevent.scoring.layers import Layers
from corevent.scoring.mistakes import commonest_words, mistakes
from corevent.scoring.nuggets import ACE_TRANSPORT, ERE_TRANSPORTS, nugget
from corevent.scoring.pairing import Pairing, pair
from corevent.scoring.settings import Settings

Corpus = Iterable[Document] | Document | str | PathLike[str]


def score(
    gold: Corpus,
    predicted: Corpus,
    *,
    by_type: bool = False,
    confusion: bool = False,
    by_document: bool = False,
    errors: bool = False,
    intervals: bool = False,
    truncate: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Score predicted documents against gold ones, and return what `corevent score --json` prints.

    Each side is a list of documents, one document, or a path. Figures are percentages; a layer that gold
    does not annotate is None. Documents that one side lacks, or whose texts differ, are warned of.

    `by_type`, `confusion`, `by_document`, `errors` and `intervals` each add a key of that name, and `errors`
    adds `error_words` too. `truncate` cuts coreference figures to two decimals, as the reference scorer prints
    them. The `options` are `only_type`, `plain_roles`, `singletons`, `coref_mapping`, `coref_threshold` and
    `evmeval`, and for intervals `samples` and `seed`.
    """
    settings, key = _settings(options), _documents(gold, "gold")
    _check_types(key, settings)
    pairing = pair(key, _documents(predicted, "predicted"))
    pairing.warn_of_mismatches()
    corpus = _align(pairing, settings)
    _check_inventories(corpus)
    annotated, layers = tally.layers(corpus), Layers(corpus)
    tallies = [tally.count(document) | layers.count(document) for document in corpus]
    measure = partial(_figures, annotated=annotated, layers=layers, settings=settings)
    totals = tally.total(tallies)
    result = measure(totals, printed=truncate)
    layers.add_breakdowns(result, totals)
    result["cross_document"] = cross_document(corpus, singletons=settings.singletons)
    result["mentions"] = {
        "gold": sum(len(document.gold) for document in corpus),
        "predicted": sum(len(document.predicted) for document in corpus),
    }
    result["documents"] = {
        "gold": len(pairing.pairs),
        "missing": pairing.missing,
        "extra": pairing.extra,
        "different_text": pairing.different_text + pairing.anchored,
    }
    if by_type:
        result["by_type"] = breakdown.by_type(corpus) if "type" in annotated else None
    if confusion:
        result["confusion"] = {
            layer: breakdown.confusion(corpus, layer) if layer in annotated else None
            for layer in tally.LABELS
        }
    if by_document:
        result["by_document"] = breakdown.by_document(corpus, tallies, annotated)
    if errors:
        result["errors"] = [mistake for document in corpus for mistake in mistakes(document)]
        result["error_words"] = commonest_words(result["errors"], corpus)
    if intervals:
        from corevent.scoring.resampling import bootstrap

        result["intervals"] = bootstrap(tallies, measure, settings)
    return result


def compare(gold: Corpus, first: Corpus, second: Corpus, **options: Any) -> dict[str, dict[str, float]]:
    """Test whether two systems differ on the same gold documents. The `options` are those of `score`.

    Each figure, named as in "exact.plain" or "coreference.conll", gets its value for the `first` and the
    `second` system, their `difference` (second minus first), its 95% interval from `low` to `high`, and a
    two-sided `p_value`.
    """
    from corevent.scoring.resampling import paired_test

    settings, key = _settings(options), _documents(gold, "gold")
    _check_types(key, settings)
    tallies = []
    for name, predicted in (("first", first), ("second", second)):
        pairing = pair(key, _documents(predicted, name))
        pairing.warn_of_mismatches(f"the {name} system's predictions")
        corpus = _align(pairing, settings)
        _check_inventories(corpus)
        layers = Layers(corpus)
        tallies.append([tally.count(document) | layers.count(document) for document in corpus])
    measure = partial(_figures, annotated=tally.layers(corpus), layers=layers, settings=settings)
    return paired_test(tallies[0], tallies[1], measure, settings)


def headline(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, float]:
    """Return the few figures by which training chooses a model. Documents are paired by position.

    `span_f1` is always there. `type_accuracy`, `realis_accuracy`, `realis_macro_f1`, `conll`, `blanc`,
    `argument_f1`, `relation_f1` and `salience_f1` are there where gold has their layer.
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
    return found | Layers(corpus).headline()


def _figures(
    totals: Tally, *, annotated: set[str], layers: Layers, settings: Settings, printed: bool = False
) -> dict[str, Any]:
    return tally.figures(totals, annotated, settings.rules, printed=printed) | layers.figures(totals)


def _settings(options: dict[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    if unknown := [name for name in options if name not in known]:
        raise CoreventError(f"scoring has no option {unknown[0]!r}. Choose from: {', '.join(known)}")
    if isinstance(options.get("only_type"), str):
        options = options | {"only_type": [options["only_type"]]}
    return Settings(**options)


def _documents(given: Corpus, name: str) -> list[Document]:
    if isinstance(given, str | PathLike):
        return read(given)
    documents = list(given) if isinstance(given, Iterable) else [given]
    for document in documents:
        if not isinstance(document, Document):
            raise CoreventError(
                f"{name} must be a path or hold corevent.Document objects, not {type(document).__name__}. "
                "corevent.read makes documents from files."
            )
    return documents


def _align(pairing: Pairing, settings: Settings) -> list[Alignment]:
    # EvmEval goes by id, and the order of a sum can change its last printed digit.
    return align(sorted(pairing.pairs, key=lambda both: both[0].id), settings)


def _check_types(gold: Sequence[Document], settings: Settings) -> None:
    if wanted := set(map(label_key, settings.only_type)):
        mentions = [mention for document in gold for mention in document.mentions]
        if wanted.isdisjoint(nugget(mention).type for mention in mentions):
            known = ", ".join(sorted({mention.type for mention in mentions if mention.type})[:20])
            message = f"gold has none of the types to be scored. Its types include: {known or 'none'}"
            warn(message, stacklevel=3)


def _check_inventories(corpus: Sequence[Alignment]) -> None:
    gold, predicted = (
        {
            ACE_TRANSPORT if item.type in ERE_TRANSPORTS else item.type: item.mention.type
            for document in corpus
            for item in getattr(document, side)
            if item.mention.type
        }
        for side in ("gold", "predicted")
    )
    if gold and predicted and gold.keys().isdisjoint(predicted):
        warn(
            f"gold and the predictions share no type: gold has {some(sorted(gold.values()), 3)}; the "
            f"predictions have {some(sorted(predicted.values()), 3)}. If these are two inventories, extract "
            "with gold's (--types), or read only the figures that need no type.",
            stacklevel=3,
        )
