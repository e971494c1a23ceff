"""CASIE's JSON: a news story a file, with its events grouped in hoppers."""

from collections.abc import Iterator
from functools import partial

from corevent.document import Document, Mention
from corevent.errors import InputError
from corevent.formats.registry.layers import read_realis
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import mention_at
from corevent.io.json_records import Record, member, read_records
from corevent.text.offsets import REACH, Extent, nearby


def read(source: Source) -> Iterator[Document | InputError]:
    return read_records(source, partial(_document, source))


def _document(source: Source, record: Record, id: str) -> Document:
    text = member(record, "content", str)
    info = member(record, "info", dict, {})
    extra = {key: info[key] for key in ("title", "date", "link") if key in info}
    return Document(text, _mentions(source, record, text) if source.annotations else (), id=id, extra=extra)


def _mentions(source: Source, record: Record, text: str) -> list[Mention]:
    mentions = []
    for chain, hopper in enumerate(member(member(record, "cyberevent", dict, {}), "hopper", list, [])):
        for event in member(hopper, "events", list):
            nugget = member(event, "nugget", dict)
            stated = ((member(nugget, "startOffset", int), member(nugget, "endOffset", int)),)
            spans = nearby(Extent("", stated, member(nugget, "text", str), None), text)
            if spans is None:
                what = f"mentions more than {REACH} characters from their words were left out"
                source.notes.add(what, source.name)
                continue
            source.notes.add("offsets that had slipped were corrected", source.name, spans != stated)
            realis = member(event, "realis", str, "").replace("General", "Generic")
            subtype = member(event, "subtype", str, "") or None
            mentions.append(mention_at(spans, type=subtype, realis=read_realis(realis), chain=chain))
    return sorted(mentions, key=lambda mention: (mention.start, mention.end))
