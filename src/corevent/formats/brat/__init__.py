"""brat's stand-off format: a .txt file and its .ann, for each document."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from corevent.document import Argument, Document, Mention, Place, Relation, label_key
from corevent.errors import CoreventError
from corevent.formats.brat.configuration import declared
from corevent.formats.brat.events import Events, events_of, folder_annotates
from corevent.formats.brat.notes import noted_spans
from corevent.formats.brat.parsing import Annotations, parse
from corevent.formats.brat.writing import ENTITY, HOLDS, file_stem, write
from corevent.formats.registry.folders import text_beside
from corevent.formats.registry.layers import read_realis, read_type
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import argument_at, locate, locate_arguments, mention_at
from corevent.io.discovery import STANDARD_STREAM
from corevent.io.notes import some
from corevent.partition import close_links

__all__ = ["HOLDS", "companions", "read", "write"]

_NO_EVENTS = "brat files have no E lines and no triggers. Name the types of events with --event-types"


def read(source: Source) -> Iterator[Document]:
    if source.path == STANDARD_STREAM:
        raise source.error("brat is a pair of files. Name the .ann file or its folder.")
    if not (path := text_beside(source.path)).is_file():
        raise source.error(f"its text, {path.name}, is not beside it. Put it there.")
    origin = source.open(path)
    text = origin.text()
    id = unquote(source.stem)
    id = id if file_stem(id) == source.stem else source.stem
    if not source.annotations:
        yield Document(text, id=id)
        return
    found = parse(source)
    events = events_of(found, source.options)
    _note_if_eventless(bool(events.named), found, source)
    relations = [
        Relation(declared(source).label("relation", name), first, second)
        for name, first, second in events.relations
    ]
    annotated = relations or folder_annotates("relations", source)
    mentions = _mentions(found, events, text, source, origin)
    yield Document(text, mentions, id=id, relations=relations if annotated else None)


def companions(source: Source) -> Iterator[Path]:
    yield from filter(Path.exists, [text_beside(source.path)])


def _mentions(found: Annotations, events: Events, text: str, source: Source, origin: Source) -> list[Mention]:
    label = declared(source).label
    located = locate([found.spans[trigger][1] for _, trigger in events.named.values()], text, source, origin)
    chains, arguments = _chains(events, source), _arguments(found, events, text, source, origin)
    mentions = []
    for index, (id, (name, trigger)) in enumerate(events.named.items()):
        attributes = found.attributes.get(trigger, {}) | found.attributes.get(id, {})
        extra = {label("attribute", key): label("value", value) for key, value in attributes.items()}
        stated = [str(extra.pop(key)) for key in list(extra) if label_key(key) == "realis"]
        note = found.notes.get(id, {})
        with source.at(found.spans[trigger][1].line):
            mention = mention_at(
                noted_spans(note, located[index], text),
                **read_type(label("event", name)),
                realis=read_realis(stated[-1]) if stated else None,
                chain=chains[index],
                extra=extra,
                arguments=arguments[index],
                salience=note.get("salience"),
                event=note.get("event"),
            )
        mentions.append(mention)
    return mentions


def _arguments(
    found: Annotations, events: Events, text: str, source: Source, origin: Source
) -> list[tuple[Argument, ...] | None]:
    if not (any(events.arguments) or folder_annotates("arguments", source)):
        return [None] * len(events.named)
    label = declared(source).label
    ids = [id for roles in events.arguments for _, id in roles]
    known = {id: found.spans[id] for id in ids if id in found.spans}
    source.notes.add(
        "arguments that name no annotation were left out", source.name, len(set(ids)) - len(known)
    )
    located = locate_arguments((extent for _, extent in known.values()), text, source, had_bom=origin.had_bom)
    entities = {}
    for id, (name, extent) in known.items():
        if extent in located:
            note, entity = found.notes.get(id, {}), label("entity", name)
            with source.at(extent.line):
                spans = noted_spans(note, located[extent], text)
                entities[id] = _noted(argument_at(name, spans, entity=entity != ENTITY and entity), note)
    return [
        tuple(replace(entities[id], role=label("role", role)) for role, id in roles if id in entities)
        for roles in events.arguments
    ]


def _noted(argument: Argument, note: dict[str, Any]) -> Argument:
    try:
        place = Place(**note["place"]) if "place" in note else None
        extra = {**argument.extra, **note.get("extra", {})}
    except TypeError:
        raise CoreventError("its note is not as corevent wrote it. Correct or remove the note.") from None
    return replace(argument, value=note.get("value"), place=place, count=note.get("count"), extra=extra)


def _note_if_eventless(has_events: bool, found: Annotations, source: Source) -> None:
    """Warn only of a whole corpus with no events: one file with nothing but entities is usual."""
    if has_events:
        source.notes.withdraw(source.shared.get(_NO_EVENTS, ""))
        source.shared[_NO_EVENTS] = ""
    elif found.spans:
        types = some(sorted({label for label, _ in found.spans.values()}), 10)
        if what := source.shared.setdefault(_NO_EVENTS, f"{_NO_EVENTS} (there are {types})"):
            source.notes.add(what, source.name)


def _chains(events: Events, source: Source) -> list[int | None]:
    if events.links or folder_annotates("chains", source):
        return list(close_links(len(events.named), events.links))
    if chosen := source.options.coreference_relation:
        what = f"brat files have no chains, as no {chosen} relation is in their folder"
        source.notes.add(what, source.name)
    return [None] * len(events.named)
