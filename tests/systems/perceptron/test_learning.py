from dataclasses import replace

import numpy as np
import pytest

from corevent.progress import Progress
from corevent.systems.perceptron.decoding import Beam, predict
from corevent.systems.perceptron.graph import COREFERENCE, Edge, EventGraph, Trigger
from corevent.systems.perceptron.learning import learn
from corevent.systems.perceptron.scores import Scores, features
from corevent.systems.perceptron.settings import Settings
from corevent.systems.perceptron.updates import choose_violation, find_update
from tests.systems.perceptron.samples import example_of, marked, random_weights

PLAIN = Settings(margin=0, dropout=0, link_rate=1)
A, B, C = (Trigger(place, place + 1, place) for place in range(3))


def difference(update, layout):
    counts = np.zeros(layout.size)
    for slots, step in update:
        np.add.at(counts, slots, step)
    counts[layout.blank :] = 0
    return counts


def raised_links(source, favoured, **options):
    """Return the links that an update raises, when `favoured` is the least bad of them."""
    example = example_of(marked(source))
    lattice = example.lattice
    links = {(s, t): features(lattice, Edge(COREFERENCE, s, t)) for s, t in [(B, A), (C, A), (C, B)]}
    weights = np.zeros(lattice.layout.size, dtype=np.float32)
    weights[np.concatenate(list(links.values()))] = -1
    weights[links[favoured]] = -0.5
    update = find_update(example, weights, replace(PLAIN, **options), link=True)
    raised = [slots for slots, step in update if step > 0]
    return {pair for pair, slots in links.items() if any(np.array_equal(slots, other) for other in raised)}


@pytest.mark.parametrize(("strategy", "step"), [("early", 1), ("max-violation", 2), ("standard", 3)])
def test_each_update_learns_from_its_own_prefix(strategy, step):
    steps = []
    for lead, gold_kept in [(1, True), (2, False), (5, False), (3, False)]:
        gold, best = EventGraph().add(A, 0), EventGraph().add(B, lead)
        steps.append((gold, Beam(2, [best, gold] if gold_kept else [best])))
    assert choose_violation(iter(steps), strategy) == (steps[step][0], steps[step][1].graphs[0])


def test_the_early_update_stops_after_the_first_missed_trigger():
    example = example_of(marked("a [b c|0] d [e|1]"))
    weights = np.zeros(example.lattice.layout.size, dtype=np.float32)
    early = find_update(example, weights, replace(PLAIN, update="early"), link=False)
    ((slots, step),) = early
    assert (list(slots), step) == (list(features(example.lattice, Trigger(1, 3, 1))), 1)
    assert len(find_update(example, weights, PLAIN, link=False)) == 2


def test_the_margin_teaches_what_is_right_but_only_just():
    example = example_of(marked("[a|0] b [a|0]"))
    weights = learn([example], replace(PLAIN, iterations=50), link=True, seed=0, progress=Progress())
    assert find_update(example, weights, PLAIN, link=True) == []
    update = find_update(example, weights, replace(PLAIN, margin=1e5, link_rate=0.25), link=True)
    assert [step for _, step in update if step > 0] == [1, 1, 0.25]


@pytest.mark.parametrize("update", ["early", "max-violation"])
@pytest.mark.parametrize("beam", [1, 3])
def test_early_and_max_violation_updates_are_always_violations(update, beam):
    example = example_of(marked("[a|0] b [c d|1] [a|0] e"))
    for seed in range(20):
        weights = random_weights(example.lattice.layout, seed)
        found = find_update(example, weights, replace(PLAIN, update=update, beam=beam), link=True)
        assert difference(found, example.lattice.layout) @ weights < 0


def test_the_gold_antecedent_is_the_best_scored_of_its_chain_or_the_nearest():
    source = "[a|0] [b|0] [c|0]"
    assert raised_links(source, (C, A)) == {(B, A), (C, A)}
    assert raised_links(source, (C, B)) == {(B, A), (C, B)}
    assert raised_links(source, (C, A), antecedent="nearest") == {(B, A), (C, B)}


def test_a_mention_without_a_chain_teaches_no_link():
    assert raised_links("[a|0] [b|-] [c|0]", (C, A)) == {(C, A)}
    example = example_of(marked("[a|-] [b|-]"))
    weights = random_weights(example.lattice.layout, 0) + 1
    weights[example.lattice.layout.blank :] = 0
    assert find_update(example, weights, PLAIN, link=True) == []


def test_the_weights_are_the_mean_over_all_steps():
    example = example_of(marked("[a|0] b [a|0] c [d e|1] a"))
    weights = np.zeros(example.lattice.layout.size, dtype=np.float32)
    history = []
    for _ in range(6):
        weights = weights + difference(
            find_update(example, weights, PLAIN, link=True), example.lattice.layout
        )
        weights = weights.astype(np.float32)
        history.append(weights)
    learnt = learn([example], replace(PLAIN, iterations=6), link=True, seed=0, progress=Progress())
    assert not np.array_equal(history[0], history[-1])
    np.testing.assert_allclose(learnt, np.mean(history, axis=0), atol=1e-5)


@pytest.mark.parametrize("update", ["standard", "early", "max-violation"])
@pytest.mark.parametrize("pipeline", [False, True])
@pytest.mark.parametrize("beam", [1, 4])
def test_every_way_of_learning_fits_a_document(update, pipeline, beam):
    example = example_of(marked("[hit|0 X] the [took off|1 Y] of [hit|0 X]"))
    # Without dropout learning can stop at a tie between two types, which averaging then tips either way.
    settings = replace(PLAIN, update=update, pipeline=pipeline, beam=beam, iterations=60, dropout=0.2)
    weights = learn([example], settings, link=True, seed=0, progress=Progress())
    first, second, third = (gold.trigger for gold in example.gold)
    graph = predict(Scores(example.lattice, weights), beam, link=True, pipeline=pipeline)
    assert list(graph.parts()) == [first, second, third, Edge(COREFERENCE, third, first)]


def test_workers_change_nothing_and_the_seed_does():
    examples = [example_of(marked(f"[a|0] {word} [b|1] [a|0]")) for word in "cdefg"]

    def weights(seed, workers):
        settings = Settings(iterations=3, batch_size=3, workers=workers)
        return learn(examples, settings, link=True, seed=seed, progress=Progress())

    np.testing.assert_array_equal(weights(0, workers=1), weights(0, workers=2))
    assert not np.array_equal(weights(0, workers=1), weights(1, workers=1))
