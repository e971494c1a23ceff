"""From articles to a table of events, as a file or a page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from corevent import formats
from corevent.batch import Summary
from corevent.batch.job import split_options
from corevent.collection.table import Row, tabulate
from corevent.document import Document, label_key
from corevent.errors import CoreventError, warn
from corevent.extractor import Extractor
from corevent.io.discovery import as_path
from corevent.reports import files, gathering, page

_WRITERS: dict[str, Callable[[Sequence[Row], Path], None]] = {
    ".xlsx": files.write_xlsx,
    ".csv": files.write_csv,
    ".parquet": files.write_parquet,
    ".geojson": files.write_geojson,
}
_PAGES = (".html", ".htm")
_ON_ERROR = ("stop", "skip", "skip-files")


@dataclass(frozen=True)
class Report:
    """What `report` wrote: the rows, and how many documents were read and extracted, and records skipped."""

    rows: list[dict[str, Any]]
    documents: int
    extracted: int
    skipped: int


def report(
    source: str | PathLike[str] | Iterable[str | PathLike[str]] | Document | Iterable[Document],
    target: str | PathLike[str],
    *,
    all: bool = False,
    extractor: Extractor | Callable[[], Extractor] | None = None,
    extract: bool = False,
    date: object = None,
    source_format: str | None = None,
    keep_mentions: bool = False,
    keep_labels: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    on_error: str = "stop",
    on_progress: Callable[[Summary], None] | None = None,
    **options: Any,
) -> Report:
    """Write a table with one row an event, as .html, .xlsx, .csv, .parquet or .geojson.

    `source` is documents that have their events, or files and folders. Raw texts in files go through `extractor`,
    by default the embedded model with `news` types, as everything does with `extract`.
    What is not yet linked is linked. The table holds the main events, or `all`.
    The other arguments are those of `corevent.run`; `only_type` and `only_realis` choose rows.
    """
    path = as_path(target)
    if path.suffix.lower() not in (*_PAGES, *_WRITERS):
        raise CoreventError(
            f"{path}: the name does not say which report to write. End it in .html, .xlsx, .csv, .parquet or .geojson."
        )
    if on_error not in _ON_ERROR:
        raise CoreventError(f"--on-error must be one of {', '.join(_ON_ERROR)}, not {on_error!r}")
    reading, writing = split_options(options)
    keep = keep_mentions or keep_labels
    given: list[Any] = (
        [source] if isinstance(source, str) or not isinstance(source, Iterable) else list(source)
    )
    if any(not isinstance(each, Document) for each in given):
        records = formats.iter_records(
            given, format=source_format, annotations=keep or not extract, **asdict(reading)
        )
        formats.check_target(path, format="jsonl", inputs=records.files)
        gathered = gathering.gather(records, on_error=on_error, all_raw=extract or keep)
    else:
        formats.check_target(path, format="jsonl")
        gathered = gathering.Gathered(raw=given) if extract or keep else gathering.Gathered(extracted=given)
    documents = gathered.extracted
    if gathered.raw:
        documents = documents + gathering.extract(
            gathered.raw,
            extractor if isinstance(extractor, Extractor) else (extractor or gathering.news_extractor)(),
            date=date,
            keep_mentions=keep_mentions,
            keep_labels=keep_labels,
            workers=workers,
            scheduler=scheduler,
            on_progress=on_progress,
        )
    documents = gathering.linked(documents)
    rows = tabulate(documents, partial(_is_wanted, everything=all, options=writing))
    advice = _advice(documents, rows, everything=all, options=writing)
    for line in advice:
        warn(line)
    if path.suffix.lower() in _PAGES:
        page.write(rows, path, documents=len(documents), everything=all, advice=advice)
    else:
        _WRITERS[path.suffix.lower()](rows, path)
    return Report([row.cells for row in rows], len(documents), len(gathered.raw), gathered.skipped)


def _is_wanted(row: Row, *, everything: bool, options: formats.WriteOptions) -> bool:
    filters = (
        (row.cells["type"] or "Event", options.only_type),
        (row.cells["realis"] or "", options.only_realis),
    )
    refused = any(labels and label_key(label) not in map(label_key, labels) for label, labels in filters)
    return (everything or row.cells["main"]) and not refused


def _advice(
    documents: Sequence[Document], rows: Sequence[Row], *, everything: bool, options: formats.WriteOptions
) -> list[str]:
    """Explain an empty table, or empty columns, and say what would fill them."""
    mentions = [mention for document in documents for mention in document.mentions]
    if not mentions:
        return [
            "the table is empty: the articles have no events."
            if documents
            else "there are no articles to read."
        ]
    if not rows:
        filtered = options.only_type or options.only_realis
        what = "event" if everything else "main event"
        reason = f"no {what} has that type and realis" if filtered else "none of the events is a main one"
        return [
            f"the table is empty: {reason}." + ("" if everything else " --all gives the other events too.")
        ]
    if not any(mention.arguments is not None for mention in mentions):
        return ["these events have no arguments, so the table has no participants, places or tolls."]
    if not any(document.date for document in documents) and not all(row.cells["date"] for row in rows):
        return [
            'the articles have no dates, so a time such as "on Tuesday" is left empty. '
            "Give one with --date, or name the field that holds it with --date-field."
        ]
    return []
