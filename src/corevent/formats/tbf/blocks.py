"""The lines of a TBF file, checked and gathered by document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from corevent.document import Relation
from corevent.errors import InputError
from corevent.formats.registry.source import Source
from corevent.io.notes import shorten

BEGIN, END = "#BeginOfDocument", "#EndOfDocument"

_MARKER = re.compile(r"#\s*(?:(BeginOfDocument)|EndOfDocument)\s*(.*)", re.IGNORECASE | re.DOTALL)
_SPACE = " \t\r\n\f\v"
_NUGGET_COLUMNS = 7


class Row(NamedTuple):
    """A nugget's line."""

    line: int
    span: str
    text: str
    type: str
    realis: str
    confidence: str


@dataclass
class Block:
    """One document: its nuggets by id, in the order of their lines, and its chains with their lines."""

    id: str
    line: int
    rows: dict[str, Row] = field(default_factory=dict)
    clusters: list[tuple[int, list[str]]] = field(default_factory=list)
    relations: list[tuple[str, list[str]]] = field(default_factory=list)
    error: InputError | None = None


def blocks(source: Source) -> Iterator[Block]:
    """Yield each document's block. A bad line spoils its block; a missing marker spoils the file."""
    block = None
    for number, raw in source.lines():
        line = raw.strip(_SPACE)
        if not line:
            continue
        if line[0] != "#":
            if block is None:
                raise source.error(f'this line is in no document. Put "{BEGIN} ID" above it.', number)
            if source.annotations and block.error is None and (problem := _add(block, line, number)):
                block.error = source.error(problem, number)
        elif marker := _MARKER.fullmatch(line):
            if not marker[1]:
                if block is None:
                    raise source.error(f"this {END} ends no document. Remove it.", number)
                yield block
                block = None
            elif block is not None:
                raise _unclosed(source, block, f"before line {number}")
            elif not marker[2]:
                raise source.error(f"the document has no id. Write it after {BEGIN}.", number)
            else:
                block = Block(marker[2], number)
    if block is not None:
        raise _unclosed(source, block, "at the end, if the file was not cut short")


def chains(block: Block, source: Source) -> dict[str, int]:
    """Give each nugget's id the number of its chain. A nugget in no cluster has one of its own."""
    lines: dict[str, int] = {}
    for number, members in block.clusters:
        for name in members:
            if name not in block.rows:
                reason = f'this document has no mention "{shorten(name)}". Correct the id, or remove it.'
                raise source.error(reason, number)
            if lines.setdefault(name, number) != number:
                raise source.error(
                    f'"{shorten(name)}" is in the chain on line {lines[name]} too. '
                    "Write each whole chain on one line.",
                    number,
                )
    return {name: lines.get(name, row.line) for name, row in block.rows.items()}


def relations(block: Block, source: Source) -> list[Relation] | None:
    """Read the links of the sequencing task, @After and @Subevent, as they are named and ordered."""
    positions = {name: index for index, name in enumerate(block.rows)}
    found = [
        Relation(kind, positions[members[0]], positions[members[1]])
        for kind, members in block.relations
        if kind and len(members) == len(positions.keys() & members) == 2
    ]
    source.notes.add(
        "relations that do not join two mentions were left out",
        source.name,
        len(block.relations) - len(found),
    )
    return found or None


def _add(block: Block, line: str, number: int) -> str | None:
    """Add a line to its block, or say what is wrong with it."""
    cells = line.split("\t")
    if line[0] == "@":
        if len(cells) != 3:
            return 'a relation needs 3 columns with tabs between, as in "@Coreference", "R1", "E1,E3".'
        kind, members = cells[0][1:].strip(), [name.strip() for name in cells[2].split(",") if name.strip()]
        if kind.lower() == "coreference":
            block.clusters.append((number, members))
        else:
            block.relations.append((kind, members))
        return None
    if len(cells) < _NUGGET_COLUMNS:
        return (
            f"a nugget needs {_NUGGET_COLUMNS} columns with tabs between (run, document, id, span, text, "
            f"type, realis), and this line has {len(cells)}."
        )
    name = cells[2].strip()
    if name in block.rows:
        return f'the mention id "{shorten(name)}" is on line {block.rows[name].line} too. Rename one.'
    confidence = cells[_NUGGET_COLUMNS] if len(cells) > _NUGGET_COLUMNS else ""
    block.rows[name] = Row(number, cells[3], cells[4], cells[5].strip(), cells[6].strip(), confidence)
    return None


def _unclosed(source: Source, block: Block, where: str) -> InputError:
    return source.error(f'the document "{shorten(block.id)}" has no {END}. Add it {where}.', block.line)
