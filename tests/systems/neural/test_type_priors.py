import numpy as np

from corevent import Document, Mention
from corevent.systems.neural import type_priors
from corevent.systems.neural.curriculum import plan
from corevent.systems.neural.heads import Heads
from corevent.text import words


def test_a_known_stem_leans_to_its_types_and_nothing_else_moves():
    mentions = [Mention(0, 4, type="Fall"), Mention(6, 9, type="Work"), Mention(11, 15, typed=True)]
    documents = [Document("Sank, dug, said.", mentions)]
    curriculum = plan(documents)
    assert curriculum.layout.layers == {"corpus": ["Fall", "Work", None]}
    heads = type_priors.add(Heads({}, curriculum.layout, np), documents, curriculum)
    labels = np.array([[0.3, 0.5, 0.2]] * 2, np.float32)
    type_priors.apply(heads, words.split("sank flew").stems, labels)
    assert labels[0].argmax() == 0
    np.testing.assert_allclose([labels[0].sum(), labels[0, 2], *labels[1]], [1, 0.2, 0.3, 0.5, 0.2], 1e-5)
