"""ACE 2005: an APF file and its .sgm. The text is the .sgm without its tags, which APF does not count."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from corevent.document import Document, Mention
from corevent.formats.ere import open_text
from corevent.formats.markup import find_source
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import locate, mention_at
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
    text = _TAG.sub("", origin.text())
    mentions = _mentions(tree, text, origin) if source.annotations else []
    yield Document(text, mentions, id=declared or source.stem)


def companions(source: Source) -> Iterator[Path]:
    yield find_source(source, stem_of(source.path)) or open_text(source, _declared_id(Tree(source))).path


def _declared_id(tree: Tree) -> str | None:
    return tree.child(tree.root, "document").get("DOCID")


def _mentions(tree: Tree, text: str, origin: Source) -> list[Mention]:
    found = [
        (chain, event, _extent(tree, element))
        for chain, event in enumerate(tree.root.iter("event"))
        for element in event.findall("event_mention")
    ]
    located = locate([extent for _, _, extent in found], text, tree.source, origin)
    return [
        mention_at(
            spans,
            type=".".join(filter(None, [event.get("TYPE"), event.get("SUBTYPE")])) or None,
            chain=chain,
            extra={name.lower(): event.get(name) for name in _ATTRIBUTES if name in event.attrib},
        )
        for (chain, event, _), spans in zip(found, located, strict=True)
    ]


def _extent(tree: Tree, element: Element) -> Extent:
    anchor = tree.child(element, "anchor/charseq")
    span = tree.number(anchor, "START"), tree.number(anchor, "END") + 1
    return Extent(element.get("ID", "the anchor"), (span,), anchor.text or "", tree.lines[anchor])
