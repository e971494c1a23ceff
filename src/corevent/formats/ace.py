"""ACE 2005: an APF file and its .sgm. The text is the .sgm without its tags, which APF does not count."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from corevent.document import Argument, Document, Mention
from corevent.formats.ere import date_of, open_text
from corevent.formats.markup import find_source
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import argument_at, locate, locate_arguments, mention_at
from corevent.io.discovery import stem_of
from corevent.io.xml_tree import Tree
from corevent.text.offsets import Extent

_TAG = re.compile(r"<[^<>]*>")
# ACE has no realis. These are kept as they are, for users to map as they see fit.
_ATTRIBUTES = ("MODALITY", "POLARITY", "GENERICITY", "TENSE")


def read(source: Source) -> Iterator[Document]:
    tree = Tree(source)
    declared = _declared_id(tree)
    origin = open_text(source, declared)
    raw = origin.text()
    text = _TAG.sub("", raw)
    mentions = _mentions(tree, text, source, origin) if source.annotations else []
    yield Document(text, mentions, id=declared or source.stem, date=date_of(raw, declared, source))


def companions(source: Source) -> Iterator[Path]:
    yield find_source(source, stem_of(source.path)) or open_text(source, _declared_id(Tree(source))).path


def _declared_id(tree: Tree) -> str | None:
    return tree.child(tree.root, "document").get("DOCID")


def _mentions(tree: Tree, text: str, source: Source, origin: Source) -> list[Mention]:
    found = [
        (chain, event, element)
        for chain, event in enumerate(tree.root.iter("event"))
        for element in event.findall("event_mention")
    ]
    located = locate([_extent(tree, element, "anchor") for _, _, element in found], text, tree.source, origin)
    arguments = _arguments(tree, text, source, origin)
    return [
        mention_at(
            spans,
            type=".".join(filter(None, [event.get("TYPE"), event.get("SUBTYPE")])) or None,
            chain=chain,
            arguments=tuple(arguments[each] for each in element if each in arguments),
            extra={name.lower(): event.get(name) for name in _ATTRIBUTES if name in event.attrib},
        )
        for (chain, event, element), spans in zip(found, located, strict=True)
    ]


def _arguments(tree: Tree, text: str, source: Source, origin: Source) -> dict[Element, Argument]:
    """An argument is its whole extent. It names the mention of an entity, a value or a time."""
    things = {mention.get("ID"): thing for thing in tree.root.iterfind("document/*") for mention in thing}
    extents = {each: _extent(tree, each, "extent") for each in tree.root.iter("event_mention_argument")}
    located = locate_arguments(extents.values(), text, source, had_bom=origin.had_bom)
    arguments = {}
    for element, extent in extents.items():
        if extent in located:
            thing = things.get(element.get("REFID", ""), element)
            role = element.get("ROLE") or "Argument"
            arguments[element] = argument_at(
                role, located[extent], value=thing.get("VAL"), entity=thing.get("TYPE")
            )
    return arguments


def _extent(tree: Tree, element: Element, part: str) -> Extent:
    words = tree.child(element, f"{part}/charseq")
    span = tree.number(words, "START"), tree.number(words, "END") + 1
    return Extent(element.get("ID", f"the {part}"), (span,), words.text or "", tree.lines[words])
