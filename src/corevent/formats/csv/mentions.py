"""Reading back a table with a mention a row, after it was perhaps sorted or corrected in a spreadsheet."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

from corevent.document import Document, Mention
from corevent.errors import CoreventError, InputError
from corevent.formats.csv.writing import COLUMNS, MENTION_PREFIX, unguard
from corevent.formats.registry.layers import read_type
from corevent.formats.registry.source import Source
from corevent.io.notes import shorten
from corevent.io.table import Header

_OURS = COLUMNS["mentions"]
_NEEDED = {"id", "sentence", "sentence_start", "start", "end"}
_BY_DOCUMENT = "SELECT id, line, cells FROM rows ORDER BY min(line) OVER (PARTITION BY id), line"

Row = tuple[int, dict[str, str]]


def is_mention_table(cells: list[str]) -> bool:
    return {cell.strip().lower() for cell in cells} >= _NEEDED


def read_mentions(
    source: Source, header: Header, table: Iterator[tuple[int, list[str] | InputError]]
) -> Iterator[Document | InputError]:
    """A document's rows may lie anywhere, so they are gathered in a temporary database, not in memory."""
    names = {name: name.lower() if name.lower() in _OURS else unguard(name) for name in header.names}
    with closing(sqlite3.connect("", check_same_thread=False)) as store:
        store.execute("CREATE TABLE rows (id, line, cells)")
        for line, row in table:
            if isinstance(row, InputError):
                yield row
            else:
                cells = dict.fromkeys(_OURS, "")
                cells |= {names[name]: unguard(cell) for name, cell in header.label(row).items()}
                store.execute("INSERT INTO rows VALUES (?, ?, ?)", (cells["id"], line, json.dumps(cells)))
        for id, group in groupby(store.execute(_BY_DOCUMENT), key=lambda stored: stored[0]):
            rows = [(line, json.loads(cells)) for _, line, cells in group]
            yield source.attempt(rows[0][0], _document, source, id, rows)


def _document(source: Source, id: str, rows: list[Row]) -> Document:
    text = _text(source, rows)
    chains: dict[str, int] = {}
    mentions = []
    for line, cells in rows if source.annotations else ():
        with source.at(line):
            mentions.append(_mention(cells, chains))
            # Checked one by one, so that an error names its own row.
            Document(text, mentions[-1:])
    own = [name for name in rows[0][1] if name not in _OURS and not name.startswith(MENTION_PREFIX)]
    return Document(text, mentions, id=id, extra={name: rows[0][1][name] for name in own})


def _text(source: Source, rows: list[Row]) -> str:
    """Put each sentence at its offset. Spaces stand for what lay between them."""
    sentences = []
    for line, cells in rows:
        with source.at(line):
            sentences.append((_whole(cells, "sentence_start"), cells["sentence"]))
        if sentences[-1][0] > source.options.max_document_length:
            raise source.too_long("the document", "max_document_length", line)
    parts, length = [], 0
    for start, sentence in sorted(sentences):
        parts.append(" " * (start - length) + sentence[max(0, length - start) :])
        length += len(parts[-1])
    return "".join(parts)


def _mention(cells: dict[str, str], chains: dict[str, int]) -> Mention:
    pieces = re.findall(r"(\d{1,18})\.\.(\d{1,18})", cells["pieces"])
    chain = cells["chain"].strip().removesuffix(".0")
    return Mention(
        _whole(cells, "start"),
        _whole(cells, "end"),
        text=cells["trigger"],
        **read_type(cells["type"].strip()),
        realis=cells["realis"].strip() or None,
        chain=chains.setdefault(chain, len(chains)) if chain else None,
        score=_score(cells["score"].strip()),
        pieces=tuple((int(start), int(end)) for start, end in pieces),
        extra={
            name.removeprefix(MENTION_PREFIX): cell
            for name, cell in cells.items()
            if cell and name.startswith(MENTION_PREFIX)
        },
    )


def _whole(cells: dict[str, str], name: str) -> int:
    if not (number := re.fullmatch(r"\s*(\d{1,18})(?:\.0)?\s*", cells[name])):
        raise CoreventError(f'{name} must be a whole number in plain digits, not "{shorten(cells[name])}".')
    return int(number[1])


def _score(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".")) if cell.lower() not in ("", "nan") else None
    except ValueError:
        raise CoreventError(f'the score must be a number such as 0.9, not "{shorten(cell)}".') from None
