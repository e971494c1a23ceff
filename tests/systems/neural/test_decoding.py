from types import SimpleNamespace

import numpy as np
import pytest

from corevent import Document, Mention
from corevent.systems import Request
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.protocol import Parameters, Prediction
from corevent.text.words import split

TEXT = "The raid failed, and it ended."
LAYOUT = {"layers": {"war": ["Attack", "End", None]}, "chains": True}


def decode(link, **decoding):
    """Decide on a sure "raid", a doubtful "it", and a sure "ended" that is probably outside the inventory."""
    arrays = {
        "places": np.array([[1, 1], [5, 5], [6, 6]]),
        "shapes": np.zeros(3, int),
        "logits": np.array([4.0, -0.5, 4.0]),
        "probabilities": np.array([[0.9, 0.05, 0.05], [0.1, 0.2, 0.7], [0.1, 0.3, 0.6]]),
    }
    heads = Heads(Parameters({}, LAYOUT, decoding))
    prediction, linker = (
        Prediction(Document(TEXT), split(TEXT), Request(types="war"), arrays),
        heads.get("coreference"),
    )
    linker.logits = lambda _, pairs: np.where(
        (pairs.later == 1) & (pairs.earlier == 0), np.log(link / (1 - link)), -9
    )
    linker.score(prediction)
    return [(mention.text, mention.type, mention.chain) for mention in heads.decode(prediction).mentions]


def test_a_good_antecedent_lifts_a_weak_candidate_which_takes_its_type():
    assert decode(0.9) == [("raid", "Attack", 0), ("it", "Attack", 0), ("ended", None, 1)]


def test_a_poor_antecedent_or_a_pipeline_does_not():
    assert decode(0.1) == decode(0.9, lift=0) == [("raid", "Attack", 0), ("ended", None, 1)]


def test_a_chain_may_vote_on_its_type():
    assert [kind for _, kind, _ in decode(0.9, typed_by_chain=["war"])] == ["Attack", "Attack", "End"]


def test_null_must_pass_its_threshold():
    assert decode(0.1, null_threshold=0.8)[-1] == ("ended", "End", 1)


def test_a_closed_inventory_drops_what_lies_outside_it():
    assert decode(0.1, closed=("war",)) == [("raid", "Attack", 0)]


@pytest.mark.parametrize(("gold_support", "lifted"), [(0.9, True), (0.0, False)])
def test_the_lift_is_learnt_and_may_be_zero(gold_support, lifted):
    words = split(text := "it " * 40)
    gold = np.arange(40) % 2 == 0
    document = Document(text, [Mention(start, start + 2) for start in words.starts[gold].tolist()])
    arrays = {
        "places": np.arange(40).repeat(2).reshape(-1, 2),
        "logits": np.zeros(40),
        "support": np.where(gold, gold_support, 0.9 - gold_support),
    }
    dev = SimpleNamespace(found=[Prediction(document, words, Request(), arrays)], choose=lambda *_: None)
    (head := Heads(Parameters({}, LAYOUT, {})).get("spans")).tune(dev)
    assert head.decoding["lift"] > 0.5 if lifted else head.decoding["lift"] == 0
