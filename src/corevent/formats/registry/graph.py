"""Events as annotation tools hold them: labelled spans, and labelled links between spans.

A trigger is a span labelled with its type. An argument is a span labelled `Argument`, and the link to it from
its trigger bears its role. `Coreference` links make chains, and any other link between triggers is a relation.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from disjoint_set import DisjointSet

from corevent.display.wording import ROLES
from corevent.document import Argument, Document, Mention, Relation, checks, label_key
from corevent.document.extra import users_own
from corevent.errors import CoreventError, InputError
from corevent.formats.registry.layers import INTERNAL_KEYS, NOT_ANNOTATED, read_realis, read_type, type_label
from corevent.formats.registry.source import Source
from corevent.io.fields import free_name
from corevent.io.json_records import Record, read_records
from corevent.text.offsets import Extent, covered, fits, recountings

ARGUMENT, COREFERENCE = "Argument", "Coreference"
KINDS = ("Before", "Causes")
# A tool cannot say "no links here, and someone looked". This field, which tools pass through, says it.
LAYERS_KEY = "corevent_layers"
HOLDS = ("text", "type", "chain", "arguments", "relations", "date", "story", "extra")

_SAME_EVENT = frozenset({"coreference", "coref", "same"})
_ROLE_KEYS = frozenset(map(label_key, ROLES))


@dataclass(frozen=True)
class Node:
    """A labelled span. `words` is what the tool says lies there, where it says so."""

    start: int
    end: int
    label: str
    realis: str | None = None
    score: float | None = None
    words: str = ""


class Link(NamedTuple):
    source: Hashable
    target: Hashable
    label: str


@dataclass
class Graph:
    """A document with no mentions, and its annotations. `layers` names the kinds of link known to be annotated."""

    document: Document
    nodes: dict[Hashable, Node] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    layers: Collection[str] | None = None


Parser = Callable[[Source, Record, str], Graph | Document]


def to_graph(document: Document) -> Graph:
    """Number the triggers as the document does, and then the arguments. Mentions share an argument's span."""
    graph = Graph(document, layers=_layers(document))
    chains: dict[int, list[int]] = defaultdict(list)
    for index, mention in enumerate(document.mentions):
        label = type_label(mention) or NOT_ANNOTATED
        graph.nodes[index] = Node(mention.start, mention.end, label, mention.realis, mention.score)
    arguments: dict[Node, int] = {}
    for index, mention in sorted(enumerate(document.mentions), key=lambda item: item[1].start):
        if mention.chain is not None:
            chains[mention.chain].append(index)
        for argument in mention.arguments or ():
            node = Node(argument.start, argument.end, ARGUMENT)
            graph.nodes[arguments.setdefault(node, len(graph.nodes))] = node
            graph.links.append(Link(index, arguments[node], argument.role))
    graph.links += [Link(b, a, COREFERENCE) for chain in chains.values() for a, b in pairwise(chain)]
    graph.links += [Link(each.source, each.target, each.kind) for each in document.relations or ()]
    return graph


def fields_of(graph: Graph, reserved: Collection[str]) -> Record:
    """The document's id, text and own fields, for a tool to pass through. `reserved` are the tool's keys."""
    document = graph.document
    record: Record = {"id": document.id, "text": document.text}
    own = {key: value for key, value in users_own(document).items() if key not in INTERNAL_KEYS}
    record |= {key: value for key in ("date", "story") if (value := getattr(document, key))}
    record[LAYERS_KEY] = " ".join(graph.layers or ())
    for key, value in own.items():
        record[free_name(key, own) if key in record or key in reserved else key] = value
    return record


def take_layers(fields: Record) -> list[str] | None:
    """Take out the field that `fields_of` added."""
    return fields.pop(LAYERS_KEY).split() if isinstance(fields.get(LAYERS_KEY), str) else None


def read_graphs(source: Source, parse: Parser) -> Iterator[Document | InputError]:
    """Read JSON records, of which `parse` makes graphs or whole documents.

    A layer that any graph has counts as annotated in those that do not say. So graphs wait for the end of the file.
    """

    def build(record: Record, id: str) -> tuple[Document, bool]:
        if isinstance(parsed := parse(source, record, id), Document):
            return parsed, False
        return to_document(parsed, source), source.annotations and parsed.layers is None

    waiting: list[tuple[int | None, Document | InputError, bool]] = []
    for record in read_records(source, build):
        document, is_open = (record, False) if isinstance(record, InputError) else record
        if is_open or waiting:
            waiting.append((source.line, document, is_open))
        else:
            yield document
    used = {layer for _, each, _ in waiting if isinstance(each, Document) for layer in _layers(each)}
    for source.line, document, is_open in waiting:
        yield _annotated(document, used) if is_open and isinstance(document, Document) else document


