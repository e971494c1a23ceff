import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from corevent import CoreventError, Document, Mention

TEXT = "They took it out, then struck again."


def test_a_document_fills_in_text_and_numbers_chains_by_first_mention():
    document = Document(TEXT, [Mention(23, 29, chain=4), Mention(5, 16, pieces=[(13, 16), (5, 9)], chain=9)])
    assert [(m.text, m.chain) for m in document.mentions] == [("struck", 1), ("took out", 0)]
    assert [[m.text for m in chain] for chain in document.chains] == [["took out"], ["struck"]]
    assert pickle.loads(pickle.dumps(document)) == document
    with pytest.raises(FrozenInstanceError):
        document.text = ""


def test_a_chain_has_its_commonest_labels_and_unchained_mentions_stand_alone():
    labels = [(None, "Other"), ("Life.Die", "Actual"), ("Attack", None), ("life_die", None)]
    mentions = [
        Mention(n, n + 1, type=kind, realis=realis, chain=0) for n, (kind, realis) in enumerate(labels)
    ]
    chain, lone, other = Document(TEXT, [*mentions, Mention(5, 9), Mention(23, 29)]).chains
    assert (len(chain), chain.type, chain.realis) == (4, "Life.Die", "Other")
    assert (lone[0].text, other[0].text, lone.type) == ("took", "struck", None)


def test_numpy_numbers_become_plain_ones():
    mention = Document(
        TEXT, [Mention(np.int64(5), np.int32(9), chain=np.int64(0), score=np.float32(0.5))]
    ).mentions[0]
    assert [type(value) for value in (mention.start, mention.end, mention.chain, mention.score)] == [
        int,
        int,
        int,
        float,
    ]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Mention(4, 4), "start < end"),
        (lambda: Mention(-1, 4), "0 <= start"),
        (lambda: Mention("1", 4), "whole numbers"),
        (lambda: Mention(1, 4, type=" "), "must be a label"),
        (lambda: Mention(1, 4, chain=True), "whole number"),
        (lambda: Mention(1, 4, score="high"), "must be a number"),
        (lambda: Mention(1, 4, score=float("nan")), "must be a number"),
        (lambda: Mention(1, 9, pieces=[(1, 5), (4, 9)]), "overlap"),
        (lambda: Mention(1, 9, pieces=[(1, 3), (5, 8)]), "must run from"),
        (lambda: Document(b"bytes"), "must be a string"),
        (lambda: Document(TEXT, [(5, 9)]), "Mention objects"),
        (lambda: Document(TEXT, [Mention(5, 99)]), "past the text"),
        (lambda: Document(TEXT, [Mention(6, 10, text="took")]), "are 'ook '"),
        (lambda: Document(TEXT, annotated=[(0, 99)]), "past the text"),
    ],
)
def test_mistakes_are_refused_on_construction(make, message):
    with pytest.raises(CoreventError, match=message):
        make()
