"""INCEpTION's UIMA CAS, as XMI with its TypeSystem.xml or as JSON. dkpro-cassis parses it, and recounts its UTF-16."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventError, require
from corevent.formats.registry.graph import ARGUMENT, COREFERENCE, Graph, Link, Node, to_document
from corevent.formats.registry.source import Source
from corevent.io.notes import shorten

_OWN_LAYERS = ("webanno.custom.", "custom.")
_COREFERENCE_CHAIN = "de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceChain"
_METADATA = "de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData"
_EVENT_LAYER = re.compile(r"(?i)(?!.*(?:arg|participant)).*(?:event|trigger|nugget)")
_LABEL_FEATURE = re.compile(r"(?i).*(?:type|label|value|role)")


def companions(source: Source) -> Iterator[Path | None]:
    beside = source.path.with_name("TypeSystem.xml")
    yield beside if beside.is_file() else None


def read(source: Source) -> Iterator[Document]:
    cas = _load(source)
    if cas.sofa_string is None:
        raise CoreventError("this CAS has no text.")
    titles = [each.get("documentTitle") for each in _all(cas, _METADATA)]
    graph = Graph(Document(cas.sofa_string, id=next(filter(None, titles), source.stem)))
    if source.annotations:
        _draw(cas, graph)
    source.notes.add(
        "CAS files with no span on a layer of the project's own",
        source.name,
        source.annotations and not graph.nodes,
    )
    yield to_document(graph, source)


def _load(source: Source) -> Any:
    cassis = require("cassis", extra="inception")
    text = _text(source)
    is_json = text.lstrip().startswith("{")
    if not is_json and (types := next(companions(source))) is None:
        raise CoreventError(
            "there is no TypeSystem.xml beside it. Unpack all of INCEpTION's zip file into one folder."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            if is_json:
                return cassis.load_cas_from_json(text)
            with closing(source.open(types)) as beside:  # type: ignore[arg-type]
                return cassis.load_cas_from_xmi(text, typesystem=cassis.load_typesystem(_text(beside)))
    except (CoreventError, MemoryError):
        raise
    except Exception as error:  # cassis has no error of its own for a damaged file.
        raise CoreventError(
            f"this is not a whole UIMA CAS ({shorten(str(error), 200)}). Export it again."
        ) from None


def _text(source: Source) -> str:
    text = source.text("max_line_length")
    if not text.lstrip().startswith("{") and "<!ENTITY" in text:
        raise source.error("the XML declares an entity, which corevent never resolves. Export it again.")
    return text


def _all(cas: Any, type_name: str) -> list[Any]:
    return list(cas.select(type_name)) if cas.typesystem.contains_type(type_name) else []


def _draw(cas: Any, graph: Graph) -> None:
    """INCEpTION's kinds of layer are known by their features: a relation has a Governor, and a chain a first."""
    own = {
        kind.name: {feature.name for feature in kind.all_features}
        for kind in cas.typesystem.get_types()
        if kind.name.startswith(_OWN_LAYERS)
    }
    spans = [
        name for name, has in own.items() if "begin" in has and has.isdisjoint({"Governor", "next", "first"})
    ]
    events = [name for name in spans if _EVENT_LAYER.match(name.rpartition(".")[2])] or spans
    triggers = [span for name in events for span in _all(cas, name) if span.begin < span.end]
    for span in triggers:
        features = _strings(span)
        realis = next((features.pop(name) for name in list(features) if name.lower() == "realis"), None)
        graph.nodes[span.xmiID] = Node(span.begin, span.end, _label(features) or span.type.short_name, realis)
    at = {(span.begin, span.end): span for span in reversed(triggers)}

    def link(start: Any, end: Any, label: str) -> None:
        if all(span is not None and span.begin < span.end for span in (start, end)):
            for span in (start, end):
                graph.nodes.setdefault(span.xmiID, Node(span.begin, span.end, ARGUMENT))
            graph.links.append(Link(start.xmiID, end.xmiID, label))

    for span in triggers:
        for slot in _slots(span):
            link(span, slot.target, slot.role or "")
    for relation in (each for name, has in own.items() if "Governor" in has for each in _all(cas, name)):
        link(relation.Governor, relation.Dependent, _label(_strings(relation)) or relation.type.short_name)
    chains = [name for name, has in own.items() if "first" in has]
    for chain in (each for name in (*chains, _COREFERENCE_CHAIN) for each in _all(cas, name)):
        # A chain has spans of its own, which are laid over the triggers.
        members = [at[span] for span in _chain_spans(chain) if span in at]
        for earlier, later in pairwise(members):
            link(later, earlier, COREFERENCE)
    graph.layers = ["chains"] if chains else []


def _strings(annotation: Any) -> dict[str, str]:
    values = {feature.name: annotation.get(feature.name) for feature in annotation.type.all_features}
    return {name: value for name, value in values.items() if isinstance(value, str) and value.strip()}


def _label(features: dict[str, str]) -> str | None:
    named = [value for name, value in features.items() if _LABEL_FEATURE.match(name)]
    return next(iter(named or features.values()), None)


def _slots(span: Any) -> Iterator[Any]:
    for feature in span.type.all_features:
        for element in getattr(span.get(feature.name), "elements", None) or ():
            if hasattr(element, "role") and hasattr(element, "target"):
                yield element


def _chain_spans(chain: Any) -> Iterator[tuple[int, int]]:
    seen, member = set(), chain.first
    while member is not None and member.xmiID not in seen:
        seen.add(member.xmiID)
        yield member.begin, member.end
        member = member.next
