"""Training a model with any of the systems."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from corevent import systems
from corevent.document import Document, label_key, require_text
from corevent.errors import CoreventError, warn
from corevent.extractor import Extractor
from corevent.io.notes import some
from corevent.model import Model
from corevent.progress import Progress
from corevent.systems.corpus import annotated_mentions, check_distinct, hold_out, label_counts, layer_counts
from corevent.version import __version__

# With fewer, the 95% interval of an F1 near 80 is wider than 8 points either way.
_ENOUGH_DEV_MENTIONS = 100


def train(
    documents: Iterable[Document],
    *,
    dev: Iterable[Document] | None = None,
    system: str = "neural",
    seed: int = 0,
    progress: Progress | None = None,
    threads: int | None = None,
    **options: Any,
) -> Extractor:
    """Learn the layers that these documents annotate, and return the model ready to use or save.

    `dev` guides the choice of checkpoints and thresholds; without it, some documents are held out.
    `threads` bounds the cores used.
    `options` are the system's settings, named as on the command line with `_` for `-`.
    """
    settings = _settings(system, options)
    if type(seed) is not int or not 0 <= seed < 2**32:
        raise CoreventError(f"the seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}")
    if threads is not None and (type(threads) is not int or threads < 1):
        raise CoreventError(f"threads must be a whole number, 1 or more, not {threads!r}")
    progress = progress or Progress()
    if isinstance(progress, type) or not (hasattr(progress, "note") and hasattr(progress, "step")):
        raise CoreventError(
            f"progress must be an object of a subclass of corevent.Progress, not {progress!r}"
        )
    # A missing library is reported before a corpus is read.
    trainer = systems.part(system, "training")
    corpus = _corpus(documents, "training")
    if dev is None:
        corpus, held = hold_out(corpus, settings.dev_share, seed)
        spared = f"holding out {len(held):,} of {len(corpus + held):,} documents"
        progress.note(f"No dev set was given: {spared if held else 'none is held out'}.")
    else:
        held = _corpus(dev, "dev")
    _check_labels(corpus + held, system)
    _describe(corpus, held, system, progress)
    with systems.limited_cores(threads):
        model = trainer.train(corpus, held, settings, seed=seed, progress=progress)
        dev_scores = model.manifest.dev_scores or _dev_scores(model, held)
    if 0 < (count := layer_counts(held)["mentions"]) < _ENOUGH_DEV_MENTIONS:
        warn(
            f"the dev set has too few mentions ({count}) for its scores to say how good the model is. "
            f"Give it {_ENOUGH_DEV_MENTIONS} or more."
        )
    manifest = replace(
        model.manifest,
        settings=model.manifest.settings or asdict(settings) | {"seed": seed},
        data={"train": layer_counts(corpus), "dev": layer_counts(held)},
        dev_scores=dev_scores,
        versions={"corevent": __version__} | model.manifest.versions,
    )
    return Extractor(replace(model, manifest=manifest))


def _dev_scores(model: Model, dev: Sequence[Document]) -> dict[str, float]:
    from corevent.scoring import headline

    scores = headline(dev, list(Extractor(model).pipe(dev))) if dev else {}
    return {name: round(figure, 2) for name, figure in scores.items()}


def _settings(system: str, options: dict[str, Any]) -> Any:
    declared = systems.part(system, "settings").Settings
    known = [field.name for field in fields(declared)]
    if unknown := sorted(set(options) - set(known)):
        raise CoreventError(
            f"the {system} system has no option {unknown[0]!r}. Its options are: {', '.join(known)}"
        )
    return declared(**options)


def _corpus(documents: Iterable[Document], role: str) -> list[Document]:
    corpus = list(documents) if isinstance(documents, Iterable) else [documents]
    if not all(isinstance(document, Document) for document in corpus):
        raise CoreventError(f"the {role} data must be a list of documents, such as corevent.read gives")
    if not any(annotated_mentions(corpus)):
        raise CoreventError(
            f"the {role} data has no event mentions (documents read: {len(corpus):,}). "
            "Give annotated files, such as a brat folder or JSONL with mentions."
        )
    return list(map(require_text, corpus))


def _labels(corpus: Sequence[Document], layer: str) -> list[str]:
    return [label for mention in annotated_mentions(corpus) if (label := getattr(mention, layer))]


def _check_labels(corpus: Sequence[Document], system: str) -> None:
    layers = {layer: _labels(corpus, layer) for layer in ("type", "realis")}
    if system == "neural":
        mentions = annotated_mentions(corpus)
        layers["role"] = [each.role for mention in mentions for each in mention.arguments or ()]
        layers["relation"] = [each.kind for document in corpus for each in document.relations or ()]
    for layer, labels in layers.items():
        check_distinct(layer, labels)


def _describe_upper_layers(corpus: Sequence[Document], system: str, progress: Progress) -> None:
    """Most corpora have no arguments, relations or salience, so these are named only where they are."""
    mentions = list(annotated_mentions(corpus))
    layers = {
        "arguments": Counter(each.role for mention in mentions for each in mention.arguments or ()),
        "relations": Counter(each.kind for document in corpus for each in document.relations or ()),
        "salience": Counter("mentions" for mention in mentions if mention.salience is not None),
    }
    for layer, counts in layers.items():
        if counts:
            listed = some([f"{count:,} {label}" for label, count in counts.most_common()], 20)
            unlearnt = "" if system == "neural" else f" (the {system} system does not learn these)"
            progress.note(f"  {layer}: {listed}{unlearnt}")


def _describe(corpus: Sequence[Document], dev: Sequence[Document], system: str, progress: Progress) -> None:
    counts = layer_counts(corpus)
    progress.note(f"Training on {counts['documents']:,} documents with {counts['mentions']:,} mentions.")
    layers = {
        "types": label_counts(_labels(corpus, "type")),
        "realis": label_counts(_labels(corpus, "realis")),
        "chains": {"links": counts["links"]} if counts["links"] else {},
    }
    if layers["types"] and (untyped := counts["types"] - sum(layers["types"].values())):
        layers["types"]["(null)"] = untyped
    for layer, labels in layers.items():
        listed = ", ".join(f"{count:,} {label}" for label, count in labels.items())
        progress.note(f"  {layer}: {listed or 'none annotated, so none will be predicted'}")
    _describe_upper_layers(corpus, system, progress)
    for layer in ("type", "realis"):
        known = set(map(label_key, _labels(corpus, layer)))
        if unseen := [label for label in label_counts(_labels(dev, layer)) if label_key(label) not in known]:
            progress.note(
                f"  Only dev has these {layer} labels, so they are not learnt: {', '.join(unseen)}."
            )
