from dataclasses import replace

import pytest

from corevent import CoreventWarning
from corevent.scoring import compare, score
from tests.scoring.samples import GOLD, PREDICTED, at, story


def corpus(right, size=100):
    """Documents of one mention, which is "killed" in those that `right` numbers."""
    return [story(at("killed" if n in right else "port"), id=str(n)) for n in range(size)]


def test_the_interval_of_a_proportion_is_the_binomial_one():
    interval = score(corpus(range(100)), corpus(range(50)), intervals=True)["intervals"]["exact.plain"]
    assert interval == pytest.approx({"low": 50 - 9.8, "high": 50 + 9.8}, abs=1.5)


def test_every_figure_has_an_interval_and_the_seed_fixes_it():
    gold = [replace(GOLD, id=str(n)) for n in range(9)]
    predicted = [replace(PREDICTED if n % 3 else GOLD, id=str(n)) for n in range(9)]
    result, again, other = (score(gold, predicted, intervals=True, samples=100, seed=n) for n in (1, 1, 2))
    assert result == again != other
    conll = result["intervals"]["coreference.conll"]
    assert conll["low"] < result["coreference"]["conll"] < conll["high"]
    assert {"coreference.blanc", "labels.realis.macro_f1", "tac_coreference.average"} < result[
        "intervals"
    ].keys()


def test_the_paired_test_is_the_sign_test_on_documents_of_one_mention():
    # The second system alone is right on 8 documents, the first alone on 2: p = 2 * 56 / 1024.
    found = compare(corpus(range(100)), corpus(range(50)), corpus(range(2, 58)), samples=2000)["exact.plain"]
    assert (found["first"], found["second"], found["difference"]) == pytest.approx((50, 56, 6))
    assert found["p_value"] == pytest.approx(112 / 1024, abs=0.02)
    assert (found["low"], found["high"]) == pytest.approx((0, 12), abs=1.1)


def test_a_system_does_not_differ_from_itself():
    found = compare(corpus(range(100)), corpus(range(50)), corpus(range(50)), samples=100)["exact.plain"]
    assert [found[name] for name in ("difference", "low", "high", "p_value")] == [0, 0, 0, 1]


def test_too_few_documents_are_warned_of():
    with pytest.warns(CoreventWarning, match="too few"):
        score(GOLD, PREDICTED, intervals=True, samples=100)
