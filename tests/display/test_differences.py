from dataclasses import replace

import pytest
from hypothesis import given

from corevent import Document, Mention
from corevent.display.differences import differences
from tests.display.samples import STORY, TANGLED, documents


def noted(gold, predicted):
    return [
        {mention.text: notes[id(mention)] for mention in document.mentions if notes[id(mention)]}
        for document, notes in zip((gold, predicted), differences(gold, predicted), strict=True)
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
        ({"type": "Killing"}, ("type differs",)),
        ({"type": None, "realis": "Other"}, ("type differs", "realis differs")),
        ({"chain": 9}, ("link differs",)),
    ],
)
def test_a_wrong_label_or_link_marks_one_mention_on_both_sides(labels, notes):
    assert noted(STORY, changed(STORY, 1, **labels)) == [{"attack": notes}] * 2


def test_labels_are_compared_as_tac_does():
    assert noted(STORY, changed(STORY, 1, type="AT_TACK", realis="actual")) == [{}, {}]


def test_missed_spurious_and_near_spans():
    predicted = STORY.with_mentions([*STORY.mentions[:2], Mention(37, 48), Mention(0, 7)])
    assert noted(STORY, predicted) == [
        {"killed": ("span differs",), "leave": ("missed",)},
        {"killed four": ("span differs",), "Rebels ": ("spurious",)},
    ]


def test_what_gold_does_not_annotate_is_not_judged():
    gold = Document(STORY.text, [Mention(m.start, m.end) for m in STORY.mentions[:3]], annotated=[(0, 56)])
    assert noted(gold, STORY) == [{}, {"leave": ("not judged",)}]


def test_a_double_tag_is_paired_by_type():
    gold_notes, _ = differences(TANGLED, TANGLED.with_mentions(TANGLED.mentions[1:]))
    assert [gold_notes[id(mention)] for mention in TANGLED.mentions[:2]] == [("missed",), ()]
