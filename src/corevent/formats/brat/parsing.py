"""The lines of an .ann file, checked and sorted by kind."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from corevent.formats.registry.source import Source
from corevent.io.notes import shorten
from corevent.text.offsets import Extent

_TEXT_BOUND = re.compile(r"(\S+) +(\d{1,18} +\d{1,18}(?: *; *\d{1,18} +\d{1,18})*)(?:[\t ](.*))?", re.DOTALL)
_NOTE = re.compile(r'AnnotatorNotes (\S+)\s+(\{"corevent": \{.*\}\})\s*')
_SHAPES = {"T": "T1<tab>Attack 7 15<tab>attacked", "E": "E1<tab>Attack:T1", "A": "A1<tab>Realis E1 Actual"}


@dataclass
class Annotations:
    """The lines of one .ann file. `references` are the ids that they name, each with its line."""

    spans: dict[str, tuple[str, Extent]] = field(default_factory=dict)
    events: dict[str, tuple[str, str]] = field(default_factory=dict)
    roles: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    notes: dict[str, dict[str, Any]] = field(default_factory=dict)
    attributes: dict[str, dict[str, Any]] = field(default_factory=dict)
    relations: list[tuple[str, list[str]]] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)
    references: list[tuple[str, int]] = field(default_factory=list)


def parse(source: Source) -> Annotations:
    found = Annotations()
    for number, line in source.lines():
        if not line.strip():
            continue
        id, rest = [*line.split(maxsplit=1), ""][:2]
        if id in found.ids and id[0] in "TE":
            raise source.error(f"the id {shorten(id)} is repeated. Give each annotation its own.", number)
        found.ids.add(id)
        if not _add(found, id, rest, number):
            shape = _SHAPES.get(id[0], "R1<tab>Coreference Arg1:E1 Arg2:E2")
            reason = f'"{shorten(line)}" is not a line of brat, such as "{shape}". Correct it.'
            raise source.error(reason, number)
    for id, number in found.references:
        if id not in found.ids:
            raise source.error(f"there is no annotation {shorten(id)}. Add it, or remove this line.", number)
    return found


def _add(found: Annotations, id: str, rest: str, line: int) -> bool:
    """Take in one line, and say whether it was well formed."""
    words = rest.split()
    if id[0] == "T" and (bound := _TEXT_BOUND.fullmatch(rest)):
        edges = list(map(int, re.findall(r"\d+", bound[2])))
        spans = tuple(zip(edges[::2], edges[1::2], strict=True))
        found.spans[id] = bound[1], Extent(id, spans, (bound[3] or "").partition("\t")[0], line)
    elif id[0] == "E" and words and (event := re.fullmatch(r"(.+):(T\S*)", words[0])):
        found.events[id] = event[1], event[2]
        found.references.append((event[2], line))
        found.roles[id] = [
            (role, target) for role, _, target in (w.rpartition(":") for w in words[1:]) if role
        ]
    elif id[0] in "AM" and len(words) > 1:
        found.attributes.setdefault(words[1], {})[words[0]] = " ".join(words[2:]) or True
        found.references.append((words[1], line))
    elif id[0] in "R*" and len(words := rest.partition("\t")[0].split()) > 1:
        members = [word.rpartition(":")[2] for word in words[1:]]
        found.relations.append((words[0], members))
        found.references += [(member, line) for member in members]
    elif id[0] == "#" and (note := _NOTE.fullmatch(rest)):
        with suppress(ValueError, RecursionError):
            found.notes[note[1]] = json.loads(note[2])["corevent"]
    else:
        return id[0] in "N#"
    return True
