"""The spaCy component: `nlp.add_pipe("corevent")`.

spaCy imports this module whenever it makes any pipeline, so importing it registers the factory and no more.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from corevent.document import Document
from corevent.errors import CoreventError, warn
from corevent.extractor import Extractor, Layers, load

SPANS = "events"
_FIELDS = ("realis", "chain", "score")
_UNTYPED = "Event"


@Language.factory(
    "corevent",
    default_config={
        "model": None,
        "types": None,
        "threshold": None,
        "revision": None,
        "main": False,
        "without": [],
    },
    assigns=["doc.spans", "doc._.event_chains", *(f"span._.{field}" for field in _FIELDS)],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    types: str | None,
    threshold: float | None,
    revision: str | None,
    main: bool = False,
    without: list[str] | str | None = None,
) -> "EventComponent":
    """Make the component. Its settings are those of `corevent.load`."""
    # A saved pipeline carries its model, and must load where the original is gone. spaCy calls the factory
    # before it reads the component's folder, so a note in the pipeline's meta says that a copy will follow.
    sources = nlp.meta.setdefault("corevent", {})
    restored = sources.get(name) == [model, revision]
    component = EventComponent(
        model,
        types=types,
        threshold=threshold,
        revision=revision,
        restored=restored,
        main=main,
        without=without or (),
    )
    sources[name] = [model, revision]
    return component


class EventComponent:
    """Puts a text's event mentions in `doc.spans["events"]`."""

    def __init__(
        self,
        model: str | None,
        *,
        types: str | None,
        threshold: float | None,
        revision: str | None,
        restored: bool,
        main: bool = False,
        without: Layers = (),
    ) -> None:
        self._load = partial(load, types=types, threshold=threshold, main=main, without=without)
        self._source = partial(self._load, model, revision=revision)
        self._restored = restored
        self._extractor = None if restored else self._source()
        add_extensions()

    @property
    def extractor(self) -> Extractor:
        """The model that the component runs."""
        self._extractor = self._extractor or self._source()
        return self._extractor

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Annotate a stream of docs. The extractor chooses its own batches, whatever `batch_size` is."""
        add_extensions()
        docs, ahead = tee(docs)
        for doc, document in zip(docs, self.extractor.pipe(doc.text for doc in ahead), strict=True):
            doc.spans[SPANS] = _span_group(doc, document)
            yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model, so that the pipeline's folder is complete."""
        self.extractor.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EventComponent":
        """Take the saved copy of the model, unless the settings were overridden to name another."""
        if self._restored:
            self._extractor = self._load(Path(path))
        return self


def add_extensions() -> None:
    """Register `span._.realis`, `span._.chain`, `span._.score` and `doc._.event_chains`.

    The component does this itself. Call it to read a `DocBin` in a process that has no component.
    """
    if Doc.has_extension("event_chains"):
        return
    Doc.set_extension("event_chains", getter=_chains)
    for field in _FIELDS:
        if Span.has_extension(field):
            warn(f"corevent replaces the extension span._.{field}")
        Span.set_extension(field, getter=partial(_get, field), setter=partial(_set, field), force=True)


def _span_group(doc: Doc, document: Document) -> SpanGroup:
    """Keep the labels in the group, by span id.

    spaCy keys an extension's value by offsets, which two mentions share when widened to the same token.
    """
    spans, labels = [], {}
    for number, mention in enumerate(document.mentions):
        name, label = f"mention-{number}", mention.type or _UNTYPED
        spans.append(doc.char_span(mention.start, mention.end, label, span_id=name, alignment_mode="expand"))
        labels[name] = {field: getattr(mention, field) for field in _FIELDS}
    return SpanGroup(doc, name=SPANS, spans=spans, attrs={"labels": labels})


def _labels(span: Span) -> dict[str, Any]:
    if SPANS not in span.doc.spans:
        return {}
    return span.doc.spans[SPANS].attrs.get("labels", {}).get(span.id_, {})


def _get(field: str, span: Span) -> Any:
    return _labels(span).get(field)


def _set(field: str, span: Span, value: Any) -> None:
    if not (labels := _labels(span)):
        raise CoreventError(f'only the mentions that corevent put in doc.spans["{SPANS}"] have a {field}')
    labels[field] = value


def _chains(doc: Doc) -> list[list[Span]]:
    chains: dict[int, list[Span]] = {}
    for place, span in enumerate(sorted(doc.spans.get(SPANS, ()), key=lambda span: span.start)):
        chain = _get("chain", span)
        chains.setdefault(~place if chain is None else chain, []).append(span)
    return list(chains.values())
