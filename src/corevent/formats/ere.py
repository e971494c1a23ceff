"""Rich ERE XML, and the hopper and nugget files of TAC KBP 2015."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from corevent.document import Argument, Document, Mention, Span
from corevent.formats import markup
from corevent.formats.registry.layers import read_realis
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import argument_at, locate, locate_arguments, mention_at, stated_date
from corevent.io.discovery import part_of, stem_of
from corevent.io.xml_tree import Tree
from corevent.text.offsets import Extent

_GENRES = {"newswire": "newswire", "multi_post": "forum", "discussion_forum": "forum"}
_DATE = re.compile(r"""(?:<DATE_?TIME>\s*|<post\s[^<>]*?\bdatetime=["'])(\d{4}-?\d\d-?\d\d)""")
_DATE_IN_ID = re.compile(r"(?<!\d)((?:19|20)\d\d[01]\d[0-3]\d)(?!\d)")


def read(source: Source) -> Iterator[Document]:
    tree = Tree(source)
    if tree.root.get("doc_id") is None and tree.root.find(".//event_mention") is None:
        raise source.error(f"<{tree.root.tag}> has no doc_id, so this is not ERE. Check the format's name.")
    origin = open_text(source, tree.root.get("doc_id"))
    raw = origin.text()
    text = markup.mask(raw, skip_quotes=source.options.skip_quotes)
    genre = _GENRES.get(tree.root.get("source_type", ""))
    extra = markup.describe(raw) | ({"source_type": genre} if genre else {})
    mentions = _mentions(tree, raw, source, origin) if source.annotations else []
    visible = [mention for mention in mentions if text[mention.start : mention.end].strip()]
    source.notes.add("mentions in quotes or tags were left out", source.name, len(mentions) - len(visible))
    id = markup.document_id(tree.root.get("doc_id"), source)
    date = date_of(raw, id, source)
    yield Document(text, visible, id=id, annotated=_part(id, origin, len(text)), extra=extra, date=date)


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


def date_of(raw: str, id: str | None, source: Source) -> str | None:
    """Date an LDC source by its header or its first post, or else by its id, as AFP_ENG_20100414.0615."""
    found = _DATE.search(raw) or _DATE_IN_ID.search(id or "")
    return stated_date(found and found[1], source)


def _mentions(tree: Tree, raw: str, source: Source, origin: Source) -> list[Mention]:
    hoppers = enumerate(tree.root.iter("hopper"))
    chains = {element: chain for chain, hopper in hoppers for element in hopper.findall("event_mention")}
    elements = list(tree.root.iter("event_mention"))
    located = locate([_trigger(tree, element) for element in elements], raw, tree.source, origin)
    arguments = _arguments(tree, raw, source, origin)
    return [
        mention_at(
            spans,
            type=".".join(filter(None, [element.get("type"), element.get("subtype")])) or None,
            realis=read_realis(element.get("realis", "")),
            chain=chains.get(element),
            arguments=None
            if arguments is None
            else tuple(arguments[each] for each in element if each in arguments),
        )
        for element, spans in zip(elements, located, strict=True)
    ]


def _arguments(tree: Tree, raw: str, source: Source, origin: Source) -> dict[Element, Argument] | None:
    """An argument names the mention of an entity, or a filler. TAC's hopper and nugget files have neither."""
    if tree.root.find("entities") is None and tree.root.find(".//em_arg") is None:
        return None
    named = {each.get("id"): (each, entity) for entity in tree.root.iter("entity") for each in entity}
    named |= {filler.get("id"): (filler, filler) for filler in tree.root.iter("filler")}
    ids = {
        each: each.get("entity_mention_id") or each.get("filler_id", "") for each in tree.root.iter("em_arg")
    }
    extents = {element: _extent(tree, named[id][0], id) for element, id in ids.items() if id in named}
    source.notes.add(
        "arguments that name no entity or filler were left out", source.name, len(ids) - len(extents)
    )
    located = locate_arguments(extents.values(), raw, source, had_bom=origin.had_bom)
    return {
        element: argument_at(
            element.get("role") or "argument",
            located[extent],
            value=named[ids[element]][1].get("nom_time"),
            entity=named[ids[element]][1].get("type"),
            realis=element.get("realis"),
        )
        for element, extent in extents.items()
        if extent in located
    }


def _trigger(tree: Tree, mention: Element) -> Extent:
    return _extent(tree, tree.child(mention, "trigger"), mention.get("id", "the trigger"))


def _extent(tree: Tree, element: Element, name: str) -> Extent:
    start = tree.number(element, "offset")
    span = start, start + tree.number(element, "length")
    return Extent(name, (span,), element.findtext("mention_text", element.text or ""), tree.lines[element])
