"""Writing a table for a spreadsheet: a mention a row, or an event a row."""

import csv
import json
import math
import re
import tempfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any

from corevent.document import Chain, Document, Mention, Span
from corevent.errors import warn
from corevent.formats.registry.layers import INTERNAL_KEYS, NULL_TYPE
from corevent.formats.registry.output import Output
from corevent.io.fields import free_name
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
        delimiter = "\t" if output.name.endswith((".tsv", ".tsv.gz")) else ","
        writer = csv.writer(output.stream, delimiter=delimiter)
        writer.writerow(map(_cell, columns))
        spool.seek(0)
        writer.writerows([cells.get(name, "") for name in columns] for cells in map(json.loads, spool))


def table_rows(document: Document, rows: str) -> Iterator[Row]:
    """Yield a row for each of a document's "mentions" or "events", with the user's fields after ours."""
    fields = _user_fields(document.extra, COLUMNS[rows])
    sentences = sentence_spans(document.text)
    for chain in document.chains if rows == "events" else (Chain((each,)) for each in document.mentions):
        cells = _describe(chain, document, sentences)
        extra = {} if rows == "events" else chain[0].extra
        own = {f"{MENTION_PREFIX}{key}": value for key, value in extra.items()}
        yield {name: cells[name] for name in COLUMNS[rows]} | own | fields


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
