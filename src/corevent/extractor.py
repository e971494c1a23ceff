"""The object that users hold: a model, ready to read text."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from multiprocessing import parent_process
from numbers import Real
from os import PathLike
from typing import Any

from corevent import store, systems
from corevent.document import DefaultId, Document, require_text
from corevent.errors import CoreventError
from corevent.model import Manifest, Model
from corevent.systems import Request
from corevent.text.language import ForeignTexts

DEVICES = ("cpu", "cuda")

# A batch ends at either bound, so that `pipe` reads only a little ahead of its consumer.
_BATCH_DOCUMENTS = 32
_BATCH_CHARACTERS = 100_000


class Extractor:
    """Finds the events in texts. Get one from `corevent.load` or `corevent.train`.

    Threads may share an extractor, and it can be pickled for another process.
    """

    def __init__(
        self,
        model: Model,
        *,
        types: str | None = None,
        threshold: float | None = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        _check(model.manifest, types, threshold)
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
    ) -> Document:
        """Return one text or document with its events. The options are those of `pipe`."""
        [document] = self.pipe(
            [text], keep_mentions=keep_mentions, keep_labels=keep_labels, types=types, threshold=threshold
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
    ) -> Iterator[Document]:
        """Yield each text or document with its events, lazily and in order.

        `types` and `threshold` replace the extractor's own, for this call.
        A document's own mentions are ignored, unless `keep_mentions` keeps their spans, or
        `keep_labels` their spans, types and realis. A plain string's id is its position.
        A pandas Series gives a Series of documents with the same index.
        """
        _check(self.manifest, types, threshold)
        request = Request(
            types=types or self.types,
            threshold=self.threshold if threshold is None else threshold,
            keep_mentions=keep_mentions or keep_labels,
            keep_labels=keep_labels,
            # In a worker process, the other cores are its siblings'.
            threads=self.threads or (1 if parent_process() else systems.usable_cores()),
        )
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(texts, pandas.Series | pandas.DataFrame):
            from corevent.series import pipe_series

            return pipe_series(texts, partial(self._annotate, request=request))
        if isinstance(texts, Mapping):
            raise CoreventError(
                "pipe takes a list, and would read only a dict's keys. "
                "For ids and texts, pass (corevent.Document(text, id=id) for id, text in texts.items())."
            )
        if isinstance(texts, str | Document) or not isinstance(texts, Iterable):
            raise CoreventError(
                "pipe takes a list of texts or documents. For one, call the extractor itself."
            )
        return self._annotate(texts, request)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model and its card as a folder that `corevent.load` opens."""
        store.save(self.model, folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(
            Extractor, types=self.types, threshold=self.threshold, device=self.device, threads=self.threads
        ), (self.model,)

    def __repr__(self) -> str:
        return f"Extractor(system={self.manifest.system!r}, types={self.types!r}, threshold={self.threshold})"

    def _annotate(self, texts: Iterable[str | Document], request: Request) -> Iterator[Document]:
        foreign = ForeignTexts()
        for batch in _batches(texts):
            for document in batch:
                foreign.add(document)
            yield from self._system.annotate(batch, request)
        foreign.warn()


def load(
    model: str | PathLike[str] | None = None,
    *,
    types: str | None = None,
    threshold: float | None = None,
    revision: str | None = None,
    device: str = "cpu",
    threads: int | None = None,
) -> Extractor:
    """Open the embedded model, a model's folder, or a Hugging Face repository at some `revision`.

    `types` names one of the model's type inventories, and `threshold` is the least score of a mention.
    `threads` bounds the cores used: by default all of them, or one in a worker process.
    """
    return Extractor(
        store.open_model(model, revision=revision),
        types=types,
        threshold=threshold,
        device=device,
        threads=threads,
    )


def _check(manifest: Manifest, types: str | None, threshold: float | None) -> None:
    if types is not None and types not in list(manifest.types):
        has = f"It has: {', '.join(manifest.types)}" if manifest.types else "It predicts no types."
        raise CoreventError(f"this model has no type inventory {types!r}. {has}")
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise CoreventError(f"the threshold must be a number from 0 to 1, not {threshold!r}")


def _batches(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for position, text in enumerate(texts):
        batch.append(
            require_text(text) if isinstance(text, Document) else Document(text, id=DefaultId(position))
        )
        size += len(batch[-1].text)
        if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
