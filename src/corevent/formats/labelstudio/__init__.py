"""Label Studio's JSON: a list of tasks, each with its `data`, and `annotations` or `predictions`."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from corevent.document import REALIS, Document, label_key
from corevent.errors import CoreventError, InputError
from corevent.formats.jsonl import from_record, spell
from corevent.formats.labelstudio.configuration import Controls
from corevent.formats.registry import graph
from corevent.formats.registry.graph import Graph, Link, Node
from corevent.formats.registry.layers import NOT_ANNOTATED
from corevent.formats.registry.output import Output
from corevent.formats.registry.source import Source
from corevent.io.json_records import Record, member, whole

HOLDS = (*graph.HOLDS, "realis", "score")

_OURS = Controls()
_REALIS_KEYS = frozenset(map(label_key, REALIS))


def read(source: Source) -> Iterator[Document | InputError]:
    return graph.read_graphs(source, parse)


def write(documents: Iterable[Document], output: Output) -> None:
    """Events go in as predictions, so that every task still waits for a person."""
    output.stream.write("[")
    for count, drawn in enumerate(map(graph.to_graph, documents)):
        task = {"data": graph.fields_of(drawn, ()), "predictions": [prediction(drawn, _OURS, "corevent")]}
        output.stream.write((",\n" if count else "\n") + spell(task).rstrip("\n"))
    output.stream.write("\n]\n")


def prediction(drawn: Graph, controls: Controls, version: str) -> Record:
    """Spell a document's events for a project. Its score, that of its least sure mention, can order the tasks."""
    result: list[Record] = []
    for key, node in drawn.nodes.items():
        span = {"start": node.start, "end": node.end, "text": drawn.document.text[node.start : node.end]}
        region = {"id": f"r{key}", "to_name": controls.text}
        labelled = {"from_name": controls.labels, "type": "labels", "value": span | {"labels": [node.label]}}
        result.append(region | labelled | ({} if node.score is None else {"score": node.score}))
        if node.realis and controls.realis:
            value = span | {"choices": [node.realis]}
            result.append(region | {"from_name": controls.realis, "type": "choices", "value": value})
    result += [
        {
            "type": "relation",
            "from_id": f"r{start}",
            "to_id": f"r{end}",
            "direction": "right",
            "labels": [label],
        }
        for start, end, label in drawn.links
    ]
    scores = [node.score for node in drawn.nodes.values() if node.score is not None]
    return {"model_version": version, "result": result} | ({"score": min(scores)} if scores else {})


def parse(source: Source, record: Record, id: str) -> Graph:
    if "data" not in record and "annotation_id" in record:
        raise CoreventError(
            "this is Label Studio's JSON-MIN, which leaves out relations. Export the project as JSON."
        )
    fields = dict(member(record, "data", dict))
    layers = graph.take_layers(fields)
    if (source.options.text_field or "").startswith("data."):  # Paths then begin at the task.
        fields = {"id": record.get("id"), "data": fields}
    elif source.options.id_field == "id":
        fields.setdefault("id", record.get("id"))
    document = from_record(
        fields, str(whole(record.get("id")) or id), options=source.options, annotations=False
    )
    if not source.annotations:
        return Graph(document)
    if (chosen := _annotation(record, source)) is None:
        source.notes.add("tasks that were skipped or not yet done were read as not annotated", source.name)
        return Graph(replace(document, annotated=()), layers=())
    nodes, links = _regions(member(chosen, "result", list, []), source)
    if _is_exported(record):  # A region that a person has passed still has the model's score.
        nodes = {key: replace(node, score=None) for key, node in nodes.items()}
    return Graph(document, nodes, links, layers)


def _is_exported(task: Record) -> bool:
    return "annotations" in task or "completions" in task


def _annotation(task: Record, source: Source) -> Record | None:
    """Choose the ground truth, or else the latest. Predictions count only in a file that is yet to be imported."""
    key = next((key for key in ("annotations", "completions") if key in task), "predictions")
    done = [
        each
        for each in member(task, key, list, [])
        if isinstance(each, dict) and not each.get("was_cancelled")
    ]
    several = "tasks with several annotations were read from the ground truth, or else the latest"
    source.notes.add(several, source.name, len(done) > 1)
    return max(
        reversed(done),
        key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at"))),
        default=None,
    )


def _regions(result: list[Any], source: Source) -> tuple[dict[Hashable, Node], list[Link]]:
    nodes: dict[Hashable, Node] = {}
    realis, links = {}, []
    for place, item in enumerate(result):
        kind, value = member(item, "type", str), member(item, "value", dict, {})
        id = str(item.get("id", place))
        if kind == "relation":
            ends = [member(item, "from_id", str), member(item, "to_id", str)]
            start, end = reversed(ends) if item.get("direction") == "left" else ends
            links += [Link(start, end, label) for label in _labels(item, "labels") or [""]]
        elif kind == "labels":
            # Label Studio quotes a line break as a backslash and an n.
            words = member(value, "text", str, "")
            span = member(value, "start", int), member(value, "end", int)
            for count, label in enumerate(_labels(value, "labels") or [NOT_ANNOTATED]):
                node = Node(*span, label, score=item.get("score"), words="" if "\\n" in words else words)
                nodes[(id, place, count) if id in nodes else id] = node
        elif "start" in value and (
            found := [c for c in _labels(value, "choices") if label_key(c) in _REALIS_KEYS]
        ):
            realis[id] = found[0]
        else:
            source.notes.add("results that are no span, realis or relation were left out", source.name)
    for key, node in nodes.items():
        nodes[key] = replace(node, realis=realis.get(key[0] if isinstance(key, tuple) else str(key)))
    return nodes, links


def _labels(holder: Record, key: str) -> list[str]:
    return [str(label) for label in member(holder, key, list, [])]
