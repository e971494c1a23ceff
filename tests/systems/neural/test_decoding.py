import numpy as np

from corevent.systems import Request
from corevent.systems.neural.decoding import Decoding, decide
from corevent.systems.neural.evidence import Candidates, Evidence
from corevent.systems.neural.layout import Layout
from corevent.text.words import split

TEXT = "The raid failed, and it ended."
LAYOUT = Layout({"war": ["Attack", "End", None]}, chains=True)


def decode(link, **decoding):
    """Decide on a sure "raid", a doubtful "it", and a sure "ended" that is probably outside the inventory."""
    places, nothing = np.array([[1, 1], [5, 5], [6, 6]]), np.zeros((3, 0))
    candidates = Candidates(places, np.zeros(3, int), np.array([4.0, -0.5, 4.0]), nothing, nothing)
    labels = np.array([[0.9, 0.05, 0.05], [0.1, 0.2, 0.7], [0.1, 0.3, 0.6]])
    evidence = Evidence(split(TEXT), candidates, labels, np.array([1]), np.array([0]), np.array([link]))
    mentions = decide(evidence, LAYOUT, Decoding(**decoding), Request(types="war"), TEXT)
    return [(mention.text, mention.type, mention.chain) for mention in mentions]


def test_a_good_antecedent_lifts_a_weak_candidate_which_takes_its_type():
    assert decode(0.9) == [("raid", "Attack", 0), ("it", "Attack", 0), ("ended", None, 1)]


def test_a_poor_antecedent_or_a_pipeline_does_not():
    assert decode(0.1) == decode(0.9, lift=0) == [("raid", "Attack", 0), ("ended", None, 1)]


def test_null_must_pass_its_threshold():
    assert decode(0.1, null_threshold=0.8)[-1] == ("ended", "End", 1)


def test_a_closed_inventory_drops_what_lies_outside_it():
    assert decode(0.1, closed=("war",)) == [("raid", "Attack", 0)]
