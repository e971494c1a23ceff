from dataclasses import replace

import numpy as np
import pytest

from corevent import CoreventError, Progress
from corevent.systems.window.descent import Examples, Trainer
from corevent.systems.window.features import Windows
from corevent.systems.window.network import Network
from corevent.systems.window.settings import Settings
from corevent.systems.window.vectors import Vectors

PRETRAINED = {"token": Vectors.of_words(["a", "b", "c", "d"], np.eye(4, dtype=np.float32))}
# Keys repeat within and between windows, so that row updates must add up.
WINDOWS = Windows(
    {"token": ["a", "b", "c"], "narrow": ["x", "y"]},
    {"token": np.array([[0, 1], [1, 1], [2, 0]]), "narrow": np.array([[0], [1], [0]])},
)
GOLD = np.array([1, 2, 0])


def start(sentences=False):
    return Network.start(
        WINDOWS, PRETRAINED, hidden=4, tags=3, sentences=sentences, rng=np.random.default_rng(0)
    )


def loss(network):
    """The negative log probability of the gold path; with no transitions, the summed cross entropy."""
    scores = network.scores(WINDOWS).astype(float)
    moves = np.zeros((4, 3)) if network.transitions is None else network.transitions
    paths = (
        (moves[-1] + scores[0])[:, None, None] + (moves[:-1] + scores[1])[:, :, None] + moves[:-1] + scores[2]
    )
    return np.log(np.exp(paths).sum()) - paths[tuple(GOLD)]


@pytest.mark.parametrize("sentences", [False, True])
def test_a_step_follows_the_numerical_gradient(sentences):
    before, after = start(sentences), start(sentences)
    after.descend(WINDOWS.ids, GOLD, np.array([3]), rate=1.0, frozen=False, kept={})
    for name, values in before.parameters.items():
        for place in np.ndindex(values.shape):
            value, losses = values[place], []
            for change in (1e-2, -1e-2, 0):
                values[place] = value + change
                losses.append(loss(before))
            assert value - after.parameters[name][place] == pytest.approx(
                (losses[0] - losses[1]) / 2e-2, abs=1e-2
            )


def test_an_unseen_word_keeps_its_pretrained_vector():
    def scores(word):
        return start().scores(
            Windows(
                {"token": [word], "narrow": ["?"]},
                {"token": np.zeros((1, 2), int), "narrow": np.zeros((1, 1), int)},
            )
        )

    assert scores("d").any()
    assert not scores("e").any()


def fit(judge=None, **options):
    examples = Examples(WINDOWS, GOLD, 3)
    return Trainer(replace(Settings(snapshots=1), **options), PRETRAINED, 0, Progress()).fit(
        "Test", examples, judge
    )


def test_word_vectors_are_updated_for_four_epochs_only():
    third, fourth, sixth = (fit(epochs=epochs)[0].parameters for epochs in (3, 4, 6))
    assert not np.array_equal(third["token"], fourth["token"])
    assert np.array_equal(fourth["token"], sixth["token"])
    assert not np.array_equal(fourth["narrow"], sixth["narrow"])


def test_the_best_epoch_on_dev_is_kept():
    figures = iter([1.0, 5.0, 3.0, 4.0])
    network, epoch = fit(lambda network: next(figures), epochs=4)
    assert epoch == 2
    assert np.array_equal(network.parameters["output"], fit(epochs=2)[0].parameters["output"])


def test_patience_ends_a_phase(monkeypatch):
    monkeypatch.setattr("corevent.systems.window.descent._FEWEST_STEPS", 1)
    figures = iter([1.0, 5.0, 3.0, 4.0, 9.0])
    assert fit(lambda network: next(figures), patience=2)[1] == 2


def test_divergence_is_an_error():
    broken = {"token": Vectors.of_words(["a"], np.full((1, 4), np.nan))}
    with pytest.raises(CoreventError, match="diverged"):
        Trainer(Settings(), broken, 0, Progress()).fit("Test", Examples(WINDOWS, GOLD, 3), None)
