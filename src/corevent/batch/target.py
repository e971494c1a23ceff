"""Where a run's documents go."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path

from corevent import formats
from corevent.batch.journal import Journal
from corevent.document import Document
from corevent.errors import CoreventError
from corevent.formats.jsonl import from_record
from corevent.formats.registry.writing import check_rows
from corevent.io.discovery import as_path
from corevent.io.output import is_device, text_stream


class Target:
    """A file or folder, a stream, or a function, checked when it is made.

    `file` is None unless the output can be put in place at the end, which resuming needs.
    """

    def __init__(
        self,
        given: str | PathLike[str] | Callable[[Document], None],
        format: str | None,
        options: formats.WriteOptions,
        *,
        inputs: Iterable[Path],
    ) -> None:
        self._given = given
        self._named_format = format
        # The workers have applied the filters.
        self._options = asdict(replace(options, only_type=(), only_realis=()))
        self.format: str | None = None
        self.file: Path | None = None
        if not callable(given):
            self.format = formats.check_target(given, format=format, inputs=inputs)
            if not is_device(path := as_path(given)):
                self.file = path.resolve() if path.is_symlink() or path.name in ("", "..") else path
        check_rows(self.format, options.rows)
        stem = self.file or Path("corevent")
        self.skipped_file = stem.with_name(f"{stem.name}.skipped.log")

    def write(self, lines: Iterable[bytes]) -> None:
        """Pass on documents, given as JSONL."""
        if callable(self._given):
            for document in _documents(lines):
                self._given(document)
        elif self.format == "jsonl":
            _copy(lines, as_path(self._given))
        else:
            formats.write(_documents(lines), self._given, format=self._named_format, **self._options)

    def complete(self, journal: Journal) -> None:
        """Put the whole output in place."""
        if self.format == "jsonl" and journal.output.suffix.lower() != ".gz":
            journal.become_output()
        else:
            self.write(journal.lines())


def _documents(lines: Iterable[bytes]) -> Iterator[Document]:
    return (from_record(json.loads(line)) for line in lines)


def _copy(lines: Iterable[bytes], path: Path) -> None:
    try:
        with text_stream(path, errors="strict") as stream:
            for line in lines:
                stream.write(line.decode())
    except BrokenPipeError:
        raise
    except OSError as error:
        place = "standard output" if str(path) == "-" else path
        raise CoreventError(f"{place}: cannot write it: {error.strerror}.") from error
