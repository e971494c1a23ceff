"""Prodigy's JSONL: tasks with `spans`, and for its relations interface `tokens` and `relations`."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from corevent.document import Document, Mention, Span
from corevent.errors import InputError
from corevent.formats.jsonl import from_record, spell
from corevent.formats.registry import graph
from corevent.formats.registry.graph import Graph, Link, Node
from corevent.formats.registry.layers import NOT_ANNOTATED
from corevent.formats.registry.output import Output
from corevent.formats.registry.source import Source
from corevent.io.json_records import Record, member
from corevent.text.tokens import tokenise

HOLDS = graph.HOLDS

_KEYS = ("spans", "tokens", "relations", "answer", "_input_hash", "_task_hash", "_view_id")


def read(source: Source) -> Iterator[Document | InputError]:
    return graph.read_graphs(source, parse)


def write(documents: Iterable[Document], output: Output) -> None:
    for document in documents:
        drawn = graph.to_graph(_flat(document, output))
        tokens = _tokens(document.text, drawn.nodes.values())
        firsts, lasts = ({token[edge]: token["id"] for token in tokens} for edge in ("start", "end"))
        spans = {
            key: {
                "start": node.start,
                "end": node.end,
                "token_start": firsts[node.start],
                "token_end": lasts[node.end],
                "label": node.label,
            }
            for key, node in drawn.nodes.items()
        }
        relations = [
            {
                "head": spans[head]["token_end"],
                "child": spans[child]["token_end"],
                "head_span": spans[head],
                "child_span": spans[child],
                "label": label,
            }
            for head, child, label in drawn.links
        ]
        ordered = sorted(spans.values(), key=lambda span: span["start"])
        task = {"tokens": tokens, "spans": ordered, "relations": relations}
        output.stream.write(spell(graph.fields_of(drawn, _KEYS) | task))


def _flat(document: Document, output: Output) -> Document:
    """In the relations interface a token has one span at most. Triggers come first, and then the shorter."""
    taken = bytearray(len(document.text))

    def take(span: Span) -> bool:
        if 1 in taken[span[0] : span[1]]:
            output.lose("overlapping spans")
            return False
        taken[span[0] : span[1]] = b"\1" * (span[1] - span[0])
        return True

    mentions = document.mentions
    by_length = sorted(range(len(mentions)), key=lambda index: mentions[index].end - mentions[index].start)
    kept = [
        mentions[index]
        for index in sorted(i for i in by_length if take((mentions[i].start, mentions[i].end)))
    ]
    spans = {(each.start, each.end) for mention in kept for each in mention.arguments or ()}
    free = set(filter(take, sorted(spans, key=lambda span: (span[1] - span[0], span))))
    document = document.with_mentions(kept)
    return document.with_mentions(
        replace(m, arguments=m.arguments and tuple(a for a in m.arguments if (a.start, a.end) in free))
        for m in kept
    )


def _tokens(text: str, nodes: Iterable[Node]) -> list[Record]:
    """As in spaCy, a token may be followed by one space, and any other white space is a token."""
    spans = [(node.start, node.end) for node in nodes]
    words = [
        word for sentence in tokenise(Document(text, [Mention(*span) for span in spans])) for word in sentence
    ]
    fixed = {edge for span in spans for edge in span}
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}
    tokens: list[Record] = []
    for start, end in pairwise(sorted({0, len(text), *fixed, *(edge for word in words for edge in word)})):
        if (
            tokens
            and text[start:end] == " "
            and not tokens[-1]["ws"]
            and start not in starts
            and end not in ends
        ):
            tokens[-1]["ws"] = True
        else:
            tokens.append(
                {"text": text[start:end], "start": start, "end": end, "id": len(tokens), "ws": False}
            )
    return tokens


def parse(source: Source, record: Record, id: str) -> Graph:
    fields = dict(record)
    if (layers := graph.take_layers(fields)) is not None:
        fields = {key: value for key, value in fields.items() if key not in _KEYS}
    document = from_record(fields, id, options=source.options, annotations=False)
    if not source.annotations:
        return Graph(document)
    if record.get("answer", "accept") != "accept":
        source.notes.add("tasks that were rejected or ignored were read as not annotated", source.name)
        return Graph(replace(document, annotated=()), layers=())
    spans = [
        each for each in member(record, "spans", list, []) if member(each, "answer", str, "") != "reject"
    ]
    nodes: dict[Hashable, Node] = dict(enumerate(_node(span, NOT_ANNOTATED) for span in spans))
    by_span = {(node.start, node.end): key for key, node in nodes.items()}
    links = []
    for item in member(record, "relations", list, []):
        # A link may end at a token that is in no span.
        ends = [_node(member(item, end, dict), graph.ARGUMENT) for end in ("head_span", "child_span")]
        head, child = (by_span.get((node.start, node.end), node) for node in ends)
        nodes |= {end: end for end in (head, child) if isinstance(end, Node)}
        links.append(Link(head, child, member(item, "label", str, "")))
    if record.get("_view_id") in ("ner_manual", "spans_manual"):  # These interfaces show no links.
        return Graph(
            document, {key: node for key, node in nodes.items() if node.label != graph.ARGUMENT}, layers=()
        )
    return Graph(document, nodes, links, layers)


def _node(span: Any, unlabelled: str) -> Node:
    label = member(span, "label", str, "") or unlabelled
    return Node(
        member(span, "start", int), member(span, "end", int), label, words=member(span, "text", str, "")
    )
