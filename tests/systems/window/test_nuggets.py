import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corevent import Document, Mention
from corevent.systems.window.nuggets import gold_tags, nuggets_of
from tests.systems.window.samples import annotated, split_on_spaces


def tags_of(document):
    return gold_tags(split_on_spaces(document), lambda mention: 0).tolist()


def read(text, tags):
    return [text[m.start : m.end] for m in nuggets_of(split_on_spaces(Document(text)), np.array(tags))]


@given(st.lists(st.sampled_from(["a", "[b]", "[c d]", "[e f g]", "."]), min_size=1))
def test_tags_read_back_as_the_mentions_that_made_them(parts):
    document = annotated(" ".join(parts))
    assert read(document.text, tags_of(document)) == [mention.text for mention in document.mentions]


def test_a_nugget_ends_with_its_sentence_and_its_class():
    assert read("a . b c d", [1, 2, 2, 4, 4]) == ["a .", "b", "c d"]


def test_text_outside_the_annotated_regions_teaches_nothing():
    assert tags_of(annotated("a [b] c [d] e", annotated=[(0, 5)])) == [0, 1, 0, -1, -1]


def test_what_one_tag_cannot_hold_is_not_taught_to_be_outside():
    discontinuous = Mention(0, 5, pieces=((0, 1), (4, 5)))
    assert tags_of(Document("a b c d", [discontinuous])) == [1, 0, -1, 0]
    assert tags_of(Document("a b c d", [Mention(0, 3), Mention(0, 3), Mention(2, 5)])) == [1, 2, -1, 0]
