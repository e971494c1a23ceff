import numpy as np
import pytest

import corevent
from corevent import Document, Mention
from corevent.systems.neural.heads.coreference import baseline
from corevent.systems.neural.heads.coreference.pairs import FEATURES, Pairs
from tests.systems.neural.tiny import network_for, planned


def twice_dug(linked):
    return Document(
        "Crews dug. Farmers dug.", [Mention(6, 9, chain=0), Mention(19, 22, chain=0 if linked else 1)]
    )


@pytest.mark.parametrize(("linked", "copies", "chains"), [(False, 1, 1), (False, 50, 2), (True, 50, 1)])
def test_the_baseline_links_equal_stems_until_much_says_otherwise(tiny_encoder, linked, copies, chains):
    corpus = [twice_dug(linked=True)] + [twice_dug(linked)] * copies
    trained = corevent.train(corpus, encoder=tiny_encoder, epochs=1, plain_linker_share=1, dev_share=0)
    assert len(trained(corpus[0], keep_mentions=True).chains) == chains


def test_a_blend_averages_the_two_logits(tiny_encoder):
    chance, heads = (
        np.random.default_rng(0),
        network_for(planned([twice_dug(linked=True)]), tiny_encoder).reader(64).heads,
    )
    outputs = heads.outputs(chance.normal(size=(3, 32)), np.arange(3).repeat(2).reshape(3, 2))
    pairs = Pairs(np.array([1, 2, 2]), np.array([0, 0, 1]), chance.random((3, FEATURES)))
    linker = heads.get("coreference")
    fitted = chance.normal(size=len(linker.weights["link_direct"]) + 1)
    expected = 0.75 * linker.logits(outputs, pairs) + 0.25 * (
        linker.features(outputs, pairs) @ fitted[:-1] + fitted[-1]
    )
    linker.weights |= baseline.blend(linker.weights, fitted, 0.25)
    np.testing.assert_allclose(linker.logits(outputs, pairs), expected, atol=1e-5)
