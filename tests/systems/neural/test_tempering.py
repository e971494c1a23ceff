import numpy as np
import pytest
import torch

from corevent import Document, Mention
from corevent.systems.neural import lessons, pretrained, tempering
from corevent.systems.neural.curriculum import plan
from corevent.systems.neural.network import Network
from corevent.systems.neural.pairs import FEATURES, Pairs


@pytest.fixture
def network(tiny_encoder):
    layout = plan([twice_dug(linked=True)]).layout
    return Network(pretrained.open_encoder(tiny_encoder), layout, 1, torch.device("cpu")).eval()


def twice_dug(linked):
    return Document(
        "Crews dug. Farmers dug.", [Mention(6, 9, chain=0), Mention(19, 22, chain=0 if linked else 1)]
    )


@pytest.mark.parametrize(
    ("linked", "copies", "links"), [(False, 1, True), (False, 50, False), (True, 50, True)]
)
def test_the_plain_linker_links_equal_stems_until_much_says_otherwise(network, linked, copies, links):
    curriculum = plan([twice_dug(linked=True)])
    course = lessons.prepare([twice_dug(linked)] + [twice_dug(linked or copies == 1)] * copies, curriculum)
    plain = tempering.plain_linker(network.reader(64), course)
    evidence = tempering._evidence(network.reader(64), course[0])
    assert (evidence @ plain[:-1] + plain[-1] > 0).tolist() == [links]


def test_a_blend_averages_the_two_logits(network):
    chance, heads = np.random.default_rng(0), network.numpy_heads()
    first = chance.normal(size=(3, 32))
    pairs = Pairs(np.array([1, 2, 2]), np.array([0, 0, 1]), chance.random((3, FEATURES)))
    given = heads.mentions(first, first), first, np.zeros((3, 0)), pairs
    plain = chance.normal(size=len(heads.weights["link_direct"]) + 1)
    expected = 0.75 * heads.link_logits(*given) + 0.25 * (
        heads.pair_evidence(*given) @ plain[:-1] + plain[-1]
    )
    np.testing.assert_allclose(tempering.blend(heads, plain, 0.25).link_logits(*given), expected, atol=1e-5)
