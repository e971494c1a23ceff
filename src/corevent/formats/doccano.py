"""doccano's JSONL for sequence labelling: `label` triples, or `entities` and `relations`."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventError, InputError
from corevent.formats.jsonl import from_record, spell
from corevent.formats.registry import graph
from corevent.formats.registry.graph import Graph, Link, Node
from corevent.formats.registry.output import Output
from corevent.formats.registry.source import Source
from corevent.io.json_records import Record, member, whole

HOLDS = graph.HOLDS

_SPAN_KEYS = ("entities", "label", "labels")
_KEYS = (*_SPAN_KEYS, "relations", "Comments")
_WIDE = re.compile("[\U00010000-\U0010ffff]")


def read(source: Source) -> Iterator[Document | InputError]:
    return graph.read_graphs(source, parse)


def write(documents: Iterable[Document], output: Output) -> None:
    for drawn in map(graph.to_graph, documents):
        # doccano counts as JavaScript does, in UTF-16 units.
        wide = [found.start() for found in _WIDE.finditer(drawn.document.text)]
        entities = [
            {
                "id": id,
                "label": node.label,
                "start_offset": node.start + bisect_left(wide, node.start),
                "end_offset": node.end + bisect_left(wide, node.end),
            }
            for id, node in drawn.nodes.items()
        ]
        relations = [
            {"id": id, "from_id": link.source, "to_id": link.target, "type": link.label}
            for id, link in enumerate(drawn.links)
        ]
        output.stream.write(
            spell(graph.fields_of(drawn, _KEYS) | {"entities": entities, "relations": relations})
        )


def parse(source: Source, record: Record, id: str) -> Graph:
    fields = dict(record)
    if "text" not in fields and isinstance(fields.get("data"), str):  # Before version 1.7.
        fields["text"] = fields.pop("data")
    if (layers := graph.take_layers(fields)) is not None:
        fields = {
            key: value for key, value in fields.items() if key not in _KEYS or (key == "Comments" and value)
        }
    document = from_record(fields, id, options=source.options, annotations=False)
    if not source.annotations:
        return Graph(document)
    key = next((key for key in _SPAN_KEYS if record.get(key)), "entities")
    nodes = dict(_node(item, place) for place, item in enumerate(member(record, key, list, [])))
    nodes = _recounted(nodes, document.text, source)
    if key != "entities":  # A project without relations, in which nobody saw any links.
        return Graph(document, nodes, layers=())
    links = [
        Link(member(item, "from_id", int), member(item, "to_id", int), member(item, "type", str))
        for item in member(record, "relations", list, [])
    ]
    return Graph(document, nodes, links, layers)


def _node(item: Any, place: int) -> tuple[Hashable, Node]:
    if isinstance(item, dict):
        start, end = member(item, "start_offset", int), member(item, "end_offset", int)
        return member(item, "id", int, ~place), Node(start, end, member(item, "label", str))
    if not isinstance(item, list) or list(map(type, whole(item))) != [int, int, str]:
        raise CoreventError('a label must be a start, an end and a type, such as [7, 15, "Attack"].')
    return place, Node(*whole(item))


def _recounted(nodes: dict[Hashable, Node], text: str, source: Source) -> dict[Hashable, Node]:
    """Turn UTF-16 units into code points, unless the offsets fit whole words better as they are.

    The file does not quote its spans, and scripts that prepare such files count code points.
    """
    if not (wide := [found.start() + count for count, found in enumerate(_WIDE.finditer(text))]):
        return nodes
    moved = {
        id: replace(
            node, start=node.start - bisect_left(wide, node.start), end=node.end - bisect_left(wide, node.end)
        )
        for id, node in nodes.items()
    }
    if _misfits(moved.values(), text) <= _misfits(nodes.values(), text):
        return moved
    source.notes.add(
        "documents whose offsets fit code points, not doccano's UTF-16, were read so", source.name
    )
    return nodes


def _misfits(nodes: Iterable[Node], text: str) -> int:
    edges = [edge for node in nodes for edge in (node.start, node.end)]
    return sum(
        edge > len(text) or (0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()) for edge in edges
    )
