"""Reading back a table with a mention a row, after it was perhaps sorted or corrected in a spreadsheet."""

import json
import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import Any

from corevent.document import Document, Mention, Relation, Span
from corevent.document.extra import claim, read_arguments, read_relations
from corevent.errors import CoreventError, InputError
from corevent.formats.csv.layers import ARGUMENTS, NUMBER, RELATIONS, take_layers
from corevent.formats.csv.review import has_mention, is_sentence_row, reviewed, with_offsets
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
            yield source.attempt(rows[0][0], _document, source, id, rows, "trigger" in names.values())


def _document(source: Source, id: str, rows: list[Row], has_triggers: bool) -> Document:
    layers = {}
    starts = {cells["sentence"]: cells["sentence_start"] for _, cells in rows if cells["sentence_start"]}
    for line, cells in rows:
        cells["sentence_start"] = cells["sentence_start"] or starts.get(cells["sentence"], "")
        with source.at(line):
            layers[line] = take_layers(cells)
    text = _text(source, rows, layers)
    chains: dict[str, int] = {}
    mentions = []
    kept = [(line, cells) for line, cells in rows if source.annotations and has_mention(cells, has_triggers)]
    for line, cells in kept:
        with source.at(line):
            cells = with_offsets(cells, _whole(cells, "sentence_start"))
            mentions.append(_with_layers(_mention(cells, chains), layers[line], text))
            # Checked one by one, so that an error names its own row.
            Document(text, mentions[-1:])
    first, own = rows[0][1], layers[rows[0][0]]
    extra = {name: first[name] for name in first if name not in _OURS and not name.startswith(MENTION_PREFIX)}
    is_layered = any(NUMBER in each for each in layers.values())
    story = own.get("story") or (claim(extra, "story", str) if is_layered else None)
    relations = _relations([layers[line] for line, _ in kept])
    return Document(
        text,
        mentions,
        id=id,
        annotated=_annotated([cells for _, cells in rows]),
        extra=extra,
        date=own.get("date"),
        story=story,
        relations=relations,
    )


def _annotated(rows: list[dict[str, str]]) -> list[Span] | None:
    """A table of sentences says nothing of those that it lacks, so predictions there are not judged."""
    if not any(map(is_sentence_row, rows)):
        return None
    return reviewed((start := _whole(each, "sentence_start"), start + len(each["sentence"])) for each in rows)


def _with_layers(mention: Mention, layers: dict[str, Any], text: str) -> Mention:
    arguments = read_arguments(layers[ARGUMENTS], text) if ARGUMENTS in layers else None
    salience = _score(layers.get("salience", "").strip())
    return (
        replace(mention, arguments=arguments, salience=salience, event=layers.get("event"))
        if layers
        else mention
    )


def _relations(layers: list[dict[str, Any]]) -> list[Relation] | None:
    """Relations name mentions by the numbers that they had, before rows were sorted or deleted."""
    if not any(RELATIONS in own for own in layers):
        return None
    places = {_whole(own, NUMBER): place for place, own in enumerate(layers) if NUMBER in own}
    return [
        replace(relation, source=places[relation.source], target=places[relation.target])
        for own in layers
        for relation in read_relations(own.get(RELATIONS, []), sys.maxsize)
        if relation.source in places and relation.target in places
    ]


def _text(source: Source, rows: list[Row], layers: dict[int, dict[str, Any]]) -> str:
    """Put each sentence at its offset, and each argument, which may lie in another. Spaces fill the gaps."""
    sentences = []
    for line, cells in rows:
        with source.at(line):
            sentences.append((_whole(cells, "sentence_start"), cells["sentence"]))
        quoted = list(_quoted(layers[line].get(ARGUMENTS)))
        if max(sentences[-1:] + quoted)[0] > source.options.max_document_length:
            raise source.too_long("the document", "max_document_length", line)
        sentences += quoted
    parts, length = [], 0
    for start, sentence in sorted(sentences):
        parts.append(" " * (start - length) + sentence[max(0, length - start) :])
        length += len(parts[-1])
    return "".join(parts)


def _quoted(arguments: Any) -> Iterator[tuple[int, str]]:
    for each in arguments if isinstance(arguments, list) else ():
        if isinstance(each, dict) and type(each.get("start")) is int and isinstance(each.get("text"), str):
            yield each["start"], each["text"]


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
