"""Training the perceptron on a corpus."""

import io
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np

from corevent.errors import CoreventError
from corevent.model import Manifest, Model
from corevent.progress import Progress
from corevent.systems import logistic
from corevent.systems.corpus import Corpus, layer_counts
from corevent.systems.linguistics import load_parser, load_wordnet
from corevent.systems.perceptron import features
from corevent.systems.perceptron.decoding import predict, support
from corevent.systems.perceptron.examples import Example, Labels, make_example
from corevent.systems.perceptron.lattice import Layout
from corevent.systems.perceptron.learning import learn
from corevent.systems.perceptron.lexicons import Lexicons, read_nomlex, read_verbnet
from corevent.systems.perceptron.runtime import LEXICONS, WEIGHTS
from corevent.systems.perceptron.scores import Scores, Weights
from corevent.systems.perceptron.settings import Settings

# Few features then share a slot, and the largest vector takes 64 MB.
_SLOTS_A_MENTION = 4096
_FEWEST_SLOTS, _MOST_SLOTS = 2**20, 2**24


def train(documents: Corpus, dev: Corpus, settings: Settings, *, seed: int, progress: Progress) -> Model:
    """Learn triggers and whatever other layers the corpus has. Dev only sets the scale of the scores."""
    lexicons, resources = _read_lexicons(settings, progress)
    parser, wordnet = load_parser(settings.spacy_model), load_wordnet()
    lexicon = features.Lexicon(wordnet, lexicons)
    labels, counts = Labels.of(documents), layer_counts(documents)
    link = counts["links"] > 0
    layout = Layout(
        slots=min(max(1 << (counts["mentions"] * _SLOTS_A_MENTION).bit_length(), _FEWEST_SLOTS), _MOST_SLOTS),
        types=len(labels.types) or 1,
        realis=len(labels.realis),
        longest_trigger=settings.longest_trigger,
        longest_link=settings.longest_link,
    )

    def prepare(corpus: Corpus, task: str, changes: Counter[str]) -> list[Example]:
        examples = []
        for document in corpus:
            templates = features.Templates(parser.analyse(document.text), lexicon)
            examples.append(make_example(document, templates, layout, labels, changes))
            progress.step(task, len(examples), len(corpus))
        return examples

    changes: Counter[str] = Counter()
    examples = prepare(documents, "Analysing", changes)
    for change, count in changes.items():
        progress.note(f"Mentions that {change}: {count:,}.")
    if not any(example.gold for example in examples):
        raise CoreventError("no mention of the training data holds a word. Check the mentions' offsets.")
    if settings.workers > settings.batch_size:
        progress.note(
            f"Workers share a batch, so only {settings.batch_size} of {settings.workers} will work. "
            "Raise --batch-size to use them all."
        )
    weights = learn(examples, settings, link=link, seed=seed, progress=progress)
    held = prepare(dev, "Analysing dev", Counter()) or examples
    manifest = Manifest(
        system="perceptron",
        types={"corpus": [name for name in labels.types if name]} if labels.types else {},
        realis=labels.realis,
        chains=link,
        parameters={
            "features": features.VERSION,
            "layout": asdict(layout),
            "null_type": None in labels.types,
            "beam": settings.beam,
            "pipeline": settings.pipeline,
            "scale": _fit_scale(held, weights, settings, link),
        },
        resources=parser.resources | wordnet.resources | resources,
        versions={library: version(library) for library in ("spacy", "nltk", "numpy")},
    )
    return Model(manifest, {WEIGHTS: _pack(weights), LEXICONS: json.dumps(asdict(lexicons)).encode()})


def _read_lexicons(settings: Settings, progress: Progress) -> tuple[Lexicons, dict[str, str]]:
    tables, resources = {}, {}
    for name, path, read, without in (
        ("nomlex", settings.nomlex, read_nomlex, "NOMLEX is off: only WordNet relates nouns to verbs"),
        ("verbnet", settings.verbnet, read_verbnet, "VerbNet is off: verb classes are no feature"),
    ):
        if path is None:
            progress.note(f"{without}. Turn it on with --{name}.")
        else:
            tables[name] = read(path)
            resources[name] = f"{Path(path).name}, {len(tables[name]):,} words"
    return Lexicons(**tables), resources


def _fit_scale(examples: Sequence[Example], weights: Weights, settings: Settings, link: bool) -> float:
    """Find the s for which sigmoid(gain / s) best tells right triggers from wrong ones (Platt 1999)."""
    gains, right = [], []
    for example in examples:
        scores = Scores(example.lattice, weights)
        graph = predict(scores, settings.beam, link=link, pipeline=settings.pipeline)
        spans = {gold.trigger[:2] for gold in example.gold}
        for trigger, gain in support(graph, pipeline=settings.pipeline).items():
            gains.append(gain)
            right.append(trigger[:2] in spans)
    # Softened targets keep the scale above 0 where every trigger is right.
    targets = (np.array(right) * len(right) + 1) / (len(right) + 2)
    # Gains run into the thousands, where the optimiser would stop short.
    size = max(np.abs(gains).max(initial=0), 1)
    bounds = [(size * np.exp(-9), size * np.exp(2))]
    [slope] = logistic.fit(np.reshape(gains, (-1, 1)) / size, targets, np.ones(1), 0, bounds=bounds)
    return round(float(size / slope), 3)


def _pack(weights: Weights) -> bytes:
    slots = np.flatnonzero(weights).astype(np.int32)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, slots=slots, values=weights[slots])
    return buffer.getvalue()
