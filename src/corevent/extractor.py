"""The object that users hold: a model, ready to read text."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import parent_process
from numbers import Real
from os import PathLike
from typing import Any

from corevent import store, systems
from corevent.document import DefaultId, Document, main_events, require_text
from corevent.errors import CoreventError
from corevent.model import Manifest, Model
from corevent.systems import Request
from corevent.text.language import ForeignTexts
from corevent.values.dates import document_date
from corevent.values.filling import with_values

DEVICES = ("cpu", "cuda")
OPTIONAL_LAYERS = ("arguments", "values", "salience", "relations")

Layers = str | Iterable[str]

# A batch ends at either bound, so that `pipe` reads only a little ahead of its consumer.
_BATCH_DOCUMENTS = 32
_BATCH_CHARACTERS = 100_000


class Extractor:
    """Finds the events in texts. Get one from `corevent.load` or `corevent.train`.

    Threads may share an extractor, and it can be pickled for another process.
    """

    main: bool = False
    without: frozenset[str] = frozenset()

    def __init__(
        self,
        model: Model,
        *,
        types: str | None = None,
        threshold: float | None = None,
        device: str = "cpu",
        threads: int | None = None,
        main: bool = False,
        without: Layers = (),
    ) -> None:
        _check(model.manifest, types, threshold)
        self.main, self.without = main, _layers(without)
        _check_main(model.manifest, main, self.without)
        if device not in DEVICES:
            raise CoreventError(f"the device must be {' or '.join(DEVICES)}, not {device!r}")
        if threads is not None and not (isinstance(threads, int) and threads >= 1):
            raise CoreventError(f"threads must be a whole number, 1 or more, not {threads!r}")
        self.threads = threads
        self.model = model
        self.types = types or next(iter(model.manifest.types), None)
        self.threshold = threshold
        self.device = device
        self._system: systems.System = systems.part(model.manifest.system, "runtime").load(
            model, device=device
        )

    @property
    def manifest(self) -> Manifest:
        """The model's labels, settings, training data and dev scores."""
        return self.model.manifest

    def __call__(
        self,
        text: str | Document,
        *,
        keep_mentions: bool = False,
        keep_labels: bool = False,
        types: str | None = None,
        threshold: float | None = None,
        date: object = None,
        main: bool | None = None,
        without: Layers | None = None,
    ) -> Document:
        """Return one text or document with its events. The options are those of `pipe`."""
        [document] = self.pipe(
            [text],
            keep_mentions=keep_mentions,
            keep_labels=keep_labels,
            types=types,
            threshold=threshold,
            date=date,
            main=main,
            without=without,
        )
        return document

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        keep_mentions: bool = False,
        keep_labels: bool = False,
        types: str | None = None,
        threshold: float | None = None,
        date: object = None,
        main: bool | None = None,
        without: Layers | None = None,
    ) -> Iterator[Document]:
        """Yield each text or document with its events, lazily and in order.

        `types`, `threshold`, `main` and `without` replace the extractor's own, for this call.
        `date`, in any usual spelling, is the day of writing, in place of each document's own.
        A document's own mentions are ignored, unless `keep_mentions` keeps their spans, or
        `keep_labels` their spans, types and realis. A plain string's id is its position.
        A pandas Series gives a Series of documents with the same index.
        """
        _check(self.manifest, types, threshold)
        choices = Choices.of(self, date=date, main=main, without=without)
        request = Request(
            types=types or self.types,
            threshold=self.threshold if threshold is None else threshold,
            keep_mentions=keep_mentions or keep_labels,
            keep_labels=keep_labels,
            without=choices.without,
            # In a worker process, the other cores are its siblings'.
            threads=self.threads or (1 if parent_process() else systems.usable_cores()),
        )
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(texts, pandas.Series | pandas.DataFrame):
            from corevent.series import pipe_series

            return pipe_series(texts, partial(self._annotate, request=request, choices=choices))
        if isinstance(texts, Mapping):
            raise CoreventError(
                "pipe takes a list, and would read only a dict's keys. "
                "For ids and texts, pass (corevent.Document(text, id=id) for id, text in texts.items())."
            )
        if isinstance(texts, str | Document) or not isinstance(texts, Iterable):
            raise CoreventError(
                "pipe takes a list of texts or documents. For one, call the extractor itself."
            )
        return self._annotate(texts, request, choices)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model and its card as a folder that `corevent.load` opens."""
        store.save(self.model, folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(
            Extractor,
            types=self.types,
            threshold=self.threshold,
            device=self.device,
            threads=self.threads,
            main=self.main,
            without=self.without,
        ), (self.model,)

    def __repr__(self) -> str:
        return f"Extractor(system={self.manifest.system!r}, types={self.types!r}, threshold={self.threshold})"

    def _annotate(
        self, texts: Iterable[str | Document], request: Request, choices: "Choices"
    ) -> Iterator[Document]:
        foreign = ForeignTexts()
        for batch in _batches(texts):
            for document in batch:
                foreign.add(document)
            dated = [replace(document, date=choices.date) for document in batch] if choices.date else batch
            yield from map(choices.finish, dated, self._system.annotate(dated, request))
        foreign.warn()


@dataclass(frozen=True)
class Choices:
    """The options that apply alike to every system, checked."""

    date: str | None = None
    main: bool = False
    without: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, extractor: Extractor, *, date: object, main: bool | None, without: Layers | None
    ) -> "Choices":
        """Take a call's options, or where they are None the extractor's."""
        main = extractor.main if main is None else main
        layers = extractor.without if without is None else _layers(without)
        _check_main(extractor.manifest, main, layers)
        return cls(None if date is None else document_date(date), main, layers)

    def finish(self, given: Document, found: Document) -> Document:
        """Keep the main events if only those are wanted, and give the predicted arguments their values."""
        found = main_events(found) if self.main else found
        if "values" in self.without or not any(mention.arguments for mention in found.mentions):
            return found
        return with_values(found, kept={id(mention.arguments) for mention in given.mentions})


def load(
    model: str | PathLike[str] | None = None,
    *,
    types: str | None = None,
    threshold: float | None = None,
    revision: str | None = None,
    device: str = "cpu",
    threads: int | None = None,
    main: bool = False,
    without: Layers = (),
) -> Extractor:
    """Open the embedded model, a model's folder, or a Hugging Face repository at some `revision`.

    `types` names one of the model's type inventories, and `threshold` is the least score of a mention.
    `threads` bounds the cores used: by default all of them, or one in a worker process.
    `main` keeps only the events that a text is about. `without` switches off "arguments", "values",
    "salience" or "relations".
    """
    return Extractor(
        store.open_model(model, revision=revision),
        types=types,
        threshold=threshold,
        device=device,
        threads=threads,
        main=main,
        without=without,
    )


def _check(manifest: Manifest, types: str | None, threshold: float | None) -> None:
    if types is not None and types not in list(manifest.types):
        has = f"It has: {', '.join(manifest.types)}" if manifest.types else "It predicts no types."
        raise CoreventError(f"this model has no type inventory {types!r}. {has}")
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise CoreventError(f"the threshold must be a number from 0 to 1, not {threshold!r}")


def _layers(given: Layers | None) -> frozenset[str]:
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given or ""]
    names = {name.strip().lower() for item in items for name in str(item).split(",")} - {""}
    if unknown := sorted(names.difference(OPTIONAL_LAYERS)):
        raise CoreventError(
            f"there is no layer {unknown[0]!r} to go without. Choose from: {', '.join(OPTIONAL_LAYERS)}"
        )
    return frozenset(names)


def _check_main(manifest: Manifest, main: bool, without: frozenset[str]) -> None:
    if main and not manifest.salience:
        raise CoreventError(
            "this model does not predict salience, so it cannot tell the main events. "
            "Leave out --main (main= in Python), or use a model that does, such as the embedded one."
        )
    if main and "salience" in without:
        raise CoreventError("the main events are chosen by salience, so --main cannot go --without salience.")


def _batches(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for position, text in enumerate(texts):
        if not isinstance(text, str | Document):
            raise CoreventError(
                f"item {position}, counting from 0: a document's text must be a string, not {type(text).__name__}"
            )
        batch.append(
            require_text(text) if isinstance(text, Document) else Document(text, id=DefaultId(position))
        )
        size += len(batch[-1].text)
        if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
