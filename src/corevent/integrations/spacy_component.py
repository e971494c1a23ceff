"""The spaCy component: `nlp.add_pipe("corevent")`.

spaCy imports this module whenever it makes any pipeline, so importing it registers the factory and no more.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any

import srsly  # type: ignore[import-untyped]
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.extractor import Extractor, Layers
from corevent.integrations.spacy_spans import FIELDS, SPANS, add_extensions, annotate
from corevent.model import Manifest, Model
from corevent.store import open_model
from corevent.values.dates import document_date

__all__ = ["SPANS", "EventComponent", "add_extensions", "make_component"]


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
    assigns=[
        "doc.spans",
        "doc._.event_chains",
        "doc._.event_relations",
        *(f"span._.{field}" for field in FIELDS),
    ],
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
    # before it reads the component's folder, and only the stored meta shows that it will. That lists a renamed
    # or sourced component too, but any use of `nlp.meta` rewrites the list, so a note is left as well.
    restored = name in nlp._meta.get("components", ()) or name in nlp._meta.get("corevent", {})
    nlp._meta.setdefault("corevent", {})[name] = [model, revision]
    return EventComponent(
        model,
        types=types,
        threshold=threshold,
        revision=revision,
        restored=restored,
        main=main,
        without=without or (),
        nlp=nlp,
    )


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
        nlp: Language | None = None,
    ) -> None:
        self._make = partial(Extractor, types=types, threshold=threshold, main=main, without=without)
        self._model, self._revision = model, revision
        self._restored, self._nlp = restored, nlp
        self._extractor = None if restored else self._named()
        add_extensions()

    @property
    def extractor(self) -> Extractor:
        """The model that the component runs."""
        self._extractor = self._extractor or self._named()
        return self._extractor

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Annotate a stream of docs. The extractor chooses its own batches, whatever `batch_size` is."""
        add_extensions()
        self._check_order()
        docs, ahead = tee(docs)
        for doc, document in zip(docs, self.extractor.pipe(map(_input, ahead)), strict=True):
            annotate(doc, document)
            yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model, so that the pipeline's folder is complete."""
        self.extractor.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EventComponent":
        """Take the saved copy of the model, unless `spacy.load` was given settings that name another."""
        path, named = Path(path), (self._model, self._revision)
        config = path.with_name("config.cfg")
        saved = (
            load_config(config, interpolate=True)["components"].get(path.name)
            if self._restored and config.exists()
            else None
        )
        is_overridden = saved is not None and (saved.get("model"), saved.get("revision")) != named
        self._extractor = self._named() if is_overridden else self._make(open_model(path))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        model = self.extractor.model
        return bytes(srsly.msgpack_dumps({"manifest": asdict(model.manifest), "files": dict(model.files)}))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "EventComponent":
        stored: dict[str, Any] = srsly.msgpack_loads(content)
        self._extractor = self._make(Model(Manifest(**stored["manifest"]), stored["files"]))
        return self

    def _named(self) -> Extractor:
        return self._make(open_model(self._model, revision=self._revision))

    def _check_order(self) -> None:
        """spaCy does not move a span group along when it merges or splits tokens."""
        own = None
        for name, component in self._nlp.pipeline if self._nlp else ():
            if component is self:
                own = name
            elif own and self._nlp and self._nlp.get_pipe_meta(name).retokenizes:
                raise CoreventError(
                    f"{name} changes the tokens after {own} has marked them, which would move events onto "
                    f'other words. Add it earlier: nlp.add_pipe("{name}", before="{own}")'
                )


def _input(doc: Doc) -> str | Document:
    date = doc._.event_date
    return doc.text if date is None else Document(doc.text, date=document_date(date))
