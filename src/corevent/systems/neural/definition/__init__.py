"""Giving a trained model new types from a few examples, with its encoder and its other heads left as they are."""

import gzip
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from corevent.document import Document
from corevent.model import DEFINED, Model
from corevent.progress import Progress
from corevent.systems import Request
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural import runtime
from corevent.systems.neural.definition import regression
from corevent.systems.neural.definition.assessment import Assessment, assess
from corevent.systems.neural.definition.rows import Encoded, Rows, gather, in_company, joined
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.defined import DefinedHead
from corevent.systems.neural.heads.defined.features import Features, eligible, mean_states
from corevent.systems.neural.heads.protocol import Array, Arrays
from corevent.systems.neural.windows import Window
from corevent.text.words import Words

BACKGROUND = Path(__file__).with_name("background.txt.gz")
"""Invented news and other prose, a passage to each form feed. `recipes/background.py` writes it."""
THRESHOLD = 0.35
# The share of the mean variance that is added to each direction's before whitening.
_SHRINKAGE = 0.3
_UNNEEDED = frozenset({"arguments", "coreference", "salience", "relations"})


class Definer:
    """A model that has read the background text, and can be given types any number of times."""

    def __init__(self, model: Model, *, threads: int = 1, progress: Progress | None = None) -> None:
        self._model, self._progress = model, progress or Progress()
        self.reader = runtime.load(model, device="cpu").reader(threads)

    def define(self, examples: Sequence[Document]) -> Model:
        """Return the model with the examples' types as its default inventory."""
        return self._stored(self._fit(examples)[0])

    def define_and_assess(self, examples: Sequence[Document]) -> tuple[Model, Assessment]:
        """Do as `define` does, and say how well each type is known."""
        heads, rows, fitted = self._fit(examples)
        request = Request(types=DEFINED, without=_UNNEEDED)
        found = [heads.decode(heads.predict(*each, request)) for each in self._background]
        names = heads.parameters.layout[DEFINED]["types"]
        return self._stored(heads), assess(rows, names, fitted, THRESHOLD, found)

    def encode(
        self, documents: Sequence[Document], task: str = "Reading"
    ) -> Iterator[tuple[Document, Words, list[tuple[Window, Array]]]]:
        """Yield each document that has words, with them and its windows' states."""
        texts = [self.reader.heads.split(document.text) for document in documents]
        for done, (document, words, windows) in enumerate(
            zip(documents, texts, self.reader.encode(texts), strict=True), 1
        ):
            if words:
                yield document, words, list(windows)
            self._progress.step(task, done, len(documents))

    @cached_property
    def _background(self) -> list[tuple[Document, Words, list[tuple[Window, Array]]]]:
        passages = gzip.decompress(BACKGROUND.read_bytes()).decode().split("\f")
        return list(self.encode(list(map(Document, passages)), "Reading ordinary text"))

    @cached_property
    def _whitening(self) -> Arrays:
        features, vectors, subjects = Features(self.reader.heads.parameters), [], []
        for _, words, states in map(_joined, self._background):
            vectors.append(states[eligible(words, features.triggers(states))])
            subjects.append(mean_states(words, states, words.sentences)[0])
        return _whitening("defined_word", vectors) | _whitening("defined_subject", subjects)

    def _fit(self, examples: Sequence[Document]) -> tuple[Heads, Rows, regression.Regression]:
        base = self.reader.heads.parameters
        weights = {**base.weights, **self._whitening}
        mentions = [mention for mention in annotated_mentions(examples) if mention.type]
        names = sorted({mention.type for mention in mentions if mention.type})
        encoded = list(map(_joined, self.encode(examples, "Reading the examples")))
        ordinary = Counter(stem for _, words, _ in self._background for stem in words.stems.tolist())
        rows, lexicon, scales = gather(
            encoded,
            in_company(encoded, self.reader),
            names,
            Features(replace(base, weights=weights)),
            ordinary,
        )
        rows = regression.telling(rows, len(names))
        fitted = regression.fit(rows, len(names))
        phrasal = {mention.type for mention in mentions if len(self.reader.heads.split(mention.text)) > 1}
        layout = {
            "types": names,
            "phrasal": [name in phrasal for name in names],
            "phrases": [[anchor, list(stems)] for anchor, stems in lexicon.phrases],
        }
        closed = list(dict.fromkeys([*base.decoding.get("closed", ()), DEFINED]))
        heads = self.reader.heads.but(
            weights=weights | fitted.weights(scales),
            layout=base.layout | {DEFINED: layout},
            decoding=base.decoding | {"closed": closed, "defined_threshold": THRESHOLD},
        )
        return heads, rows, fitted

    def _stored(self, heads: Heads) -> Model:
        manifest, own = self._model.manifest, heads.parameters
        versions = {head.name: head.version for head in self.reader.heads} | {DEFINED: DefinedHead.version}
        parameters = manifest.parameters | {"heads": versions, "layout": own.layout, "decoding": own.decoding}
        others = {name: labels for name, labels in manifest.types.items() if name != DEFINED}
        types = {DEFINED: own.layout[DEFINED]["types"], **others}
        return Model(
            replace(manifest, types=types, parameters=parameters), {**self._model.files, **heads.file()}
        )


def _joined(encoded: tuple[Document, Words, list[tuple[Window, Array]]]) -> Encoded:
    document, words, windows = encoded
    return document, words, joined(windows)


def _whitening(name: str, parts: list[Array]) -> Arrays:
    """Find the centre and the matrix that give vectors like these the same variance in every direction."""
    vectors = np.concatenate(parts)
    variances, directions = np.linalg.eigh(np.cov(vectors, rowvar=False))
    matrix = directions / np.sqrt(variances + _SHRINKAGE * variances.mean())
    return {f"{name}_centre": vectors.mean(0), f"{name}_whitening": matrix.astype(np.float32)}
