import numpy as np

from corevent import Document, Mention
from corevent.systems.neural.heads.labels import priors
from corevent.systems.neural.heads.labels.space import survey
from corevent.text import words


def test_a_known_stem_favours_its_types_and_nothing_else_moves():
    mentions = [Mention(0, 4, type="Fall"), Mention(6, 9, type="Work"), Mention(11, 15, typed=True)]
    documents = [Document("Sank, dug, said.", mentions)]
    space = survey(documents)
    assert space.layers == {"corpus": ["Fall", "Work", None]}
    labels = np.array([[0.3, 0.5, 0.2]] * 2, np.float32)
    priors.apply(priors.count(documents, space), words.split("sank flew").stems, labels)
    assert labels[0].argmax() == 0
    np.testing.assert_allclose([labels[0].sum(), labels[0, 2], *labels[1]], [1, 0.2, 0.3, 0.5, 0.2], 1e-5)
