"""Examples of event types: a table of `type` and `text` with the triggers in square brackets, or annotated files.

A row becomes a document in which only the brackets are annotated, since its other words may well be events.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from corevent.document import Document, Mention, require_text
from corevent.errors import CoreventError, InputError
from corevent.formats import csv, registry
from corevent.formats.csv.review import NO_EVENT
from corevent.formats.registry.folders import list_entries
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.reading import Sources
from corevent.formats.registry.recognition import recognise
from corevent.formats.registry.source import Source
from corevent.io.fields import find_field
from corevent.io.notes import Notes, shorten, some
from corevent.io.table import Header, find_header, read_rows

_TABLES = ("csv", "spreadsheet", "parquet", "jsonl")
_ARTICLES = ("markup", "webpage", "pdf", "docx", "mail")
_BRACKET = re.compile(r"(\\?[\[\]])")
_HEADERLESS = re.compile(r"\s*[^,;\t\n\[]*([,;\t])( ?)[^\n]*\[")
_COUNTER_EXAMPLES = re.compile(r"\A(?:\s*[,;\t][^\n\[]*\n)+")
_LIKE = "Toyota [recalled] 40,000 cars."
_LITERAL = r"A bracket of the text itself is written \[ or \]."
_MOST_SHOWN = 10


def read_examples(source: Sources, *, format: str | None = None, **options: Any) -> list[Document]:
    """Read files and folders of examples. The arguments are those of `read`."""
    chosen, notes = ReadOptions.of(options), Notes()
    shared: dict[Any, Any] = {}
    records: list[Document | InputError] = []
    named = None if format is None else registry.usual_name(format, "read")
    for path, name, stem in list_entries(source, named, chosen, annotations=True):
        with closing(Source(path, chosen, stem, notes, True, shared)) as file, file.at(None):
            records += _records(file, name or recognise(file))
    notes.flush()
    return _all_or_errors(records)


def given_examples(items: Iterable[Any]) -> list[Document]:
    """Take annotated documents, pairs of a type and a text, or mappings with those keys."""
    records: list[Document | InputError] = []
    for position, item in enumerate(items):
        try:
            records.append(require_text(item) if isinstance(item, Document) else example(*_pair(item)))
        except CoreventError as error:
            records.append(InputError(f"example {position}, counting from 0", str(error)))
    return _all_or_errors(records)


def example(label: object, marked: str) -> Document:
    """Make a document of a row. One with no type denies its bracketed words, or with no brackets all of them."""
    name = _type(label)
    text, spans = _unbracketed(marked.strip())
    if name and not spans:
        raise CoreventError(
            f'"{shorten(marked.strip())}" has no trigger. Put it in square brackets, as in: {_LIKE}'
        )
    mentions = [Mention(*span, type=name, typed=True) for span in spans]
    return Document(text, mentions, annotated=spans or None)


def _records(source: Source, format: str) -> Iterator[Document | InputError]:
    if format == "text" and not _is_table(source):
        raise source.error(
            f'this is neither a table with a "type" and a "text" column nor annotated. A row reads: Recall, {_LIKE}'
        )
    format = "csv" if format == "text" else format
    for record in _typed_table(source) if format == "csv" else registry.module(format).read(source):
        if isinstance(record, InputError):
            yield record
        elif len(record.text) > source.options.max_document_length:
            yield source.too_long("the document", "max_document_length", source.line)
        elif format in _TABLES and not _is_annotated(record, source):
            label = _type_field(record, source, is_needed=format != "jsonl")
            yield source.attempt(source.line, example, label, record.text)
        elif format in _ARTICLES:
            raise source.error(
                "this is an article with no annotations. Give a table of examples, or annotated files."
            )
        else:
            yield require_text(record)


def _is_annotated(record: Document, source: Source) -> bool:
    return bool(record.mentions or source.lists_mentions) or record.annotated is not None


def _is_table(source: Source) -> bool:
    """Say whether a text file is a table under another name: most lines have a type and brackets."""
    lines = [line for line in source.head.splitlines() if line.strip()]
    return 2 * sum(bool(_HEADERLESS.match(line)) for line in lines) > len(lines)


def _typed_table(source: Source) -> Iterator[Document | InputError]:
    """Read a CSV file as people type one: perhaps with no header, and with no quotes around the text."""
    header = find_header(source, lambda cells: csv.is_header(cells, source))
    if header is None or not csv.is_header(header.cells, source):
        # A counter-example may have no brackets, but a line with a first cell and none may be an unknown header.
        if (first := _HEADERLESS.match(_COUNTER_EXAMPLES.sub("", source.head))) is None:
            raise source.error('there is no header that names a "type" and a "text" column. Add one.')
        header = Header(0, first[1], ["type", "text"], bool(first[2]))
    runs_on = find_field(header.names[-1:], source.options.text_field or "text") is not None
    header = replace(header, runs_on=runs_on and len(header.cells) > 1)
    return csv.read_table(source, header, read_rows(source, header))


def _type_field(record: Document, source: Source, *, is_needed: bool) -> object:
    """Find a row's type. In JSON a counter-example may leave it out, but it is not to go by another name."""
    column = find_field(record.extra, "type")
    if column is None and (is_needed or ("[" in record.text and record.extra)):
        others = f" The others are: {some(list(record.extra), 20)}." if record.extra else ""
        reason = f'there is no "type" beside "text".{others} A counter-example has an empty one.'
        raise source.error(reason, source.line)
    return record.extra.get(column or "")


