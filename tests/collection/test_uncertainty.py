"""Picking the sentences that a model is least sure of."""

import random

import pytest

from corevent import Argument, Document, Extractor, Mention
from corevent.collection.uncertainty import LeastSure
from tests.cli.conftest import shell  # noqa: F401


@pytest.fixture
def pick(extractor):
    def run(count, documents):
        picker = LeastSure(Extractor(extractor.model, threshold=0.5), count)
        for document in documents:
            picker.add(document)
        return picker.sentences()

    return run


def sentence(number, word, score, type="A"):
    return Document(f"{word} {number}.", [Mention(0, len(word), type=type, score=score)], id=str(number))


def test_the_nearest_to_the_threshold_come_first_with_the_mentions_that_pass(pick):
    scored = [("sank", 0.99), ("fled", 0.55), ("rose", 0.15), ("left", 0.45)]
    picked = pick(2, [sentence(number, *each) for number, each in enumerate(scored)])
    assert [(each.id, len(each.mentions)) for each in picked] == [("1:0", 1), ("3:0", 0)]


def test_one_word_or_one_sentence_does_not_fill_the_list(pick):
    same = [sentence(number, "strike", 0.5) for number in range(9)]
    assert [each.text for each in pick(2, [*same, sentence(9, "fled", 0.6)])] == ["strike 0.", "fled 9."]
    assert len(pick(5, [same[0]] * 5)) == 1


def test_a_sentence_keeps_its_arguments_date_and_fields(pick):
    arguments = (Argument("Place", 0, 4), Argument("Agent", 6, 10))
    mention = Mention(11, 15, type="A", score=0.6, arguments=arguments)
    [picked] = pick(
        1, [Document("Lima. They fled.", [mention], id="a", date="2024-03-07", extra={"paper": "x"})]
    )
    assert (picked.id, picked.text, picked.date, picked.extra) == (
        "a:6",
        "They fled.",
        "2024-03-07",
        {"paper": "x"},
    )
    assert [(each.text, [own.text for own in each.arguments]) for each in picked.mentions] == [
        ("fled", ["They"])
    ]


def test_the_best_survive_a_long_stream(pick):
    words = random.Random(0).choices(["sank", "fled", "rose", "left"], k=400)
    stream = [sentence(number, word, 0.9) for number, word in enumerate(words)]
    stream[3], stream[250] = sentence(3, "won", 0.5), sentence(250, "lost", 0.48, "B")
    assert [each.id for each in pick(2, stream)] == ["3:0", "250:0"]


@pytest.mark.parametrize(
    ("more", "message"),
    [(["--resume"], "cannot go with"), (["-o", "articles.csv"], "input"), (["-o", "a.xyz"], "xyz")],
)
def test_the_command_refuses_before_it_reads(shell, more, message):  # noqa: F811
    result = shell("extract", "articles.csv", "--least-sure", "5", *more)
    assert result.status != 0
    assert message in result.err
