"""A document's events as spaCy's spans and extensions."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from corevent.document import Argument, Document
from corevent.document.extra import read_argument, to_record
from corevent.errors import CoreventError, warn

SPANS, ARGUMENT_SPANS = "events", "event_arguments"
_LABELS = ("realis", "chain", "score")
FIELDS = (*_LABELS, "salience", "arguments")
_UNTYPED = "Event"


def add_extensions() -> None:
    """Register the extensions of spans and docs.

    The component does this itself. Call it to read a `DocBin` in a process that has no component.
    """
    if Doc.has_extension("event_chains"):
        return
    Doc.set_extension("event_chains", getter=_chains)
    Doc.set_extension("event_relations", getter=_relations, force=True)
    if not Doc.has_extension("event_date"):
        Doc.set_extension("event_date", default=None)
    for field in _LABELS:
        if Span.has_extension(field):
            warn(f"corevent replaces the extension span._.{field}")
        Span.set_extension(field, getter=partial(_get, field), setter=partial(_set, field), force=True)
    # A program that had these names before corevent did keeps them.
    if not Span.has_extension("salience"):
        Span.set_extension("salience", getter=partial(_get, "salience"), setter=partial(_set, "salience"))
    if not Span.has_extension("arguments"):
        Span.set_extension("arguments", getter=_arguments)


def annotate(doc: Doc, document: Document) -> None:
    """Put the mentions in one span group, and their arguments and all labels in another.

    Users filter and reassign the first, which loses its `attrs`. An extension's own store will not do: a DocBin
    leaves it out, and it goes by offsets, which two mentions share when widened to the same token.
    """
    spans, arguments, labels = [], {}, {}
    for number, mention in enumerate(document.mentions):
        name, label = f"mention-{number}", mention.type or _UNTYPED
        span = doc.char_span(mention.start, mention.end, label, span_id=name, alignment_mode="expand")
        spans.append(span)
        labels[name] = {field: getattr(mention, field) for field in FIELDS} | {"place": span and _place(span)}
        labels[name]["arguments"] = (
            None if mention.arguments is None else list(map(to_record, mention.arguments))
        )
        for each in mention.arguments or ():
            arguments[each.start, each.end, each.role] = doc.char_span(
                each.start, each.end, each.role, alignment_mode="expand"
            )
    relations = [
        [each.kind, f"mention-{each.source}", f"mention-{each.target}"] for each in document.relations or ()
    ]
    doc.spans[SPANS] = SpanGroup(doc, name=SPANS, spans=spans)
    attrs = {"labels": labels, "relations": relations, "tokens": len(doc)}
    doc.spans[ARGUMENT_SPANS] = SpanGroup(
        doc, name=ARGUMENT_SPANS, spans=[span for span in arguments.values() if span], attrs=attrs
    )


def _stored(doc: Doc) -> dict[str, Any]:
    """A doc stored before there were arguments has its labels with the mentions."""
    return next((doc.spans[key].attrs for key in (ARGUMENT_SPANS, SPANS) if key in doc.spans), {})


def _place(span: Span) -> list[int]:
    tokens = span.doc[span.start : span.end]
    return [tokens.start_char, tokens.end_char]


def _labels(span: Span) -> dict[str, Any]:
    stored = _stored(span.doc)
    labels: dict[str, Any] = stored.get("labels", {}).get(span.id_, {})
    if labels and stored.get("tokens", len(span.doc)) != len(span.doc) and labels["place"] != _place(span):
        raise CoreventError(
            "tokens were merged or split after corevent ran, which moved its events onto other words. "
            "Change the tokens first."
        )
    return labels


def _get(field: str, span: Span) -> Any:
    return _labels(span).get(field)


def _set(field: str, span: Span, value: Any) -> None:
    if not (labels := _labels(span)):
        raise CoreventError(f'only the mentions that corevent put in doc.spans["{SPANS}"] have a {field}')
    labels[field] = value


def _arguments(span: Span) -> tuple[Argument, ...] | None:
    records = _get("arguments", span)
    # Each record quotes its words. `doc.text` is joined anew from the tokens at every use.
    return None if records is None else tuple(read_argument(dict(record), "") for record in records)


def _chains(doc: Doc) -> list[list[Span]]:
    chains: dict[int, list[Span]] = {}
    for place, span in enumerate(sorted(doc.spans.get(SPANS, ()), key=lambda span: span.start)):
        chain = _get("chain", span)
        chains.setdefault(~place if chain is None else chain, []).append(span)
    return list(chains.values())


def _relations(doc: Doc) -> list[tuple[Span, str, Span]]:
    spans = {span.id_: span for span in doc.spans.get(SPANS, ())}
    return [
        (spans[source], kind, spans[target])
        for kind, source, target in _stored(doc).get("relations", ())
        if source in spans and target in spans
    ]
