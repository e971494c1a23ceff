"""Reading documents from files, folders and standard input."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventError, InputError, UnreadableFile
from corevent.formats import registry
from corevent.formats.registry.dating import dated
from corevent.formats.registry.folders import Entry, likely_format, list_entries
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.recognition import recognise
from corevent.formats.registry.source import Source
from corevent.io.discovery import STANDARD_STREAM
from corevent.io.notes import Notes, shorten
from corevent.io.seen import SeenIds

Sources = str | PathLike[str] | Iterable[str | PathLike[str]]

# A file that begins with more bad records than this was probably read with the wrong flags.
_MOST_HELD = 1000


def read(
    source: Sources, *, format: str | None = None, annotations: bool = True, **options: Any
) -> list[Document]:
    """Read a file, a folder, "-" for standard input, or a list of those.

    Each file's format follows from its name and content, unless `format` gives it. With `annotations`
    false, mentions are not read, so broken ones do no harm. `options` are the fields of `ReadOptions`.
    """
    return list(iter_documents(source, format=format, annotations=annotations, **options))


def iter_documents(
    source: Sources, *, format: str | None = None, annotations: bool = True, **options: Any
) -> Iterator[Document]:
    """Like `read`, but yield the documents one at a time, so that a corpus need not fit in memory."""
    return strictly(iter_records(source, format=format, annotations=annotations, **options))


def iter_records(
    source: Sources, *, format: str | None = None, annotations: bool = True, **options: Any
) -> "Records":
    """Like `iter_documents`, but yield an `InputError` for a bad record or file, and go on.

    A source that does not exist is refused at once.
    """
    chosen = ReadOptions.of(options)
    name = None if format is None else registry.usual_name(format, "read")
    return Records(list_entries(source, name, chosen, annotations=annotations), chosen, annotations)


class Records(Iterator[Document | InputError]):
    """The documents and errors of some files, in order, and how far the reading has come.

    `on_document` is called with each document as it is read.
    """

    def __init__(self, entries: list[Entry], options: ReadOptions, annotations: bool) -> None:
        self.on_document: Callable[[Document], None] = lambda _: None
        self.has_several_files = len(entries) > 1
        self._entries = entries
        self._options = options
        self._annotations = annotations
        self._finished = 0
        self._source: Source | None = None
        self._records = self._read()

    def __next__(self) -> Document | InputError:
        if isinstance(record := next(self._records), Document):
            self.on_document(record)
        return record

    @cached_property
    def files(self) -> list[Path]:
        """The files that are read, then their source texts and tables. Standard input is `Path("-")`."""
        shared: dict[Any, Any] = {}
        others = [path for entry in self._entries for path in _companions(entry, self._options, shared)]
        return [entry.path for entry in self._entries] + list(dict.fromkeys(others))

    @property
    def share(self) -> float | None:
        """How much of the input's bytes has been read, from 0 to 1; None if some come through a pipe."""
        read = self._finished + (self._source.position if self._source else 0)
        return min(1.0, read / self._size) if self._size else None

    @property
    def lists_mentions(self) -> bool:
        """Whether the last document had a list of mentions. An empty one tells it from a raw text."""
        return self._source is not None and self._source.lists_mentions

    @cached_property
    def _size(self) -> int | None:
        paths = [entry.path for entry in self._entries]
        with suppress(OSError):
            if all(path != STANDARD_STREAM and path.is_file() for path in paths):
                return sum(path.stat().st_size for path in paths)
        return None

    def _read(self) -> Iterator[Document | InputError]:
        notes = Notes()
        shared: dict[Any, Any] = {}
        with closing(SeenIds()) as seen:
            for path, format, stem in self._entries:
                self._source = source = Source(path, self._options, stem, notes, self._annotations, shared)
                record = None
                with closing(source):
                    for record in _judged(_records_of(source, format)):
                        yield record if isinstance(record, InputError) else _admit(record, source, seen)
                notes.add("files that hold no document", source.name, record is None)
                self._finished, self._source = self._finished + source.size, None
        notes.flush()


def _companions(entry: Entry, options: ReadOptions, shared: dict[Any, Any]) -> Iterator[Path]:
    """A pipe is not looked into, as it can be read only once. A bad file is reported when it is read."""
    source = Source(entry.path, options, annotations=False, shared=shared)
    with closing(source), suppress(InputError):
        if entry.path != STANDARD_STREAM and entry.path.is_file():
            name = entry.format or likely_format(entry.path, options) or recognise(source)
            if companions := getattr(registry.module(name), "companions", None):
                yield from filter(None, companions(source))


def _records_of(source: Source, format: str | None) -> Iterator[Document | InputError]:
    try:
        with source.at(None):
            name = format or recognise(source)
            for record in registry.module(name).read(source):
                yield record if isinstance(record, InputError) else _dated(record, source, name)
    except InputError as error:
        yield UnreadableFile(*error.args)


def _dated(document: Document, source: Source, format: str) -> Document | InputError:
    try:
        return dated(document, source, format)
    except CoreventError as error:
        return source.error(str(error), source.line)


def _judged(records: Iterator[Document | InputError]) -> Iterator[Document | InputError]:
    """Call a file unreadable if it has nothing but bad records."""
    errors: list[InputError] = []
    for record in islice(records, _MOST_HELD):
        if not isinstance(record, InputError):
            return chain(errors, [record], records)
        errors.append(record)
    if len(errors) == _MOST_HELD:
        return chain(errors, records)
    return (UnreadableFile(*error.args) for error in errors)


def _admit(document: Document, source: Source, seen: SeenIds) -> Document | InputError:
    if len(document.text) > source.options.max_document_length:
        return source.too_long("the document", "max_document_length", source.line)
    if not source.options.allow_repeated_ids and not seen.add(document.id):
        return source.error(
            f'the document id "{shorten(document.id)}" is repeated. '
            "Give each document an id of its own, or pass --allow-repeated-ids.",
            source.line,
        )
    if document.mentions and not source.annotations:
        return replace(document, mentions=(), relations=None)
    return document


def strictly(records: Records) -> Iterator[Document]:
    """Yield the documents, and raise the first error."""
    for record in records:
        if isinstance(record, InputError):
            raise record
        yield record
