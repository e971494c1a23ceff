"""CASIE's JSON: a news story a file, with its events grouped in hoppers."""

from collections.abc import Iterator
from functools import partial

from corevent.document import Argument, Document, Mention
from corevent.errors import InputError
from corevent.formats.registry.layers import read_realis
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import argument_at, locate_arguments, mention_at, stated_date
from corevent.io.json_records import Record, member, read_records
from corevent.text.offsets import REACH, Extent, nearby


def read(source: Source) -> Iterator[Document | InputError]:
    return read_records(source, partial(_document, source))


def _document(source: Source, record: Record, id: str) -> Document:
    text = member(record, "content", str)
    info = member(record, "info", dict, {})
    extra = {key: info[key] for key in ("title", "date", "link") if key in info}
    mentions = _mentions(source, record, text) if source.annotations else ()
    return Document(text, mentions, id=id, extra=extra, date=stated_date(info.get("date"), source))


def _mentions(source: Source, record: Record, text: str) -> list[Mention]:
    mentions = []
    for chain, hopper in enumerate(member(member(record, "cyberevent", dict, {}), "hopper", list, [])):
        for event in member(hopper, "events", list):
            nugget = _extent(member(event, "nugget", dict))
            spans = nearby(nugget, text)
            if spans is None:
                what = f"mentions more than {REACH} characters from their words were left out"
                source.notes.add(what, source.name)
                continue
            source.notes.add("offsets that had slipped were corrected", source.name, spans != nugget.spans)
            realis = member(event, "realis", str, "").replace("General", "Generic")
            subtype = member(event, "subtype", str, "") or None
            arguments = _arguments(source, member(event, "argument", list, []), text)
            mentions.append(
                mention_at(spans, type=subtype, realis=read_realis(realis), chain=chain, arguments=arguments)
            )
    return sorted(mentions, key=lambda mention: (mention.start, mention.end))


def _arguments(source: Source, items: list[Record], text: str) -> tuple[Argument, ...]:
    located = locate_arguments(map(_extent, items), text, source)
    found = (
        argument_at(member(member(item, "role", dict), "type", str), spans, entity=item.get("type"))
        for item in items
        if (spans := located.get(_extent(item)))
    )
    return tuple(sorted(found, key=lambda argument: (argument.start, argument.end)))


def _extent(item: Record) -> Extent:
    span = member(item, "startOffset", int), member(item, "endOffset", int)
    return Extent("", (span,), member(item, "text", str), None)
