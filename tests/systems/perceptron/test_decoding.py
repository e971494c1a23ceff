from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent.systems.perceptron.decoding import Given, any_antecedent, best_first, decode, predict, search
from corevent.systems.perceptron.graph import COREFERENCE, Edge, Trigger
from corevent.systems.perceptron.scores import Scores, features
from tests.systems.perceptron.samples import example_of, marked, random_weights

UNTYPED = "[a|0] b [a|0] c d"
TYPED = "[a|0 X] [b|1 Y] [a|0 Z]"
seeds = st.integers(0, 10_000)


def every_graph(lattice, start=0, triggers=()):
    """Yield the parts of every segmentation, typing and choice of antecedents."""
    count, layout = len(lattice.tokens), lattice.layout
    if start == count:
        links = [
            [[]] + [[Edge(COREFERENCE, trigger, other)] for other in triggers[:place]]
            for place, trigger in enumerate(triggers)
        ]
        yield from (sum(choice, list(triggers)) for choice in product(*links))
        return
    yield from every_graph(lattice, start + 1, triggers)
    for end in range(start + 1, min(start + layout.longest_trigger, count) + 1):
        for type_ in range(layout.types):
            trigger = Trigger(start, end, int(lattice.heads[end - 1, end - start - 1]), type_)
            yield from every_graph(lattice, end, (*triggers, trigger))


def dot(lattice, weights, parts):
    return sum(float(weights[features(lattice, part)].sum()) for part in parts)


@pytest.mark.parametrize("source", [UNTYPED, TYPED])
def test_a_wide_beam_finds_the_exhaustive_optimum_and_a_narrow_one_may_not(source):
    lattice = example_of(marked(source)).lattice
    graphs = list(every_graph(lattice))
    slots = {part: features(lattice, part) for part in {part for graph in graphs for part in graph}}
    missed = 0
    for seed in range(20):
        weights = random_weights(lattice.layout, seed)
        gains = {part: float(weights[own].sum()) for part, own in slots.items()}
        optimum = max(graphs, key=lambda graph: sum(map(gains.get, graph)))
        assert set(decode(Scores(lattice, weights), len(graphs), link=True).parts()) == set(optimum)
        missed += set(decode(Scores(lattice, weights), 1, link=True).parts()) != set(optimum)
    assert missed


@given(seeds, st.integers(1, 4))
def test_pruning_never_changes_a_beam(seed, width):
    lattice = example_of(marked(f"{TYPED} c [d|2 V] [e|3 W] f b")).lattice
    weights = random_weights(lattice.layout, seed)
    unpruned = Scores(lattice, weights)
    unpruned.link_ceiling[:] = np.inf
    unpruned.best_types = lambda head, count: list(range(lattice.layout.types))
    pairs = zip(
        search(Scores(lattice, weights), width, link=True), search(unpruned, width, link=True), strict=True
    )
    for beam, full in pairs:
        assert [graph.score for graph in beam.graphs] == pytest.approx([graph.score for graph in full.graphs])


@given(seeds, st.integers(1, 3), st.booleans())
def test_a_graph_scores_the_weights_of_its_features_and_keeps_to_the_limits(seed, width, pipeline):
    lattice = example_of(marked(f"{TYPED} c d e f b a"), longest_trigger=4, longest_link=3).lattice
    weights = random_weights(lattice.layout, seed)
    graph = predict(Scores(lattice, weights), width, link=True, pipeline=pipeline)
    assert graph.score == pytest.approx(dot(lattice, weights, graph.parts()), abs=1e-3)
    tokens = [i for part in graph.parts() if isinstance(part, Trigger) for i in range(part.start, part.end)]
    assert tokens == sorted(set(tokens))
    assert all(
        0 < part.source.head - part.target.head <= 3 for part in graph.parts() if isinstance(part, Edge)
    )


def test_a_trigger_that_fell_off_the_beam_returns_through_its_link():
    lattice = example_of(marked("[attack|0] so [it|0]")).lattice
    attack, it = Trigger(0, 1, 0), Trigger(2, 3, 2)
    link = Edge(COREFERENCE, it, attack)
    weights = np.zeros(lattice.layout.size, dtype=np.float32)
    others = features(lattice, Edge(COREFERENCE, Trigger(1, 2, 1), attack))
    weights[np.setdiff1d(features(lattice, link), others)[0]] = 3

    def found(pipeline):
        scores = Scores(lattice, weights)
        scores.segments[:] = -9
        scores.segments[0, 0], scores.segments[2, 0] = 5, -1
        return list(predict(scores, 1, link=True, pipeline=pipeline).parts())

    assert found(pipeline=False) == [attack, it, link]
    assert found(pipeline=True) == [attack]


@given(seeds)
def test_best_first_gives_each_trigger_its_best_antecedent(seed):
    lattice = example_of(marked(UNTYPED)).lattice
    weights = random_weights(lattice.layout, seed)
    triggers = [Trigger(place, place + 1, place) for place in range(5)]
    *_, graph = best_first(Scores(lattice, weights), [Given(t, True, 0.0) for t in triggers], any_antecedent)
    expected = []
    for place, trigger in enumerate(triggers):
        links = [[]] + [[Edge(COREFERENCE, trigger, other)] for other in triggers[:place]]
        expected += [trigger, *max(links, key=lambda link: dot(lattice, weights, link))]
    assert list(graph.parts()) == expected
