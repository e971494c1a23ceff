from dataclasses import replace

import pytest
from hypothesis import given

from corevent import Document, Mention
from corevent.scoring.mistakes import differences
from tests.display.samples import STORY, TANGLED, documents


def noted(gold, predicted):
    ((*sides, _),) = differences([(gold, predicted)])
    return [
        {
            mention.text: tuple(note[0] for note in notes(mention))
            for mention in document.mentions
            if notes(mention)
        }
        for document, notes in zip((gold, predicted), sides, strict=True)
    ]


def changed(document, place, **labels):
    mentions = list(document.mentions)
    mentions[place] = replace(mentions[place], **labels)
    return document.with_mentions(mentions)


@given(documents())
def test_a_document_does_not_differ_from_itself(document):
    assert noted(document, document) == [{}, {}]


@pytest.mark.parametrize(
    ("labels", "notes"),
    [
        ({"type": "Killing"}, ("wrong type",)),
        ({"type": None, "realis": "Other"}, ("wrong type", "wrong realis")),
    ],
)
def test_a_wrong_label_marks_one_mention_on_both_sides(labels, notes):
    assert noted(STORY, changed(STORY, 1, **labels)) == [{"attack": notes}] * 2


def test_a_link_marks_both_its_ends_on_the_side_that_has_it():
    predicted = changed(STORY, 1, chain=1)
    assert noted(STORY, predicted) == [
        dict.fromkeys(["attacked", "attack"], ("missed link",)),
        dict.fromkeys(["attack", "killed"], ("wrong link",)),
    ]
    ((on_gold, on_predicted, _),) = differences([(STORY, predicted)])
    assert [on_predicted(mention)[0][2] for mention in predicted.mentions[1:3]] == [
        "linked to 'killed'; gold links it to 'attacked'",
        "linked to 'attack'; gold leaves it alone",
    ]
    assert on_gold(STORY.mentions[1])[0][2] == "linked to 'attacked'; the prediction links it to 'killed'"


def test_misses_false_alarms_and_wrong_spans():
    predicted = STORY.with_mentions([*STORY.mentions[:2], Mention(37, 48), Mention(0, 7)])
    assert noted(STORY, predicted) == [
        {"killed": ("wrong span",), "leave": ("miss",)},
        {"killed four": ("wrong span",), "Rebels ": ("false alarm",)},
    ]


def test_what_gold_does_not_annotate_is_not_judged():
    gold = Document(STORY.text, [Mention(m.start, m.end) for m in STORY.mentions[:3]], annotated=[(0, 56)])
    assert noted(gold, STORY) == [{}, {"leave": ("not judged",)}]


def test_a_double_tag_is_paired_by_type():
    ((notes, _, counts),) = differences([(TANGLED, TANGLED.with_mentions(TANGLED.mentions[1:]))])
    assert counts == {"miss": 1}
    assert [notes(mention) for mention in TANGLED.mentions[:2]] == [(("miss", 0, ""),), ()]
