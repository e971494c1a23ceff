"""brat's stand-off format: a .txt file and its .ann, for each document."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from corevent.document import Document, Mention, label_key
from corevent.errors import InputError
from corevent.formats.brat.writing import HOLDS, file_stem, write
from corevent.formats.registry.folders import text_beside
from corevent.formats.registry.layers import read_realis, read_type
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import locate, mention_at
from corevent.io.discovery import STANDARD_STREAM
from corevent.io.notes import shorten, some
from corevent.partition import close_links
from corevent.text.offsets import Extent

__all__ = ["HOLDS", "companions", "read", "write"]

_TRIGGER_TYPES = ("Trigger", "TriggerNot")
_COREFERENCE = ("Coreference", "Same")
_NO_EVENTS = "brat files have no E lines and no triggers. Name the types of events with --event-types"

_TEXT_BOUND = re.compile(r"(\S+) +(\d{1,18} +\d{1,18}(?: *; *\d{1,18} +\d{1,18})*)(?:[\t ](.*))?", re.DOTALL)
_SHAPES = {"T": "T1<tab>Attack 7 15<tab>attacked", "E": "E1<tab>Attack:T1", "A": "A1<tab>Realis E1 Actual"}


@dataclass
class _Annotations:
    """The lines of one .ann file. `references` are the ids that they name, each with its line."""

    spans: dict[str, tuple[str, Extent]] = field(default_factory=dict)
    events: dict[str, tuple[str, str]] = field(default_factory=dict)
    attributes: dict[str, dict[str, Any]] = field(default_factory=dict)
    relations: list[tuple[str, list[str]]] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)
    references: list[tuple[str, int]] = field(default_factory=list)


def read(source: Source) -> Iterator[Document]:
    if source.path == STANDARD_STREAM:
        raise source.error("brat is a pair of files. Name the .ann file or its folder.")
    if not (path := text_beside(source.path)).is_file():
        raise source.error(f"its text, {path.name}, is not beside it. Put it there.")
    origin = source.open(path)
    text = origin.text()
    mentions = _mentions(_parse(source), text, source, origin) if source.annotations else []
    id = unquote(source.stem)
    yield Document(text, mentions, id=id if file_stem(id) == source.stem else source.stem)


def companions(source: Source) -> Iterator[Path]:
    yield from filter(Path.exists, [text_beside(source.path)])


def _parse(source: Source) -> _Annotations:
    found = _Annotations()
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


def _add(found: _Annotations, id: str, rest: str, line: int) -> bool:
    """Take in one line, and say whether it was well formed."""
    words = rest.split()
    if id[0] == "T" and (bound := _TEXT_BOUND.fullmatch(rest)):
        edges = list(map(int, re.findall(r"\d+", bound[2])))
        spans = tuple(zip(edges[::2], edges[1::2], strict=True))
        found.spans[id] = bound[1], Extent(id, spans, (bound[3] or "").partition("\t")[0], line)
    elif id[0] == "E" and words and (event := re.fullmatch(r"(.+):(T\S*)", words[0])):
        found.events[id] = event[1], event[2]
        found.references.append((event[2], line))
    elif id[0] in "AM" and len(words) > 1:
        found.attributes.setdefault(words[1], {})[words[0]] = " ".join(words[2:]) or True
        found.references.append((words[1], line))
    elif id[0] in "R*" and len(words := rest.partition("\t")[0].split()) > 1:
        members = [word.rpartition(":")[2] for word in words[1:]]
        found.relations.append((words[0], members))
        found.references += [(member, line) for member in members]
    else:
        return id[0] in "N#"
    return True


def _mentions(found: _Annotations, text: str, source: Source, origin: Source) -> list[Mention]:
    events = found.events or _events_by_type(found, source)
    _note_if_eventless(bool(events), found, source)
    located = locate([found.spans[trigger][1] for _, trigger in events.values()], text, source, origin)
    chains = _chains(found, events, source)
    mentions = []
    for (id, (label, trigger)), spans, chain in zip(events.items(), located, chains, strict=True):
        extra = found.attributes.get(trigger, {}) | found.attributes.get(id, {})
        stated = [str(extra.pop(name)) for name in list(extra) if label_key(name) == "realis"]
        with source.at(found.spans[trigger][1].line):
            realis = read_realis(stated[-1]) if stated else None
            mentions.append(mention_at(spans, realis=realis, chain=chain, extra=extra, **read_type(label)))
    return mentions


def _events_by_type(found: _Annotations, source: Source) -> dict[str, tuple[str, str]]:
    """Take text-bound annotations as events. "Trigger" says that it is one, and is no type."""
    wanted = set(map(label_key, source.options.event_types or ("Event", *_TRIGGER_TYPES)))
    untyped = set(map(label_key, _TRIGGER_TYPES))
    return {
        id: ("" if label_key(label) in untyped else label, id)
        for id, (label, _) in found.spans.items()
        if label_key(label) in wanted
    }


def _note_if_eventless(has_events: bool, found: _Annotations, source: Source) -> None:
    """Warn only of a whole corpus with no events: one file with nothing but entities is usual."""
    if has_events:
        source.notes.withdraw(source.shared.get(_NO_EVENTS, ""))
        source.shared[_NO_EVENTS] = ""
    elif found.spans:
        types = some(sorted({label for label, _ in found.spans.values()}), 10)
        if what := source.shared.setdefault(_NO_EVENTS, f"{_NO_EVENTS} (there are {types})"):
            source.notes.add(what, source.name)


def _chains(found: _Annotations, events: dict[str, tuple[str, str]], source: Source) -> list[int | None]:
    chosen = source.options.coreference_relation
    names = tuple(map(label_key, [chosen] if chosen else _COREFERENCE))
    # A relation may name an event or its trigger.
    positions = {trigger: index for index, (_, trigger) in reversed(list(enumerate(events.values())))}
    positions |= {id: index for index, id in enumerate(events)}
    links = [
        [positions[member] for member in members if member in positions]
        for name, members in found.relations
        if label_key(name) in names
    ]
    if links or _annotates_links(source, names):
        return list(close_links(len(events), links))
    if chosen:
        what = f"brat files have no chains, as no {chosen} relation is in their folder"
        source.notes.add(what, source.name)
    return [None] * len(events)


def _annotates_links(source: Source, names: tuple[str, ...]) -> bool:
    """Tell a document with no links from a corpus without that layer, by looking at its folder."""
    folder = source.path.parent
    if (key := ("brat links", folder)) not in source.shared:
        paths = [folder / "annotation.conf", *sorted(folder.glob("*.ann"))]
        source.shared[key] = any(_names_relation(source, path, names) for path in paths)
    return source.shared[key]


def _names_relation(source: Source, path: Path, names: tuple[str, ...]) -> bool:
    pattern = r"(?:[R*]\S*\s+)?(\S+)\s+(?:Arg1:|[TE]\d)" if path.suffix == ".ann" else r"(\S+)\s+Arg1:"
    try:
        with closing(source.open(path)) as other:
            relations = (re.match(pattern, line) for _, line in other.lines())
            return any(named and label_key(named[1]) in names for named in relations)
    except InputError:
        # A neighbour that cannot be read is reported when its own turn comes.
        return False
