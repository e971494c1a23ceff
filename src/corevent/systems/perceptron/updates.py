"""Section 3.2: what one wrongly decoded document changes in the weights."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corevent.systems.perceptron import decoding
from corevent.systems.perceptron.decoding import Antecedents, Beam, Given
from corevent.systems.perceptron.examples import Example
from corevent.systems.perceptron.graph import Edge, EventGraph, Trigger
from corevent.systems.perceptron.lattice import TYPES, Slots
from corevent.systems.perceptron.scores import Scores, Weights, features
from corevent.systems.perceptron.settings import Settings


class Change(NamedTuple):
    """A step to add to the weight of each feature of one part."""

    slots: Slots
    step: float


Update = list[Change]
"""Φ(gold) − Φ(predicted), without the parts that the two graphs share."""


class Violation(NamedTuple):
    """The gold graph and the best predicted one, of the same first tokens."""

    gold: EventGraph
    predicted: EventGraph


def find_update(example: Example, weights: Weights, settings: Settings, *, link: bool) -> Update:
    """Decode a document, and return the difference from its gold graph."""
    scores = _HandicappedScores(example, weights, settings.margin)
    link = link and any(gold.chain is not None for gold in example.gold)
    joint = link and not settings.pipeline
    given = [
        Given(gold.trigger, gold.type is not None, scores.segment(gold.trigger)) for gold in example.gold
    ]
    right = _right_antecedents(example, settings)
    prefixes = list(decoding.best_first(scores, given, right if joint else decoding.no_antecedent))
    beams = decoding.search(scores, settings.beam, link=joint)
    violations = [choose_violation(_align(example, prefixes, beams), settings.update)]
    if link and settings.pipeline:
        # The second stage learns from gold triggers. Its search is exact, so all three updates are one.
        *_, gold = decoding.best_first(scores, given, right)
        typed = [Given(part, True, 0.0) for part in gold.parts() if isinstance(part, Trigger)]
        *_, linked = decoding.best_first(scores, typed, decoding.any_antecedent)
        violations.append(Violation(gold, linked))
    update = _realis_update(example, scores)
    for gold, predicted in violations:
        wanted, found = gold.parts(), predicted.parts()
        for sign, parts, others in ((1, wanted, found), (-1, found, wanted)):
            for part in parts:
                if part not in others:
                    rate = settings.link_rate if isinstance(part, Edge) else 1
                    update.append(Change(features(example.lattice, part), sign * rate))
    return update


def choose_violation(steps: Iterator[tuple[EventGraph, Beam]], strategy: str) -> Violation:
    """Choose the prefix to learn from, given the gold graph and the beam at each token.

    standard (Collins 2002): the whole document.
    early (Collins and Roark 2004): up to where the gold graph falls off the beam.
    max-violation (Huang et al. 2012): up to where the best graph leads the gold one by most.
    """
    chosen = Violation(EventGraph(), EventGraph())
    greatest = 0.0
    for gold, beam in steps:
        best = beam.graphs[0]
        if strategy != "max-violation":
            chosen = Violation(gold, best)
        elif best.signature != gold.signature and best.score - gold.score >= greatest:
            chosen, greatest = Violation(gold, best), best.score - gold.score
        if strategy == "early" and all(graph.signature != gold.signature for graph in beam.graphs):
            break
    return chosen


def _align(
    example: Example, prefixes: list[EventGraph], beams: Iterator[Beam]
) -> Iterator[tuple[EventGraph, Beam]]:
    """Pair each beam with the gold graph of the same tokens. Inside a gold trigger there is none."""
    triggers = [gold.trigger for gold in example.gold]
    done = 0
    for end, beam in enumerate(beams, start=1):
        done += done < len(triggers) and triggers[done].end == end
        if done == len(triggers) or triggers[done].start >= end:
            yield prefixes[done], beam


def _right_antecedents(example: Example, settings: Settings) -> Antecedents:
    chains = {gold.trigger.head: gold.chain for gold in example.gold}

    def right(trigger: Trigger, earlier: list[Trigger]) -> Sequence[Trigger | None]:
        chain = chains[trigger.head]
        if chain is None:
            return decoding.any_antecedent(trigger, earlier)
        known = [other for other in earlier if chains[other.head] == chain]
        # A link to a mention whose chain is not annotated is neither right nor wrong.
        unknown = [other for other in earlier if chains[other.head] is None]
        if not known:
            return [None, *unknown]
        return (known[:1] if settings.antecedent == "nearest" else known) + unknown

    return right


class _HandicappedScores(Scores):
    """Takes a margin from every gold trigger and link, which are so learnt until they win by that much."""

    def __init__(self, example: Example, weights: Weights, margin: float) -> None:
        super().__init__(example.lattice, weights)
        self._margin = np.float32(margin)
        self._chains = np.full(len(example.lattice.tokens), np.nan)
        for trigger, _, _, chain in example.gold:
            self.segments[trigger.end - 1, trigger.end - trigger.start - 1] -= margin
            self._chains[trigger.head] = np.nan if chain is None else chain

    def _score_links(self, anaphors: slice, antecedent: int) -> Weights:
        coreferent = self._chains[anaphors] == self._chains[antecedent]
        return super()._score_links(anaphors, antecedent) - self._margin * coreferent


def _realis_update(example: Example, scores: Scores) -> Update:
    """Realis depends on no other decision, so it is a multiclass perceptron over the gold triggers' heads."""
    update = []
    first = TYPES + example.lattice.layout.types
    for trigger, _, realis, _ in example.gold:
        if realis is not None and (predicted := int(np.argmax(scores.realis[trigger.head]))) != realis:
            slots = example.lattice.tokens[trigger.head] + first
            update += [Change(slots + realis, 1), Change(slots + predicted, -1)]
    return update
