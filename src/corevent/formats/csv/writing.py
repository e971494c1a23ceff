"""Writing a table for a spreadsheet: a mention a row, or an event a row."""

import json
import math
import re
import tempfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any, TextIO

from corevent.document import Chain, Document, Mention, Span
from corevent.document.extra import Copy
from corevent.errors import warn
from corevent.formats.csv.layers import PREFIX, LayerCells, header
from corevent.formats.registry.layers import INTERNAL_KEYS, LAYERS, NULL_TYPE
from corevent.formats.registry.output import Output
from corevent.io.fields import free_name
from corevent.text.sentences import sentence_spans

HOLDS = tuple(layer for layer in LAYERS if layer != "annotated")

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
# A spreadsheet that expects another separator ignores our quotes, and begins a cell after each of these.
_INNER_FORMULA = re.compile(r"""(?<=[;\t\r\n])('*+)(?=[ "]*+[=+\-@＝＋－＠])""")
_NEEDS_QUOTES = re.compile(r'[,;\t\r\n"]')
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")

Row = dict[str, Any]


def write(documents: Iterable[Document], output: Output) -> None:
    kind = output.options.rows

    def rows_of(document: Document) -> Iterable[Row]:
        return _review_rows(document) if kind == "sentences" else table_rows(document, kind, stored=True)

    rows = (row for document in documents for row in rows_of(document))
    if not write_table(
        rows, COLUMNS["events" if kind == "events" else "mentions"], output.stream, output.name
    ):
        warn("the table has only its header: a row is a mention or an event, and there are none.")


def write_table(rows: Iterable[Row], first_columns: Iterable[str], stream: TextIO, file_name: str) -> int:
    """Write rows, and count them. They wait in a temporary file, because the header must name the keys of all."""
    columns = dict.fromkeys(first_columns)
    count, is_ascii = 0, True
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="\n") as spool:
        for row in rows:
            columns.update(dict.fromkeys(row))
            line = json.dumps({name: _cell(value) for name, value in row.items()}, ensure_ascii=False)
            count, is_ascii = count + 1, is_ascii and line.isascii()
            spool.write(line + "\n")
        # Without the mark Excel takes UTF-8 for Windows-1252; in a pipe it would only be in the way.
        if not is_ascii and file_name not in ("-", "-.tsv"):
            stream.write("\ufeff")
        delimiter = "\t" if file_name.endswith((".tsv", ".tsv.gz")) else ","
        names = header(columns)
        stream.write(_line(map(_cell, names.values()), delimiter))
        spool.seek(0)
        for cells in map(json.loads, spool):
            stream.write(_line((cells.get(key, "") for key in names), delimiter))
    return count


def _review_rows(document: Document) -> list[Row]:
    """Give each annotated sentence a row of its own, which stays when its mentions' rows are deleted."""
    fields = _user_fields(_passed_through(document), COLUMNS["mentions"]) | LayerCells(document).of_document()
    rows = [
        {"id": document.id, "sentence": document.text[start:end], "sentence_start": start} | fields
        for start, end in sentence_spans(document.text)
        if document.is_annotated(start) and document.is_annotated(end - 1)
    ]
    rows += table_rows(document, "mentions", stored=True)
    return sorted(rows, key=itemgetter("sentence_start"))


def table_rows(document: Document, rows: str, *, stored: bool = False) -> Iterator[Row]:
    """Yield a row for each of a document's "mentions" or "events". `header` orders and names their keys.

    With `stored`, a mention's row also has what is needed only to read it back.
    """
    fields = _user_fields(_passed_through(document), COLUMNS[rows])
    sentences, layers = sentence_spans(document.text), LayerCells(document)
    chains = document.chains if rows == "events" else (Chain((each,)) for each in document.mentions)
    for number, chain in enumerate(chains):
        cells = _describe(chain, document, sentences)
        row = {name: cells[name] for name in COLUMNS[rows]}
        if rows == "events":
            yield row | fields | layers.shown(chain, chain.arguments)
        else:
            row |= {f"{MENTION_PREFIX}{key}": value for key, value in _passed_through(chain[0]).items()}
            yield (
                row
                | fields
                | layers.shown(chain, chain[0].arguments)
                | (layers.stored(number) if stored else {})
            )


def _passed_through(holder: Document | Mention) -> dict[str, Any]:
    """A string that a layer was read from keeps its column, as it may be the user's own after all."""
    return {
        key: value
        for key, value in holder.extra.items()
        if isinstance(value, str) or not isinstance(value, Copy)
    }


def unguard(cell: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    cell = cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
    return _INNER_FORMULA.sub(lambda found: found[1][1:], cell)


def _line(cells: Iterable[str], delimiter: str) -> str:
    """The csv module quotes for one separator, but a spreadsheet may split at several."""
    quoted = ('"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell for cell in cells)
    return delimiter.join(quoted) + "\r\n"


def _cell(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        value = json.dumps(value, ensure_ascii=False, default=str)
    cell = "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)
    cell = _INNER_FORMULA.sub(r"'\1", cell)
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _user_fields(extra: Mapping[str, Any], ours: tuple[str, ...]) -> Row:
    fields = {}
    for key, value in extra.items():
        is_taken = str(key).lower() in ours or str(key).startswith((MENTION_PREFIX, PREFIX))
        if key not in INTERNAL_KEYS:
            fields[free_name(key, extra) if is_taken else str(key)] = value
    return fields


def _describe(chain: Chain, document: Document, sentences: list[Span]) -> Row:
    """Fill the columns of both tables. A mention's row is that of a chain of one."""
    first = chain[0]
    start, end = _around(first, document.text, sentences)
    return {
        "id": document.id,
        "trigger": first.text,
        "triggers": "; ".join(mention.text for mention in chain.mentions),
        "type": chain.type or (NULL_TYPE if any(mention.typed for mention in chain.mentions) else None),
        "realis": chain.realis,
        "chain": first.chain,
        "score": max(
            (mention.score for mention in chain.mentions if mention.score is not None), default=None
        ),
        "mentions": len(chain),
        "sentence": document.text[start:end],
        "start": first.start,
        "end": first.end,
        "pieces": " ".join(f"{start}..{end}" for start, end in first.pieces),
        "sentence_start": start,
    }


def _around(mention: Mention, text: str, sentences: list[Span]) -> Span:
    """Find the sentence, or sentences, that a mention lies in."""
    first = bisect_right(sentences, mention.start, key=itemgetter(0)) - 1
    last = bisect_left(sentences, mention.end, key=itemgetter(1))
    start = sentences[first][0] if first >= 0 else 0
    end = sentences[last][1] if last < len(sentences) else len(text)
    return max(start, mention.start - _MOST_CONTEXT), min(end, mention.end + _MOST_CONTEXT)
