"""Predictions for Label Studio. Each request brings its project's configuration, so nothing is kept."""

import json
from collections.abc import Iterable
from dataclasses import replace

from corevent.document import Document, label_key
from corevent.errors import CoreventError
from corevent.extractor import Extractor
from corevent.formats.labelstudio import prediction
from corevent.formats.labelstudio.configuration import Controls, read_controls
from corevent.formats.registry.graph import ARGUMENT, Graph, to_graph
from corevent.formats.registry.layers import NULL_TYPE
from corevent.io.json_records import member
from corevent.server.jobs import located, parse_json


def predict(extractor: Extractor, body: bytes) -> str:
    """Give each task one prediction, in the project's own labels."""
    request = parse_json(body)
    tasks, xml = member(request, "tasks", list), member(request, "label_config", str, "")
    controls = read_controls(xml) if xml else Controls()
    types = _inventory(extractor, controls) if xml else None
    documents = []
    for place, task in enumerate(tasks):
        with located(f"task {place}: "):
            data = member(task, "data", dict)
            # Label Studio files a plain text under this key, if it came before the configuration.
            key = "$undefined$" if controls.key not in data and "$undefined$" in data else controls.key
            # A blank cell of an imported table is null, and must not cost the other tasks their predictions.
            documents.append(Document(member(data, key, str, "" if key in data else None)))
    graphs = map(to_graph, extractor.pipe(documents, types=types))
    version = version_of(extractor)
    results = [prediction(_offered(graph, controls) if xml else graph, controls, version) for graph in graphs]
    return json.dumps({"results": results, "model_version": version})


def version_of(extractor: Extractor) -> str:
    """Name the model. Label Studio asks anew for tasks that only another model has predicted."""
    return f"corevent-{extractor.model.fingerprint[:8]}"


def _inventory(extractor: Extractor, controls: Controls) -> str | None:
    """Choose the inventory that has most of the project's labels. The server's own wins a tie."""
    offered = _by_key(controls.span_labels).keys()
    shared = {name: len(offered & _by_key(types).keys()) for name, types in extractor.manifest.types.items()}
    if not any(shared.values()) and label_key(NULL_TYPE) not in offered:
        raise CoreventError(
            f"the project has none of the model's types, and no label {NULL_TYPE}. "
            "`corevent info --label-studio` prints a configuration that fits."
        )
    return max(shared, key=lambda name: (shared[name], name == extractor.types), default=None)


def _offered(graph: Graph, controls: Controls) -> Graph:
    """Leave out what the project has no label for. A trigger of another type is an `Event`, where there is one."""
    spans, kinds = _by_key(controls.span_labels), _by_key(controls.link_labels)
    null = spans.get(label_key(NULL_TYPE))
    nodes = {
        key: replace(node, label=label)
        for key, node in graph.nodes.items()
        if (label := spans.get(_key(node.label), None if node.label == ARGUMENT else null))
    }
    links = [
        link._replace(label=kinds[_key(link.label)])
        for link in graph.links
        if _key(link.label) in kinds and link.source in nodes and link.target in nodes
    ]
    linked = {link.target for link in links}
    nodes = {key: node for key, node in nodes.items() if graph.nodes[key].label != ARGUMENT or key in linked}
    return Graph(graph.document, nodes, links)


def _by_key(labels: Iterable[str]) -> dict[str, str]:
    return {_key(label): label for label in labels}


def _key(label: str) -> str:
    return label_key(label) or label
