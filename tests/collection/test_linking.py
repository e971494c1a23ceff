from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corevent
from corevent import CoreventError, Document, Mention
from corevent.collection import weights
from corevent.collection.agglomeration import Pairs, average_link
from corevent.collection.articles import article
from corevent.collection.neighbours import NEIGHBOURS, neighbours
from corevent.collection.reprints import sources
from tests.cli.conftest import shell  # noqa: F401
from tests.collection.news import ACEH, ALL, PERU, QUAKE, ids, marked, quake, strike, update


def event(document, word):
    return next(mention.event for mention in document.mentions if mention.text.startswith(word))


def stripped(document):
    mentions = [Mention(mention.start, mention.end) for mention in document.mentions]
    return replace(document, mentions=mentions, date=None)


@pytest.mark.parametrize("layers", [replace, stripped])
def test_one_earthquake_and_its_deaths_are_one_event_each(layers):
    first, second, third, docks, ships = corevent.link(map(layers, ALL))
    assert first.story == second.story == third.story != docks.story == ships.story
    assert event(first, "earthquake") == event(second, "earthquake") == event(third, "quake")
    assert event(first, "kill") == event(second, "kill") == event(third, "kill") != event(first, "earthquake")
    assert event(docks, "strike") == event(ships, "strike")
    assert len({event(each, "said") for each in (first, second, docks)}) == 3


@pytest.mark.parametrize(
    "other",
    [
        marked("years later", "2016-12-07", QUAKE.format(**ACEH | {"toll": 97}), "2016-12-06"),
        marked("years later, with no times", "2016-12-07", QUAKE.format(**ACEH)),
        marked("a week later", "2013-07-10", QUAKE.format(**ACEH | {"toll": 3}), "2013-07-09"),
        marked("elsewhere that day", "2013-07-03", QUAKE.format(**PERU), "2013-07-02"),
        marked("elsewhere, undated", None, QUAKE.format(**PERU)),
    ],
    ids=lambda document: document.id,
)
def test_similar_incidents_stay_two(other):
    first, second, third = corevent.link([quake, update, other])
    for word in ("earthquake", "kill"):
        assert event(first, word) == event(second, word) != event(third, word)
    assert sources([quake, other]) == [0, 1]


def test_reprints_are_one_source_and_share_all_their_events():
    wire = QUAKE.format(**ACEH)
    framed = marked("framed", "2013-07-04", f"Deadly tremor\nJAKARTA (Wire) - {wire} Subscribe today.")
    cut = marked("cut", "2013-07-03", wire.partition(" The governor")[0].upper())
    assert sources([strike, quake, update, framed, cut, quake]) == [0, 1, 2, 1, 1, 1]
    linked = ids(corevent.link([quake, framed, cut]))
    assert linked["quake"] == linked["framed"]
    assert linked["cut"][1] == linked["quake"][1][:3]
    assert len(set(linked["quake"][1])) == 4


def test_a_new_toll_or_place_is_no_reprint():
    raids = (
        Document(f"Gunmen killed 12 people in a raid on a village near {town}.") for town in ("Gao", "Mopti")
    )
    assert sources(raids) == [0, 1]
    assert sources([quake, marked("later", "2013-07-03", QUAKE.format(**ACEH | {"toll": 15}))]) == [0, 1]


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.permutations([*ALL, quake, replace(quake, id="reprint")]))
def test_the_order_of_the_input_changes_nothing(shuffled):
    linked = corevent.link(shuffled)
    assert [each.id for each in linked] == [each.id for each in shuffled]
    assert ids(linked) == ids(corevent.link([*ALL, replace(quake, id="reprint")]))


def test_nothing_but_the_ids_changes_and_a_chain_shares_one():
    chained = quake.with_mentions(replace(mention, chain=0) for mention in reversed(quake.mentions))
    linked = corevent.link([chained, update])[0]
    assert len({mention.event for mention in linked.mentions}) == 1
    assert (
        replace(linked, story=None, mentions=[replace(each, event=None) for each in linked.mentions])
        == chained
    )


def test_documents_with_next_to_nothing_in_them():
    marks = [Mention(0, 1)]
    odd = [Document(""), Document("!", marks), Document("!", marks, id="b"), Document("Boom", marks)]
    odd += [Document("Boom !", [Mention(5, 6)]), Document("\ud800 地震", marks), Document(quake.text)]
    assert corevent.link([]) == []
    for documents in (odd[:1], odd[:3], [*odd, quake, update]):
        linked = corevent.link(documents)
        assert all(each.story and all(mention.event for mention in each.mentions) for each in linked)


@pytest.mark.parametrize("wrong", ["events.jsonl", ["Some text."], quake])
def test_what_is_not_documents_is_refused(wrong):
    with pytest.raises(CoreventError, match="link takes"):
        corevent.link(wrong)


def test_a_story_larger_than_any_neighbourhood_stays_whole_without_all_pairs():
    many = [marked(str(n), "2013-07-03", QUAKE.format(**ACEH | {"toll": n})) for n in range(100, 250)]
    lexicon = weights.load().lexicon
    assert len(neighbours([article(each, lexicon) for each in many], lexicon)[0]) <= NEIGHBOURS * len(many)
    assert len({event(each, "earthquake") for each in corevent.link(many)}) == 1


def clustered(start, scored, settled=()):
    left, right, scores = map(np.array, zip(*scored, strict=True))
    found = average_link(start, Pairs(left, right, scores), 0.5, settled)
    return [sorted(set(found), key=found.index).index(each) for each in found]


def test_one_good_pair_is_outvoted():
    assert clustered([0, 1, 2, 3], [(0, 1, 0.9), (2, 3, 0.9), (1, 2, 0.8)]) == [0, 0, 1, 1]
    assert clustered([0, 1, 2], [(0, 1, 0.9), (1, 2, 0.8), (0, 2, 0.3)]) == [0, 0, 0]


def test_settled_clusters_merge_only_through_a_new_item():
    assert clustered([0, 1], [(0, 1, 0.9)], [True, True]) == [0, 1]
    assert clustered([0, 1, 2], [(0, 1, 0.9), (0, 2, 0.8), (1, 2, 0.7)], [True, True, False]) == [0, 0, 0]


def test_the_command_writes_what_the_function_returns(shell):  # noqa: F811
    corevent.write(ALL[:2], "a.jsonl")
    corevent.write(ALL[2:], "b.jsonl")
    done = shell("link", "a.jsonl", "b.jsonl", "-o", "linked.jsonl")
    assert (done.status, corevent.read("linked.jsonl")) == (0, corevent.link(ALL))
    assert "2 stories" in done.err
    assert shell("link", "a.jsonl").out.count('"story"') == 2
    assert "corevent extract" in shell("link", "story.txt").err
    assert "replace the index" in shell("link", "a.jsonl", "-o", "x.jsonl", "--index", "x.jsonl").err
