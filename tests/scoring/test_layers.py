import io
import json
from dataclasses import replace
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

import corevent
from corevent import Argument, Document, Mention, Relation
from corevent.display.scores import show_scores
from corevent.scoring import headline

TEXT = "a b c d e f g h i j k l m n o p q r s t"


def word(first, last=None):
    return 2 * first, 2 * (first if last is None else last) + 1


def event(place, *arguments, **labels):
    return Mention(*word(place), arguments=[Argument(role, *word(*at)) for role, *at in arguments], **labels)


def related(chains, *relations):
    mentions = [Mention(*word(n), chain=chain) for n, chain in enumerate(chains)]
    return Document(TEXT, mentions, relations=[Relation(*each) for each in relations])


def rates(score):
    return round(score["precision"], 1), round(score["recall"], 1)


GOLD = Document(TEXT, [event(0, ("Agent", 1), ("Place", 2, 3)), event(5, ("Agent", 6)), Mention(*word(8))])
FOUND = Document(
    TEXT,
    [event(0, ("agent", 1), ("Place", 2), ("Place", 3)), event(8, ("Agent", 9)), event(10, ("Time", 11))],
)


def test_layers_that_gold_lacks_are_null():
    bare = Document(TEXT, [Mention(0, 1)])
    result = corevent.score(bare, FOUND)
    assert (result["arguments"], result["relations"], result["salience"]) == (None, None, None)
    assert headline([bare], [FOUND]).keys() == {"span_f1"}


def test_arguments_match_one_to_one_and_only_where_annotated():
    scores = corevent.score(GOLD, FOUND)["arguments"]
    assert [rates(scores[name]) for name in ("exact", "overlap", "matched_triggers")] == [
        (25, 33.3),
        (50, 66.7),
        (66.7, 100),
    ]
    assert {role: (row["gold"], row["predicted"]) for role, row in scores["by_role"].items()} == {
        "Agent": (2, 1),
        "Place": (1, 2),
        "Time": (0, 1),
    }
    assert scores["plain_roles"] is None
    assert headline([GOLD], [FOUND])["argument_f1"] == pytest.approx(80)


def test_the_matching_is_the_best_one():
    gold = Document(TEXT, [event(0, ("A", 1, 3), ("A", 1))])
    assert headline([gold], [Document(TEXT, [event(0, ("A", 1), ("A", 3))])])["argument_f1"] == 100


def test_plain_roles_stand_for_a_corpus_s_own():
    attacker = Argument("Attacker", *word(1), extra={"coreferents": [list(word(4))]})
    others = event(0, ("Victim", 2), ("Place", 3), ("Crime", 5)).arguments
    gold = Document(TEXT, [Mention(0, 1, arguments=[attacker, *others])])
    found = Document(
        TEXT, [event(0, ("Agent", 4), ("Agent", 2), ("Place", 1, 16), ("Origin", 5), ("Time", 7))]
    )
    assert rates(corevent.score(gold, found, plain_roles=True)["arguments"]["plain_roles"]) == (25, 33.3)


def test_arguments_are_carried_over_to_a_respaced_text():
    found = Document("a  b  c", [Mention(0, 1, arguments=[Argument("Agent", 3, 7)])])
    with pytest.warns(corevent.CoreventWarning, match="spacing"):
        result = corevent.score(Document("a b c", [event(0, ("Agent", 1, 2))]), found)
    assert result["arguments"]["exact"]["f1"] == 100


def test_relations_hold_through_chains_and_only_before_is_transitive():
    gold = related([0, 1, 2, 0], ("BEFORE", 0, 1), ("AFTER", 2, 1), ("Causes", 0, 1), ("Causes", 1, 2))
    found = related([0, 1, 2, 3], ("Before", 0, 2), ("Causes", 0, 2), ("Causes", 3, 1), ("Other", 0, 1))
    scores = corevent.score(gold, found)["relations"]
    assert {kind: rates(row) for kind, row in scores["by_kind"].items()} == {
        "Before": (100, 20),
        "Causes": (50, 33.3),
    }
    assert headline([gold], [found])["relation_f1"] == scores["macro_f1"] == pytest.approx((100 / 3 + 40) / 2)


def test_order_judges_only_the_pairs_that_gold_placed_in_time():
    gold = related([None] * 5, ("BEFORE", 0, 2), ("COEX", 0, 1), ("AFTER", 4, 3), ("Causes", 1, 2))
    found = related([None] * 5, ("Before", 0, 1), ("Before", 1, 2), ("Before", 3, 4), ("Before", 4, 3))
    assert rates(corevent.score(gold, found)["relations"]["order"]) == (50, 100)


sides = st.tuples(
    st.lists(st.integers(0, 4), min_size=6, max_size=6),
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=7),
)


@given(sides, sides)
def test_the_pairs_are_those_of_a_plain_closure_even_with_cycles(gold, found):
    def pairs(chains, links):
        known = {(chains[a], chains[b]) for a, b in links}
        for middle, first, last in product(range(5), repeat=3):
            if {(first, middle), (middle, last)} <= known:
                known.add((first, last))
        return {
            (a, b)
            for a, b in permutations(range(6), 2)
            if chains[a] != chains[b] and (chains[a], chains[b]) in known
        }

    documents = [related(chains, *(("Before", *link) for link in links)) for chains, links in (gold, found)]
    row = corevent.score(*documents)["relations"]["by_kind"]["Before"]
    key, response = pairs(*gold), pairs(*found)
    assert (row["gold"], row["predicted"]) == (len(key), len(response))
    assert row["recall"] * len(key) == pytest.approx(100 * len(key & response))


def test_salience_is_judged_at_one_half():
    gold, found = (
        Document(TEXT, [Mention(*word(n), salience=each) for n, each in enumerate(side)])
        for side in ([1, 0.5, 0.4, None], [0.5, None, 0.9, 1])
    )
    assert headline([gold], [found])["salience_f1"] == 50


def test_the_layers_are_shown_and_resampled():
    gold = [replace(GOLD, id=str(n), relations=[Relation("Before", 0, 1)]) for n in range(5)]
    result = json.loads(json.dumps(corevent.score(gold, gold, intervals=True, samples=100)))
    assert (
        result["intervals"]["arguments.exact"]
        == result["intervals"]["relations.order"]
        == {"low": 100, "high": 100}
    )
    show_scores(result, Console(file=(shown := io.StringIO())))
    rows = [line.split() for line in shown.getvalue().splitlines()]
    assert ["Agent", *["100.00"] * 3] in rows and ["Before", *["100.00"] * 3] in rows