def _pair(item: object) -> tuple[object, str]:
    if isinstance(item, Mapping):
        keys = list(map(str, item))
        item = tuple(item.get(find_field(keys, name)) for name in ("type", "text"))
    if not (isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], str)):
        raise CoreventError(
            'give a type and a text, such as ("Recall", "Toyota [recalled] cars."), or a Document.'
        )
    return item[0], item[1]


def _type(label: object) -> str | None:
    if label is None or label != label:  # pandas reads an empty cell as NaN.
        return None
    if isinstance(label, bool) or not isinstance(label, str | int):
        raise CoreventError(f"a type is one name, such as Recall, not {shorten(repr(label))}")
    name = " ".join(str(label).split())
    return None if not name or name.lower() in NO_EVENT else name


def _unbracketed(marked: str) -> tuple[str, list[tuple[int, int]]]:
    text, spans, opened = "", [], None
    unbalanced = CoreventError(f'the square brackets in "{shorten(marked)}" do not pair up. {_LITERAL}')
    for part in _BRACKET.split(marked):
        if part not in ("[", "]"):
            text += part[1] if part in (r"\[", r"\]") else part
        elif (part == "[") != (opened is None):
            raise unbalanced
        elif opened is None:
            opened = len(text)
        else:
            inside = text[opened:]
            if not any(map(str.isalpha, inside)):
                raise CoreventError(f'the brackets "[{shorten(inside)}]" hold no word. {_LITERAL}')
            spans.append((len(text) - len(inside.lstrip()), opened + len(inside.rstrip())))
            opened = None
    if opened is not None:
        raise unbalanced
    return text, spans


def _all_or_errors(records: list[Document | InputError]) -> list[Document]:
    """Name every bad row at once, so that one pass corrects them."""
    errors = [record for record in records if isinstance(record, InputError)]
    if len(errors) == 1:
        raise errors[0]
    if errors:
        more = f"\nand {len(errors) - _MOST_SHOWN:,} more" if len(errors) > _MOST_SHOWN else ""
        listed = "\n".join(map(str, errors[:_MOST_SHOWN]))
        raise CoreventError(f"{len(errors):,} examples cannot be read:\n{listed}{more}")
    return [record for record in records if isinstance(record, Document)]
