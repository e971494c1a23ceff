from dataclasses import replace
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from corevent import Document, Mention, Relation
from corevent.display.layout import Side, Stack, rows
from corevent.display.relations import paths
from tests.display.samples import STORY, documents


def words(line):
    return "".join(
        part if isinstance(part, str) else "".join(run for run, _ in part.runs) for part, _ in line
    )


@given(documents(), documents())
def test_each_side_keeps_its_whole_text(one, other):
    moved = one.with_mentions(replace(m, text="") for m in other.mentions if m.end <= len(one.text))
    for pair in ((one, moved), (one, other)):
        columns = zip(*rows([Side(document) for document in pair]), strict=True)
        assert ["".join(map(words, column)) for column in columns] == [document.text for document in pair]


@given(documents())
def test_each_piece_of_each_mention_has_a_tag_under_exactly_its_words(document):
    stacks = [part for (line,) in rows([Side(document)]) for part, _ in line if isinstance(part, Stack)]
    found = [
        "".join(run for run, covering in stack.runs if any(tag is other for other in covering))
        for stack in stacks
        for tag in stack.tags
    ]
    spans = sorted(span for mention in document.mentions for span in mention.spans)
    assert found == [document.text[start:end] for start, end in spans]


def test_only_a_comparison_is_cut_into_sentences():
    side = Side(Document("Mr. Ito left. Rain fell.\nThe end."))
    assert [words(row[0]) for row in rows([side])] == ["Mr. Ito left. Rain fell.\n", "The end."]
    assert [words(row[0]) for row in rows([side, side])] == ["Mr. Ito left. ", "Rain fell.\n", "The end."]


def test_punctuation_stays_with_its_trigger():
    (stack,) = Side(Document('A "raid", then', [Mention(3, 7)])).stacks
    assert words([(stack, "")]) == '"raid",'


def test_a_predicted_chain_takes_the_colour_of_the_gold_chain_that_it_meets():
    gold = Side(STORY)
    chains = [
        Mention(0, 6, chain=0),
        Mention(20, 24, chain=0),
        Mention(30, 36, chain=1),
        Mention(37, 43, chain=1),
    ]
    other, met = Side(STORY.with_mentions(chains), like=gold).events
    assert met.hue == gold.events[0].hue
    assert other.hue not in (met.hue, None)


def related(kind, pairs):
    return Document(
        "abcdef", [Mention(n, n + 1) for n in range(6)], relations=[Relation(kind, *pair) for pair in pairs]
    )


def test_a_whole_order_is_one_path():
    pairs = [(later, earlier) for later in range(6) for earlier in range(later)]
    assert paths(related("Before", pairs)) == {"Before": [[5, 4, 3, 2, 1, 0]]}


@given(st.sets(st.permutations(range(6)).map(lambda order: tuple(order[:2])), min_size=1))
def test_paths_tell_each_relation_once_whatever_the_cycles(pairs):
    [found] = paths(related("Causes", pairs)).values()
    assert sorted(pair for path in found for pair in pairwise(path)) == sorted(pairs)
