"""Running a trained perceptron."""

import io
import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corevent.document import Document, Mention
from corevent.errors import CoreventError
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.linguistics import check_resources, load_wordnet
from corevent.systems.perceptron import features
from corevent.systems.perceptron.decoding import (
    Given,
    any_antecedent,
    best_first,
    no_antecedent,
    predict,
    support,
)
from corevent.systems.perceptron.examples import key, numbering
from corevent.systems.perceptron.graph import Edge, EventGraph, Trigger
from corevent.systems.perceptron.lattice import LatticeBuilder, Layout
from corevent.systems.perceptron.lexicons import Lexicons
from corevent.systems.perceptron.scores import Scores

WEIGHTS = "weights.npz"
LEXICONS = "lexicons.json"


class Perceptron:
    """Finds, labels and links mentions with a trained weight vector."""

    def __init__(self, model: Model) -> None:
        manifest, parameters = model.manifest, model.manifest.parameters
        self._layout = Layout(**parameters["layout"])
        self._beam: int = parameters["beam"]
        self._pipeline: bool = parameters["pipeline"]
        self._scale: float = parameters["scale"]
        self._link = manifest.chains
        self._types = [*manifest.types.get("corpus", []), *([None] if parameters["null_type"] else [])]
        self._realis = manifest.realis
        self._weights = np.zeros(self._layout.size, dtype=np.float32)
        with np.load(io.BytesIO(model.files[WEIGHTS])) as stored:
            self._weights[stored["slots"]] = stored["values"]
        lexicons = Lexicons(**json.loads(model.files[LEXICONS]))
        self._parser = check_resources(manifest.resources)
        self._lexicon = features.Lexicon(load_wordnet(), lexicons)

    def annotate(self, documents: Sequence[Document], request: Request) -> list[list[Mention]]:
        """Return each document's mentions."""
        if request.keep_mentions:
            return [self._label(document, request.keep_labels) for document in documents]
        return [self._find(document, request.threshold) for document in documents]

    def _find(self, document: Document, threshold: float | None) -> list[Mention]:
        analysis = self._parser.analyse(document.text)
        builder = LatticeBuilder(
            features.Templates(analysis, self._lexicon), self._layout, analysis.sentences
        )
        scores = Scores(builder.build([True] * len(analysis.tokens)), self._weights)
        # The decoder keeps what gains more than 0, a score of 0.5. A lower threshold needs a bonus.
        least = min(max(0.5 if threshold is None else threshold, 1e-6), 0.5)
        bonus = self._scale * math.log(1 / least - 1)
        scores.segments += bonus
        graph = predict(scores, self._beam, link=self._link, pipeline=self._pipeline)
        chains = _chains(graph)
        mentions = []
        for trigger, gain in support(graph, pipeline=self._pipeline).items():
            span = Mention(analysis.tokens[trigger.start].start, analysis.tokens[trigger.end - 1].end)
            mentions.append(self._mention(span, trigger, scores, gain - bonus, chains[trigger]))
        return [mention for mention in mentions if (mention.score or 0) >= (threshold or 0)]

    def _label(self, document: Document, keep_labels: bool) -> list[Mention]:
        analysis = self._parser.analyse(document.text)
        builder = LatticeBuilder(
            features.Templates(analysis, self._lexicon), self._layout, analysis.sentences
        )
        scores = Scores(builder.build([False] * len(analysis.tokens)), self._weights)
        types = numbering(self._types)
        twins: Counter[tuple[int, int]] = Counter()
        given: dict[int, Given] = {}
        for place, mention in enumerate(document.mentions):
            if tokens := analysis.covering(mention.spans):
                if tokens[-1] - tokens[0] >= len(tokens):
                    tokens = [analysis.head_of(tokens)]
                start, end = tokens[0], tokens[-1] + 1
                typed = keep_labels and mention.typed and bool(self._types)
                # A type that the model lacks gets a new number: links only ask whether two are equal.
                type_ = types.setdefault(key(mention.type), len(types)) if typed else 0
                trigger = Trigger(start, end, builder.head(start, end), type_, twins[start, end])
                twins[start, end] += 1
                given[place] = Given(trigger, typed, scores.span(trigger, builder.segment(*trigger[:3])))
        order = sorted(given, key=lambda place: given[place].trigger.head)
        *_, graph = best_first(
            scores, map(given.__getitem__, order), any_antecedent if self._link else no_antecedent
        )
        chains = _chains(graph)
        # A span of white space alone is no event, and is linked to nothing.
        mentions = [
            replace(m, chain=len(chains) + place, score=0.0, type=None, typed=False, realis=None)
            for place, m in enumerate(document.mentions)
        ]
        for place, (trigger, gain) in zip(
            order, support(graph, pipeline=self._pipeline).items(), strict=True
        ):
            mentions[place] = self._mention(mentions[place], trigger, scores, gain, chains[trigger])
        return mentions

    def _mention(self, span: Mention, trigger: Trigger, scores: Scores, gain: float, chain: int) -> Mention:
        return replace(
            span,
            type=self._types[trigger.type] if trigger.type < len(self._types) else None,
            typed=bool(self._types),
            realis=self._realis[scores.realis[trigger.head].argmax()] if self._realis else None,
            chain=chain,
            score=round((1 + math.tanh(gain / self._scale / 2)) / 2, 6),
        )


def _chains(graph: EventGraph) -> dict[Trigger, int]:
    chains: dict[Trigger, int] = {}
    for part in graph.parts():
        if isinstance(part, Edge):
            chains[part.source] = chains[part.target]
        else:
            chains[part] = len(chains)
    return chains


def load(model: Model, *, device: str) -> Perceptron:
    """Make a saved perceptron ready to run, checking that its resources are here."""
    if device != "cpu":
        raise CoreventError(
            f"a perceptron model runs only on the CPU, not on {device!r}. Leave the device out."
        )
    if model.manifest.parameters.get("features", features.VERSION) != features.VERSION:
        raise CoreventError("this perceptron was trained with newer features. Install a newer corevent.")
    try:
        return Perceptron(model)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise CoreventError(
            f"this perceptron model is incomplete or damaged ({error!r}). Copy or train it again."
        ) from error
