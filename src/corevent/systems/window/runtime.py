"""Running a trained window model: nuggets, then types, realis and chains."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corevent.document import Document, Mention
from corevent.errors import CoreventError
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.linguistics import check_resources
from corevent.systems.window import storage
from corevent.systems.window.features import Indices, Parsed, Windows, windows
from corevent.systems.window.labels import vote
from corevent.systems.window.network import Pretrained
from corevent.systems.window.nuggets import Tagger, nuggets_of
from corevent.systems.window.settings import Settings
from corevent.systems.window.vectors import Floats, Vectors, spacy_vectors


class WindowSystem:
    """The phases of the paper, run one after another on each document."""

    def __init__(self, model: Model) -> None:
        manifest, files = model.manifest, model.files
        options = {name: value for name, value in manifest.settings.items() if name != "seed"}
        self.settings = Settings(**options)
        self.parser = check_resources(manifest.resources)
        pretrained = _pretrained(model)
        phases = manifest.parameters["phases"]
        self.labels: dict[str, list[str | None]] = {phase: phases[phase]["labels"] for phase in phases}
        self.networks = {phase: storage.read_network(files, phase, pretrained) for phase in phases}
        self.tagger = Tagger(self.networks["nuggets"], phases["nuggets"]["bias"])
        self.linker = None
        if manifest.chains:
            threshold = manifest.parameters["link_threshold"]
            self.linker = storage.read_linker(files, self.settings, pretrained, threshold)

    def annotate(self, documents: Sequence[Document], request: Request) -> list[Document]:
        """Return each document with its mentions."""
        parsed = (Parsed(document, self.parser.analyse(document.text)) for document in documents)
        return [
            request.answer(each.document, self._annotate(each, request))
            if each.analysis.tokens
            else request.nothing(each.document)
            for each in parsed
        ]

    def _annotate(self, parsed: Parsed, request: Request) -> list[Mention]:
        mentions = list(parsed.document.mentions) if request.keep_mentions else []
        seen = windows([parsed], self.settings.features, self.settings.window)
        scores = self.tagger.network.scores(seen)
        probabilities = self.tagger.probabilities(parsed, scores)
        confidence = (1 - probabilities[:, 0]).clip(0, 1)
        if not request.keep_mentions:
            mentions = _detect(parsed, self.tagger.tag(parsed, scores), confidence, request.threshold)
        if mentions and not request.keep_labels:
            mentions = self._label(parsed, mentions, seen, probabilities)
        chains = self.linker.chains(parsed, mentions) if self.linker else range(len(mentions))
        return [
            replace(mention, chain=chain, score=_score(parsed, mention, confidence))
            for mention, chain in zip(mentions, chains, strict=True)
        ]

    def _label(self, parsed: Parsed, mentions: list[Mention], seen: Windows, tags: Floats) -> list[Mention]:
        """Give mentions the types and realis that the model predicts, in place of any that they had."""
        own = [parsed.tokens_of(mention) for mention in mentions]
        tokens, lengths = np.concatenate(own), list(map(len, own))
        found: dict[str, list[str | None]] = {}
        if direct := self.labels["nuggets"]:
            by_type = tags[tokens, 1::2] + tags[tokens, 2::2]
            found["type"] = [direct[number] for number in vote(by_type, lengths)]
        inside = seen.take(tokens)
        for layer in self.networks.keys() - {"nuggets"}:
            votes = vote(self.networks[layer].scores(inside), lengths)
            found[layer] = [self.labels[layer][number] for number in votes]
        types, realis = (found.get(layer, [None] * len(mentions)) for layer in ("type", "realis"))
        return [
            replace(mention, type=types[place], typed="type" in found, realis=realis[place])
            for place, mention in enumerate(mentions)
        ]


def load(model: Model, *, device: str) -> WindowSystem:
    """Open a model and the resources that it names."""
    if device != "cpu":
        raise CoreventError("the window system runs on the CPU only. Leave the device as cpu.")
    return WindowSystem(model)


def _detect(parsed: Parsed, tags: Indices, confidence: Floats, threshold: float | None) -> list[Mention]:
    """Return the tagged nuggets that reach the threshold.

    A threshold below a half asks for more than the tagger's best guess: other tokens that reach it
    are added one by one, unless they touch a nugget.
    """
    nuggets = nuggets_of(parsed, tags)
    if threshold is None:
        return nuggets
    if threshold < 0.5:
        apart = np.convolve(tags, [1, 1, 1])[1:-1] == 0
        nuggets += nuggets_of(parsed, (apart & (confidence >= threshold)).astype(np.intp))
    reaching = (nugget for nugget in nuggets if _score(parsed, nugget, confidence) >= threshold)
    return sorted(reaching, key=lambda nugget: nugget.start)


def _score(parsed: Parsed, mention: Mention, confidence: Floats) -> float:
    """Average the probability that each of a mention's tokens is in a nugget."""
    tokens = parsed.analysis.covering(mention.spans)
    return float(confidence[tokens].mean()) if tokens else 0.0


def _pretrained(model: Model) -> Pretrained:
    """Open the vectors that training started from: words that it never saw still need them."""
    pretrained: dict[str, Vectors] = {}
    opened: dict[str, Vectors] = {}
    for table, source in model.manifest.parameters["vectors"].items():
        name = source.get("kept_as") or source["resource"]
        if name not in opened:
            kept = "kept_as" in source
            opened[name] = storage.read_kept_vectors(model.files, name) if kept else _borrow(name)
        pretrained[table] = opened[name]
    return pretrained


def _borrow(resource: str) -> Vectors:
    name = check_resources({"spacy": resource}).name
    if (vectors := spacy_vectors(name)) is None:
        raise CoreventError(
            f"the model needs the word vectors of {resource}, but {name} now has none. Train again."
        )
    return vectors
