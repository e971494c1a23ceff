"""Giving a model a user's own event types, from a few examples of each."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from corevent import card, store, systems
from corevent.document import Document, label_key
from corevent.errors import CoreventError, warn
from corevent.extractor import Extractor
from corevent.formats.examples import given_examples, read_examples
from corevent.io.notes import shorten
from corevent.model import CARD, Model
from corevent.progress import Progress
from corevent.systems.corpus import annotated_mentions, check_distinct, label_counts
from corevent.systems.neural.definition import Definer
from corevent.systems.neural.definition.assessment import Assessment
from corevent.version import __version__

# The regression holds a weight for each type and feature, and is fitted anew for each sentence left out.
_MOST_TYPES = 200


def define(
    examples: str | PathLike[str] | Iterable[Any],
    *,
    model: str | PathLike[str] | Extractor | None = None,
    revision: str | None = None,
    progress: Progress | None = None,
    format: str | None = None,
    **options: Any,
) -> Extractor:
    """Return a model whose default inventory is the types of the examples. It keeps its other layers.

    `examples` are files or folders, a DataFrame with `type` and `text`, or a list of documents or of pairs such as
    `("Recall", "Toyota [recalled] 40,000 cars.")`. `model` is by default the embedded one.
    Each type's leave-one-out F1 is in `manifest.dev_scores`. `format` and `options` are those of `read`.
    """
    return define_and_assess(
        examples, model=model, revision=revision, progress=progress, format=format, **options
    )[0]


def define_and_assess(
    examples: str | PathLike[str] | Iterable[Any],
    *,
    model: str | PathLike[str] | Extractor | None,
    revision: str | None,
    progress: Progress | None,
    **reading: Any,
) -> tuple[Extractor, Assessment]:
    """Do as `define` does, and return what lies behind the scores too."""
    documents = _checked(_read(examples, reading))
    base = model.model if isinstance(model, Extractor) else store.open_model(model, revision=revision)
    if base.manifest.system != "neural":
        raise CoreventError(
            f"types are defined on a model's encoder, and the {base.manifest.system} system has none. "
            "Leave out -m (model= in Python), or name a neural model."
        )
    definer = Definer(base, threads=systems.usable_cores(), progress=progress)
    defined, assessment = definer.define_and_assess(documents)
    for advice in assessment.advice():
        warn(advice, stacklevel=3)
    return Extractor(_described(defined, assessment)), assessment


def _read(examples: Any, reading: dict[str, Any]) -> list[Document]:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(examples, pandas.DataFrame):
        return given_examples(examples.astype(object).where(examples.notna(), None).to_dict("records"))
    is_one = isinstance(examples, str | PathLike) or not isinstance(examples, Iterable)
    items = [examples] if is_one else list(examples)
    if items and all(isinstance(item, str | PathLike) for item in items):
        return read_examples(items, **reading)
    return given_examples(items)


def _checked(documents: Sequence[Document]) -> list[Document]:
    """Spell each type one way, and drop repeats, which would find each other when left out."""
    labels = [mention.type for mention in annotated_mentions(documents) if mention.type]
    if not labels:
        raise CoreventError(
            "there is no example with a type. Give a table with the columns type and text, and rows such as: "
            "Recall, Toyota [recalled] 40,000 cars."
        )
    check_distinct("type", labels)
    names = {label_key(name): name for name in label_counts(labels)}
    if len(names) > _MOST_TYPES:
        raise CoreventError(
            f"there are {len(names):,} types, and at most {_MOST_TYPES} can be defined. "
            "Check that the type column holds types, or use `corevent train`."
        )
    unique: dict[Any, Document] = {}
    for document in documents:
        mentions = [
            replace(each, type=each.type and names.get(label_key(each.type), each.type))
            for each in document.mentions
        ]
        key = document.text, document.annotated, tuple((each.spans, each.type) for each in mentions)
        unique.setdefault(key, replace(document, mentions=mentions))  # type: ignore[arg-type]
    if repeats := len(documents) - len(unique):
        warn(f"examples that repeat an earlier one count once: {repeats:,}", stacklevel=4)
    _warn_of_contradictions(list(unique.values()))
    return list(unique.values())


def _warn_of_contradictions(documents: Sequence[Document]) -> None:
    denied = {document.text for document in documents if not document.mentions and document.annotated is None}
    seen: dict[Any, tuple[int, str | None]] = {}
    for number, document in enumerate(documents):
        for mention in document.mentions:
            place, other = seen.setdefault((document.text, mention.spans), (number, mention.type))
            if document.text in denied or (place != number and other != mention.type):
                kinds = " and ".join(
                    shorten(name or "no event")
                    for name in (None if document.text in denied else other, mention.type)
                )
                warn(
                    f'"{shorten(mention.text)}" in "{shorten(document.text)}" is given as both {kinds}.',
                    stacklevel=5,
                )


def _described(model: Model, assessment: Assessment) -> Model:
    """Record the examples and their scores. The card goes on to credit the model beneath."""
    manifest = replace(
        model.manifest,
        data={"examples": {each.name: each.examples for each in assessment.types}},
        dev_scores={each.name: round(each.f1, 2) for each in assessment.types if each.examples > 1},
        versions=model.manifest.versions | {"corevent": __version__},
    )
    beneath = model.files[CARD].decode(errors="replace") if CARD in model.files else ""
    text = card.of_definition(manifest, beneath)
    return Model(manifest, {**model.files, CARD: text.encode(errors="backslashreplace")})
