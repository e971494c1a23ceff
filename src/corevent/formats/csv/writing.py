"""Writing a table for a spreadsheet: a mention a row, or an event a row."""

import csv
import json
import math
import re
import tempfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from corevent.document import Document, Mention, Span
from corevent.formats.registry.layers import INTERNAL_KEYS, NULL_TYPE
from corevent.formats.registry.output import Output
from corevent.io.fields import free_name
from corevent.io.notes import warn
from corevent.text.sentences import sentence_spans

HOLDS = ("text", "type", "realis", "chain", "score", "pieces", "extra", "mention_extra")

_LABELS = ("type", "realis", "chain", "score")
COLUMNS = {
    "mentions": ("id", "trigger", *_LABELS, "sentence", "start", "end", "pieces", "sentence_start"),
    "events": ("id", "triggers", *_LABELS, "mentions", "sentence", "start", "end"),
}
MENTION_PREFIX = "mention."

# A text with no full stops would otherwise be repeated whole in every row.
_MOST_CONTEXT = 1000
# Apostrophes are matched too, so that the guard can be taken off again without doubt.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")

Row = dict[str, Any]


def write(documents: Iterable[Document], output: Output) -> None:
    """Rows wait in a temporary file, because the header must name the fields of every document."""
    columns = dict.fromkeys(COLUMNS[output.options.rows])
    is_ascii = True
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="\n") as spool:
        for document in documents:
            for row in table_rows(document, output.options.rows):
                columns.update(dict.fromkeys(row))
                line = json.dumps({name: _cell(value) for name, value in row.items()}, ensure_ascii=False)
                is_ascii = is_ascii and line.isascii()
                spool.write(line + "\n")
        if not spool.tell():
            warn("the table has only its header: a row is a mention or an event, and there are none.")
        # Without the mark Excel takes UTF-8 for Windows-1252; in a pipe it would only be in the way.
        if not is_ascii and output.name not in ("-", "-.tsv"):
            output.stream.write("\ufeff")
        writer = csv.writer(
            output.stream, delimiter="\t" if output.name.endswith((".tsv", ".tsv.gz")) else ","
        )
        writer.writerow(map(_cell, columns))
        spool.seek(0)
        writer.writerows([cells.get(name, "") for name in columns] for cells in map(json.loads, spool))


def table_rows(document: Document, rows: str) -> Iterator[Row]:
    """Yield a row for each of a document's "mentions" or "events", with the user's fields after ours."""
    fields = _user_fields(document.extra, COLUMNS[rows])
    for row in _event_rows(document) if rows == "events" else _mention_rows(document):
        yield row | fields


def unguard(cell: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        value = json.dumps(value, ensure_ascii=False, default=str)
    cell = "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _user_fields(extra: Mapping[str, Any], ours: tuple[str, ...]) -> Row:
    fields = {}
    for key, value in extra.items():
        is_taken = str(key).lower() in ours or str(key).startswith(MENTION_PREFIX)
        if key not in INTERNAL_KEYS:
            fields[free_name(key, extra) if is_taken else str(key)] = value
    return fields


def _mention_rows(document: Document) -> Iterator[Row]:
    context = _Context(document.text)
    for mention in document.mentions:
        start, end = context.around(mention)
        yield {
            "id": document.id,
            "trigger": mention.text,
            "type": mention.type or (NULL_TYPE if mention.typed else None),
            "realis": mention.realis,
            "chain": mention.chain,
            "score": mention.score,
            "sentence": document.text[start:end],
            "start": mention.start,
            "end": mention.end,
            "pieces": " ".join(f"{start}..{end}" for start, end in mention.pieces),
            "sentence_start": start,
        } | {f"{MENTION_PREFIX}{key}": value for key, value in mention.extra.items()}


def _event_rows(document: Document) -> Iterator[Row]:
    context = _Context(document.text)
    for chain in document.chains:
        start, end = context.around(chain[0])
        yield {
            "id": document.id,
            "triggers": "; ".join(mention.text for mention in chain),
            "type": chain.type or (NULL_TYPE if any(mention.typed for mention in chain) else None),
            "realis": chain.realis,
            "chain": chain[0].chain,
            "score": max((mention.score for mention in chain if mention.score is not None), default=None),
            "mentions": len(chain),
            "sentence": document.text[start:end],
            "start": chain[0].start,
            "end": chain[0].end,
        }


class _Context:
    """Finds the sentence, or sentences, that a mention lies in."""

    def __init__(self, text: str) -> None:
        spans = sentence_spans(text)
        self._starts = [0, *(start for start, _ in spans)]
        self._ends = [*(end for _, end in spans), len(text)]

    def around(self, mention: Mention) -> Span:
        start = self._starts[bisect_right(self._starts, mention.start) - 1]
        end = self._ends[bisect_left(self._ends, mention.end)]
        return max(start, mention.start - _MOST_CONTEXT), min(end, mention.end + _MOST_CONTEXT)
