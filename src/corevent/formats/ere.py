"""Rich ERE XML, and the hopper and nugget files of TAC KBP 2015."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from corevent.document import Document, Mention, Span
from corevent.formats import markup
from corevent.formats.registry.layers import read_realis
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import locate, mention_at
from corevent.io.discovery import part_of, stem_of
from corevent.io.xml_tree import Tree
from corevent.text.offsets import Extent

_GENRES = {"newswire": "newswire", "multi_post": "forum", "discussion_forum": "forum"}


def read(source: Source) -> Iterator[Document]:
    tree = Tree(source)
    if tree.root.get("doc_id") is None and tree.root.find(".//event_mention") is None:
        raise source.error(f"<{tree.root.tag}> has no doc_id, so this is not ERE. Check the format's name.")
    origin = open_text(source, tree.root.get("doc_id"))
    raw = origin.text()
    text = markup.mask(raw, skip_quotes=source.options.skip_quotes)
    genre = _GENRES.get(tree.root.get("source_type", ""))
    extra = markup.describe(raw) | ({"source_type": genre} if genre else {})
    mentions = _mentions(tree, raw, origin) if source.annotations else []
    visible = [mention for mention in mentions if text[mention.start : mention.end].strip()]
    source.notes.add("mentions in quotes or tags were left out", source.name, len(mentions) - len(visible))
    id = markup.document_id(tree.root.get("doc_id"), source)
    yield Document(text, visible, id=id, annotated=_part(id, origin, len(text)), extra=extra)


def _part(id: str, origin: Source, length: int) -> list[Span] | None:
    """A long thread was annotated in parts. A part that has a source file of its own is whole."""
    if (part := part_of(id)) is None or part_of(stem_of(origin.path)) or part[0] >= min(part[1], length):
        return None
    return [(part[0], min(part[1], length))]


def companions(source: Source) -> Iterator[Path]:
    named = markup.find_source(source, stem_of(source.path))
    yield named or open_text(source, Tree(source).root.get("doc_id")).path


def open_text(source: Source, declared: str | None) -> Source:
    """Open the source document of an LDC annotation file, by the file's name or the id that it declares."""
    stem = stem_of(source.path)
    path = markup.find_source(source, stem) or markup.find_source(source, declared or stem)
    if path is None:
        raise source.error(
            f"its source text ({declared or stem}.xml, .txt, .cmp.txt or .sgm) was not found. "
            "Name the folder of source documents with --source-texts."
        )
    return source.open(path)


def _mentions(tree: Tree, raw: str, origin: Source) -> list[Mention]:
    hoppers = enumerate(tree.root.iter("hopper"))
    chains = {element: chain for chain, hopper in hoppers for element in hopper.findall("event_mention")}
    elements = list(tree.root.iter("event_mention"))
    located = locate([_extent(tree, element) for element in elements], raw, tree.source, origin)
    return [
        mention_at(
            spans,
            type=".".join(filter(None, [element.get("type"), element.get("subtype")])) or None,
            realis=read_realis(element.get("realis", "")),
            chain=chains.get(element),
        )
        for element, spans in zip(elements, located, strict=True)
    ]


def _extent(tree: Tree, element: Element) -> Extent:
    trigger = tree.child(element, "trigger")
    start = tree.number(trigger, "offset")
    span = start, start + tree.number(trigger, "length")
    return Extent(element.get("id", "the trigger"), (span,), trigger.text or "", tree.lines[trigger])
