"""Finding a document's date among its columns or keys."""

import re
from dataclasses import replace

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.formats.registry.source import Source
from corevent.io.fields import find_field, find_keys, paths, value_at
from corevent.io.notes import shorten, some
from corevent.values.dates import AmbiguousDateError, document_date, own_date

# The formats whose fields the user names.
_WITH_FIELDS = ("csv", "jsonl", "parquet", "spreadsheet")
_UNUSED = "and were not used (write them as year-month-day, such as 2024-03-07)"
_AMBIGUOUS = f"dates that could be day-first or month-first, {_UNUSED}"
_SERIAL = f"dates that look like a spreadsheet's day numbers, {_UNUSED}"


def dated(document: Document, source: Source, format: str) -> Document:
    """Give a document the date in the field that the user named, or else in one called `date`."""
    chosen = source.options.date_field
    if document.date is None and document.extra:
        extra = dict(document.extra)
        if day := own_date(extra):
            document = replace(document, date=day, extra=extra)
    if chosen is not None and (keys := find_keys(document.extra, chosen)) is not None:
        raw = value_at(document.extra, keys)
        return document if raw is None or not str(raw).strip() else replace(document, date=document_date(raw))
    if chosen is not None and format in _WITH_FIELDS:
        others = some(paths(document.extra), 40) or "none"
        raise CoreventError(
            f'there is no "{chosen}" field. The other fields are: {others}. Name the right one with --date-field.'
        )
    if document.date is None and (key := find_field(map(str, document.extra), "date")) is not None:
        raw = document.extra[key]
        try:
            document_date(raw)
        except AmbiguousDateError:
            source.notes.add(_AMBIGUOUS, f'{source.name}, "{shorten(str(raw))}"')
        except CoreventError:
            # Nobody said that this field holds a date, so only what looks like one is remarked on.
            if re.fullmatch(r"[34]\d{4}(?:\.\d+)?", str(raw)):
                source.notes.add(_SERIAL, f'{source.name}, "{shorten(str(raw))}"')
    return document
