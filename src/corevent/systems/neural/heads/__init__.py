"""The heads above the encoder: a folder a layer, and what runs them in turn."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from corevent.document import Document, Mention
from corevent.errors import CoreventError
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.neural.heads.arguments import ArgumentHead
from corevent.systems.neural.heads.coreference import CoreferenceHead
from corevent.systems.neural.heads.defined import DefinedHead
from corevent.systems.neural.heads.labels import LabelHead
from corevent.systems.neural.heads.protocol import Array, Arrays, Decisions, Head, Parameters, Prediction
from corevent.systems.neural.heads.relations import RelationHead
from corevent.systems.neural.heads.salience import SalienceHead
from corevent.systems.neural.heads.spans import SpanHead
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.windows import Window
from corevent.text.words import Words, split

# In the order in which they run.
HEADS: list[type[Head]] = [
    SpanHead,
    LabelHead,
    DefinedHead,
    ArgumentHead,
    CoreferenceHead,
    SalienceHead,
    RelationHead,
]

FILE = "heads.npz"
_FORMAT_1 = {"spans": 1, "labels": 1, "coreference": 1}


class Heads:
    """The heads that a model has: those with something to predict, and with their weights."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self._heads = [
            head
            for head in (kind(parameters) for kind in HEADS)
            if head.annotates
            and (not parameters.weights or head.shapes(0).keys() <= parameters.weights.keys())
        ]
        for head in self:
            parameters.decoding.update({**head.decoding_defaults, **parameters.decoding})

    @classmethod
    def planned(cls, corpus: Sequence[Document], settings: Settings) -> Self:
        """Choose the heads for a corpus. They have no weights yet."""
        layout = {key: value for kind in HEADS for key, value in kind.plan(corpus, settings).items()}
        return cls(Parameters({}, layout, {}, np, corpus, settings))

    @classmethod
    def stored(cls, model: Model) -> Self:
        """Read a model's heads."""
        parameters, known = model.manifest.parameters, {kind.name: kind.version for kind in HEADS}
        for name, version in parameters.get("heads", _FORMAT_1).items():
            if version > known.get(name, 0):
                raise CoreventError(
                    f"the model needs version {version} of the {name} head. Install a newer corevent."
                )
        with np.load(io.BytesIO(model.files[FILE])) as weights:
            return cls(Parameters(dict(weights), parameters["layout"], dict(parameters["decoding"])))

    def file(self) -> dict[str, bytes]:
        """Write the weights as the file that `stored` reads."""
        stored = io.BytesIO()
        np.savez(stored, **self.parameters.weights)
        return {FILE: stored.getvalue()}

    def __iter__(self) -> Iterator[Head]:
        return iter(self._heads)

    def get(self, name: str) -> Any:
        """Find a head, or None."""
        return next((head for head in self if head.name == name), None)

    def but(self, **parameters: Any) -> Self:
        """Copy the heads with other parameters."""
        return type(self)(replace(self.parameters, **parameters))

    def describe(self) -> dict[str, Any]:
        """Give the fields of the manifest that say what the heads predict."""
        return {name: value for head in self for name, value in head.describe().items()}

    def split(self, text: str) -> Words:
        """Cut a text into words and sentences, as these heads learnt to read it."""
        return split(text, line_breaks=self.parameters.layout.get("line_breaks", False))

    def _wanted(self, request: Request) -> list[Head]:
        return [head for head in self if head.name not in request.without]

    def outputs(self, states: Array, places: Array) -> Arrays:
        """Run the heads' forward passes on these candidates."""
        arrays = {"states": states, "places": places}
        for head in self:
            arrays |= head.forward(arrays)
        return arrays

    def predict(
        self, document: Document, words: Words, encoded: Iterable[tuple[Window, Array]], request: Request
    ) -> Prediction:
        """Run the heads on a document's windows, each with the encoder's states at its `positions`."""
        prediction, heads = Prediction(document, words, request), self._wanted(request)
        parts: list[Arrays] = []
        for window, states in encoded:
            parts.append({})
            for head in heads:
                head.read(prediction, window, states, parts[-1])
        for name in list(parts[0]):
            prediction.arrays[name] = np.concatenate([part.pop(name) for part in parts])
        for head in heads:
            head.score(prediction)
        return prediction

    def decode(self, prediction: Prediction) -> Document:
        """Return the document with its events."""
        decisions, request = Decisions(), prediction.request
        for head in self._wanted(request):
            head.decode(prediction, decisions)
        if request.types in self.parameters.decoding.get("closed", ()) and not request.keep_mentions:
            decisions.rows = decisions.rows[
                [decisions.fields["type"][row] is not None for row in decisions.rows]
            ]
        for head in self._wanted(request):
            head.complete(prediction, decisions)
        fields, rows = decisions.fields, decisions.rows.tolist()
        # Numbered as the document will, which spares it a copy of each mention.
        numbers = {
            chain: number for number, chain in enumerate(dict.fromkeys(fields["chain"][row] for row in rows))
        }
        fields["chain"] = list(map(numbers.get, fields["chain"]))
        mentions = [Mention(**{name: values[row] for name, values in fields.items()}) for row in rows]
        return request.answer(prediction.document, mentions, decisions.relations)
