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
from corevent.systems.linguistics import Analysis, check_resources, load_wordnet
from corevent.systems.perceptron import decoding, features
from corevent.systems.perceptron.decoding import Given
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

    def annotate(self, documents: Sequence[Document], request: Request) -> list[Document]:
        """Return each document with its mentions."""
        if request.keep_mentions:
            return [request.answer(each, self._label(each, request.keep_labels)) for each in documents]
        return [request.answer(each, self._find(each, request.threshold)) for each in documents]

    def _read(self, text: str, *, segments: bool) -> tuple[Analysis, LatticeBuilder, Scores]:
        analysis = self._parser.analyse(text)
        templates = features.Templates(analysis, self._lexicon)
        builder = LatticeBuilder(templates, self._layout, analysis.sentences)
        return analysis, builder, Scores(builder.build([segments] * len(analysis.tokens)), self._weights)

    def _find(self, document: Document, threshold: float | None) -> list[Mention]:
        analysis, _, scores = self._read(document.text, segments=True)
        # The decoder keeps what gains more than 0, a score of 0.5. A lower threshold needs a bonus.
        least = min(max(0.5 if threshold is None else threshold, 1e-6), 0.5)
        bonus = self._scale * math.log(1 / least - 1)
        scores.segments += bonus
        graph = decoding.predict(scores, self._beam, link=self._link, pipeline=self._pipeline)
        chains = _chains(graph)
        mentions = []
        for trigger, gain in decoding.support(graph, pipeline=self._pipeline).items():
            span = Mention(analysis.tokens[trigger.start].start, analysis.tokens[trigger.end - 1].end)
            mentions.append(self._mention(span, trigger, scores, gain - bonus, chains[trigger]))
        return [mention for mention in mentions if (mention.score or 0) >= (threshold or 0)]

    def _label(self, document: Document, keep_labels: bool) -> list[Mention]:
        analysis, builder, scores = self._read(document.text, segments=False)
        types = numbering(self._types)
        same_span: Counter[tuple[int, int]] = Counter()
        given: list[tuple[int, Given]] = []
        for place, mention in enumerate(document.mentions):
            if run := _run_of_tokens(analysis, mention):
                typed = keep_labels and mention.typed and bool(self._types)
                # A type that the model lacks gets a new number: links only ask whether two are equal.
                type_ = types.setdefault(key(mention.type), len(types)) if typed else 0
                trigger = Trigger(*run, builder.head(*run), type_, same_span[run])
                same_span[run] += 1
                score = scores.span(trigger, builder.segment(*run, trigger.head))
                given.append((place, Given(trigger, typed, score)))
        given.sort(key=lambda pair: pair[1].trigger.head)
        allowed = decoding.any_antecedent if self._link else decoding.no_antecedent
        *_, graph = decoding.best_first(scores, [trigger for _, trigger in given], allowed)
        chains, gains = _chains(graph), decoding.support(graph, pipeline=self._pipeline)
        # A span of white space alone has no trigger: it is no event, and is linked to nothing.
        mentions = [
            Mention(mention.start, mention.end, chain=len(chains) + place, score=0.0)
            for place, mention in enumerate(document.mentions)
        ]
        for (place, _), (trigger, gain) in zip(given, gains.items(), strict=True):
            mentions[place] = self._mention(document.mentions[place], trigger, scores, gain, chains[trigger])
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


def _run_of_tokens(analysis: Analysis, mention: Mention) -> tuple[int, int] | None:
    """A discontinuous mention stands as its head word, as it does in training."""
    tokens = analysis.covering(mention.spans)
    if tokens and tokens[-1] - tokens[0] >= len(tokens):
        tokens = [analysis.head_of(tokens)]
    return (tokens[0], tokens[-1] + 1) if tokens else None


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
