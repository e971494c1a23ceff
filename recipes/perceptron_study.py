"""Training, scoring and comparing perceptrons over several seeds, for `recipes.perceptron`."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import getitem
from typing import Any

import corevent
from corevent import Document
from corevent.model import Model
from corevent.scoring import tally
from corevent.scoring.alignment import align
from corevent.scoring.resampling import paired_test
from corevent.scoring.settings import Settings
from corevent.systems.linguistics import DEFAULT_MODEL, load_parser
from recipes.data import SHARED, split

Runs = Sequence[Sequence[Document]]
"""One system's output, seed by seed."""

LEXICONS = {"nomlex": SHARED / "lexicons/NOMLEX-2001.txt", "verbnet": SHARED / "lexicons/verbnet3.zip"}


@dataclass
class Study:
    """The models of one corpus, each trained once."""

    corpus: str
    splits: dict[str, list[Document]]
    seeds: int
    options: dict[str, Any]
    _models: dict[str, list[tuple[Model, float]]] = field(default_factory=dict)
    _outputs: dict[tuple[str, str], Runs] = field(default_factory=dict)

    @classmethod
    def of(cls, corpus: str, seeds: int) -> "Study":
        """Read one of the shared corpora, to be learnt with both lexicons."""
        return cls(corpus, {name: split(corpus, name) for name in ("train", "dev", "test")}, seeds, LEXICONS)

    @property
    def spacy_model(self) -> str:
        return self.options.get("spacy_model", DEFAULT_MODEL)

    def predict(self, name: str, **options: Any) -> Runs:
        """Return what each seed's model finds in a split."""
        key = name, repr(options)
        if key not in self._outputs:
            extractors = (corevent.Extractor(model) for model, _ in self._trained(options))
            self._outputs[key] = [list(extractor.pipe(self.splits[name])) for extractor in extractors]
        return self._outputs[key]

    def score(self, name: str, runs: Runs) -> list[dict[str, Any]]:
        """Score each seed's output."""
        return [corevent.score(self.splits[name], run) for run in runs]

    def seconds(self, **options: Any) -> float:
        """Return the median CPU time of training, which leaves out the first run's loading and parsing."""
        return statistics.median(seconds for _, seconds in self._trained(options))

    def _trained(self, options: dict[str, Any]) -> list[tuple[Model, float]]:
        if repr(options) not in self._models:
            self._models[repr(options)] = [self._train(seed, options) for seed in range(self.seeds)]
        return self._models[repr(options)]

    def _train(self, seed: int, options: dict[str, Any]) -> tuple[Model, float]:
        # Dev would only set the scale of the scores, on which no figure here depends.
        options = {"system": "perceptron", "seed": seed, "dev_share": 0} | self.options | options
        start = time.process_time()
        return corevent.train(self.splits["train"], **options).model, time.process_time() - start


def link_equal_lemmas(document: Document, spacy_model: str) -> Document:
    """Put the mentions whose head words have the same lemma in one chain."""
    analysis = load_parser(spacy_model).analyse(document.text)
    chains: dict[str, int] = {}
    lemmas = [analysis.tokens[analysis.head_of(analysis.covering(m.spans))].lemma for m in document.mentions]
    return document.with_mentions(
        replace(mention, chain=chains.setdefault(lemma, len(chains)))
        for mention, lemma in zip(document.mentions, lemmas, strict=True)
    )


def lead(gold: Sequence[Document], runs: Runs, others: Runs) -> dict[str, dict[str, float]]:
    """Return one system's lead over another, with a paired bootstrap interval.

    A document is drawn with the counts of all its seeds, which are not independent samples of text.
    """
    settings = Settings()
    tallies = []
    for system in (others, runs):
        aligned = [align(list(zip(gold, run, strict=True)), settings) for run in system]
        tallies.append([tally.total(map(tally.count_exact, seeds)) for seeds in zip(*aligned, strict=True)])
    measure = partial(tally.figures, annotated={"plain", "chain"}, rules=settings.rules)
    return paired_test(*tallies, measure, settings)


def mean(results: Sequence[dict[str, Any]], path: str) -> str:
    """Average a figure, named as in "exact.plain.f1", over seeds."""
    return f"{statistics.mean(_figures(results, path)):.2f}"


def spread(results: Sequence[dict[str, Any]], path: str) -> str:
    """Return a figure's standard deviation over seeds."""
    return f"{statistics.stdev(_figures(results, path)) if len(results) > 1 else 0:.2f}"


def _figures(results: Sequence[dict[str, Any]], path: str) -> list[float]:
    return [reduce(getitem, path.split("."), result) for result in results]