def to_document(graph: Graph, source: Source) -> Document:
    """Make events of spans and links."""
    if not source.annotations:
        return graph.document
    text = graph.document.text
    nodes = _checked(graph.nodes, text, source)
    wanted = set(map(label_key, source.options.event_types))
    triggers = [
        key
        for key, node in nodes.items()
        if (label_key(node.label) in wanted if wanted else node.label != ARGUMENT)
    ]
    triggers.sort(key=lambda key: (nodes[key].start, nodes[key].end))
    place = {key: index for index, key in enumerate(triggers)}
    chains, arguments, relations = _sort_links(graph.links, nodes, place, source)
    linked = {key for link in graph.links for key in link[:2]}
    loose = sum(node.label == ARGUMENT and key not in linked for key, node in nodes.items())
    source.notes.add("arguments with no link to a trigger were left out", source.name, loose)
    has_chains = any(True for _ in chains)
    mentions = [
        Mention(
            nodes[key].start,
            nodes[key].end,
            **read_type(nodes[key].label),
            realis=read_realis(nodes[key].realis or ""),
            score=nodes[key].score,
            chain=chains.find(index) if has_chains else None,
            arguments=tuple(arguments.get(index, ())) if arguments else None,
        )
        for index, key in enumerate(triggers)
    ]
    document = replace(graph.document, mentions=tuple(mentions), relations=tuple(relations) or None)
    return _annotated(document, graph.layers or ())


def _sort_links(
    links: list[Link], nodes: dict[Hashable, Node], triggers: dict[Hashable, int], source: Source
) -> tuple[DisjointSet[int], dict[int, list[Argument]], list[Relation]]:
    chains: DisjointSet[int] = DisjointSet()
    arguments: dict[int, list[Argument]] = defaultdict(list)
    relations = []
    same = set(filter(None, [label_key(source.options.coreference_relation or "")])) or _SAME_EVENT
    for start, end, label in links:
        if start not in nodes or end not in nodes:
            raise CoreventError(f"a relation joins the spans {start!r} and {end!r}, and one is not there.")
        if start not in triggers:
            start, end = end, start  # People draw a role's arrow either way.
        is_same = label_key(label) in same
        if not label.strip():
            source.notes.add("relations with no label were left out", source.name)
        elif start not in triggers or (is_same and end not in triggers):
            source.notes.add("relations between spans that are not events were left out", source.name)
        elif is_same:
            chains.union(triggers[start], triggers[end])
        elif end not in triggers or label_key(label) in _ROLE_KEYS:
            arguments[triggers[start]].append(Argument(label, nodes[end].start, nodes[end].end))
            both = "spans that fill a role were read as events too (--event-types names the events' labels)"
            source.notes.add(both, source.name, end in triggers and not source.options.event_types)
        else:
            relations.append(Relation(label, triggers[start], triggers[end]))
    return chains, arguments, relations


def _checked(nodes: dict[Hashable, Node], text: str, source: Source) -> dict[Hashable, Node]:
    """Find each span's words, and take off the white space that a mouse picks up."""
    extents = [
        Extent("", (checks.span((node.start, node.end), "a span"),), node.words, None)
        for node in nodes.values()
    ]
    if misfit := next((extent for extent in extents if not fits(extent, text)), None):
        for how, moved in recountings(extents, text, False):
            if all(fits(extent, text) for extent in moved):
                extents = moved
                source.notes.add(f"documents whose offsets counted {how} were recounted", source.name)
                break
        else:
            checks.inside(text, *misfit.spans[0], "the span")
            raise checks.misquoted("a span", misfit.words, *misfit.spans[0], covered(misfit, text))
    return {
        key: _trimmed(node, *extent.spans[0], text)
        for (key, node), extent in zip(nodes.items(), extents, strict=True)
    }


def _trimmed(node: Node, start: int, end: int, text: str) -> Node:
    if words := text[start:end].strip():
        start = text.index(words, start)
        end = start + len(words)
    return replace(node, start=start, end=end)


def _layers(document: Document) -> list[str]:
    has = {
        "chains": any(mention.chain is not None for mention in document.mentions),
        "arguments": any(mention.arguments is not None for mention in document.mentions),
        "relations": document.relations is not None,
    }
    return [layer for layer, is_in in has.items() if is_in]


def _annotated(document: Document, layers: Collection[str]) -> Document:
    """Say of each of these layers that the document lacks that it was annotated, and is empty."""
    lacking = set(layers) - set(_layers(document))
    if not lacking:
        return document
    empty: dict[str, Any] = {"arguments": ()} if "arguments" in lacking else {}
    mentions = tuple(
        replace(mention, chain=index if "chains" in lacking else mention.chain, **empty)
        for index, mention in enumerate(document.mentions)
    )
    return replace(
        document, mentions=mentions, relations=() if "relations" in lacking else document.relations
    )
