"""Arguments, salience, relations and dates: in memory, through filters, and beside the user's own keys."""

import datetime
import io
import json
import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corevent
from corevent import Argument, CoreventError, CoreventWarning, Document, Mention, Place, Relation
from corevent.fingerprints import serialise
from corevent.systems import Request
from tests.formats.samples import save, save_records

TEXT = "Gunmen attacked a checkpoint near Gao on Tuesday, killing 12 soldiers."
GAO = Place("Gao", "ML", 16.27, -0.04)
ATTACK = Document(
    TEXT,
    [
        Mention(
            7,
            15,
            type="Attack",
            chain=0,
            salience=0.97,
            event="e1",
            arguments=[Argument("Place", 34, 37, place=GAO), Argument("Time", 41, 48, value="2024-03-05")],
        ),
        Mention(
            50, 57, type="Killing", chain=1, arguments=[Argument("Patient", 58, 69, count=12, score=0.5)]
        ),
    ],
    date="2024-03-07",
    story="s1",
    relations=[Relation("Causes", 0, 1, score=0.9)],
)


def letters(chains, *relations):
    mentions = [Mention(n, n + 1, chain=chain, type="abcdefgh"[n]) for n, chain in enumerate(chains)]
    return Document("abcdefgh", mentions, relations=[Relation(*each) for each in relations])


def spelt(document):
    texts = [mention.text for mention in document.mentions]
    return [f"{texts[each.source]} {each.kind} {texts[each.target]}" for each in document.relations]


def keeping(document, texts):
    return document.with_mentions(mention for mention in document.mentions if mention.text in texts)


def test_a_document_fills_in_the_text_of_arguments_and_makes_numbers_plain():
    argument = Argument("Agent", np.int64(0), np.int64(6), score=np.float32(0.5), count=np.int64(2))
    document = Document(
        TEXT, [Mention(7, 15, arguments=[argument], salience=1)], date=datetime.date(2024, 3, 7)
    )
    assert document.mentions[0].arguments == (Argument("Agent", 0, 6, text="Gunmen", score=0.5, count=2),)
    assert (
        json.dumps([document.date, document.mentions[0].salience, argument.count]) == '["2024-03-07", 1.0, 2]'
    )


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Argument("", 0, 1), "role must be a label"),
        (lambda: Argument("Agent", 2, 2), "start < end"),
        (lambda: Argument("Agent", 0, 1, score=float("nan")), "score must be a number"),
        (lambda: Argument("Time", 0, 1, value=2024), "must be a string"),
        (lambda: Argument("Place", 0, 1, place="Gao"), "corevent.Place"),
        (lambda: Argument("Agent", 0, 1, count=-1), "count must be a whole number"),
        (lambda: Place("Gao", "Mali", 16, 0), "code such as ML"),
        (lambda: Place("Gao", "ML", 91, 0), "latitude must be a number from -90 to 90"),
        (lambda: Relation("Before", -1, 0), "source must be a whole number"),
        (lambda: Relation(None, 0, 1), "kind must be a label"),
        (lambda: Mention(0, 1, arguments=[("Agent", 0, 1)]), "Argument objects"),
        (lambda: Mention(0, 1, salience=1.5), "from 0 to 1"),
        (lambda: Mention(0, 1, event=3), "event must be a label"),
        (lambda: Document("ab", [Mention(0, 1, arguments=[Argument("A", 1, 3, text="b")])]), "past the text"),
        (lambda: Document("ab", [Mention(0, 1, arguments=[Argument("A", 1, 2, text="a")])]), "are 'b'"),
        (lambda: Document("ab", [Mention(0, 1)], relations=[Relation("Before", 0, 1)]), "there are 1"),
        (lambda: Document("ab", relations=[("Before", 0, 1)]), "Relation objects"),
        (lambda: Document("ab", date="7 March"), "year-month-day"),
        (lambda: Document("ab", story=1), "story must be a label"),
        (lambda: Document.from_json("{"), "not valid JSON"),
        (lambda: Document.from_json([]), "JSON object"),
    ],
)
def test_mistakes_are_refused(make, message):
    with pytest.raises(CoreventError, match=message):
        make()


@pytest.mark.parametrize(
    ("groups", "best"),
    [
        ([["They"], ["the rebels"]], ["the rebels"]),
        ([["The rebels"], ["Boko Haram"], ["it"]], ["Boko Haram"]),
        ([["us"], ["Troops"], ["US"]], ["US"]),
        ([["he"], ["France", "Spain"], ["France"]], ["France", "Spain"]),
        ([["Last Spring"], ["in 2024=2024"], ["then=2024-03-05"], ["today=2024-03-05"]], ["today"]),
    ],
)
def test_a_chain_has_the_best_of_each_role(groups, best):
    def argument(phrase):
        text, _, value = phrase.partition("=")
        return Argument("Role", 0, 1, text=text, value=value or None)

    chain = corevent.Chain(tuple(Mention(0, 1, arguments=list(map(argument, group))) for group in groups))
    assert [argument.text for argument in chain.arguments] == best


def test_a_chain_gathers_roles_and_takes_the_highest_salience():
    [chain] = ATTACK.with_mentions(replace(mention, chain=0) for mention in ATTACK.mentions).chains
    assert ([each.role for each in chain.arguments], chain.salience) == (["Place", "Time", "Patient"], 0.97)
    assert (letters([0]).chains[0].arguments, letters([0]).chains[0].salience) == ((), None)


def test_relations_follow_copied_and_reordered_mentions():
    document = letters([0, 1, 2], ("Causes", 0, 2))
    assert spelt(document.with_mentions(replace(each, type="x") for each in document.mentions[::-1])) == [
        "a Causes c"
    ]


def test_a_relation_passes_to_a_chain_mate_once():
    document = letters([0, 1, 0], ("Causes", 2, 1), ("Before", 0, 1), ("Before", 2, 1))
    assert spelt(keeping(document, "ab")) == ["a Causes b", "a Before b"]
    assert spelt(keeping(document, "ac")) == []


def test_double_tags_keep_their_own_relations():
    mentions = [Mention(0, 1, type="Attack"), Mention(0, 1, type="Die"), Mention(1, 2)]
    document = Document("ab", mentions, relations=[Relation("Causes", 0, 2), Relation("Before", 1, 2)])
    assert document.with_mentions(map(replace, document.mentions[1:])).relations == (
        Relation("Before", 0, 1),
    )


def test_order_outlives_a_dropped_event_and_cause_does_not():
    document = letters(
        [0, 1, 2, 3], ("Before", 0, 1), ("AFTER", 2, 1), ("Before", 2, 3), ("Causes", 0, 1), ("Causes", 1, 3)
    )
    assert spelt(keeping(document, "ad")) == ["a Before d"]


def order(document):
    chain = {
        m.text: [other.text for other in document.mentions if other.chain == m.chain]
        for m in document.mentions
    }
    pairs = {pair for each in spelt(document) for pair in product(chain[each[0]], chain[each[-1]])}
    for middle, first, last in product(chain, repeat=3):
        if {(first, middle), (middle, last)} <= pairs:
            pairs.add((first, last))
    return pairs


@given(
    st.lists(st.integers(0, 5), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=12),
    st.sets(st.sampled_from("abcdefgh")),
)
def test_a_filter_keeps_exactly_the_order_of_what_it_keeps(chains, pairs, kept):
    document = letters(chains, *(("Before", a, b) for a, b in pairs if chains[a] < chains[b]))
    assert order(keeping(document, kept)) == {pair for pair in order(document) if set(pair) <= kept}


def test_every_layer_survives_json_and_pickling():
    record = ATTACK.to_json()
    assert record["relations"] == [{"kind": "Causes", "source": 0, "target": 1, "score": 0.9}]
    assert record["mentions"][0]["arguments"][0] == {
        "role": "Place",
        "start": 34,
        "end": 37,
        "text": "Gao",
        "place": {"name": "Gao", "country": "ML", "latitude": 16.27, "longitude": -0.04},
    }
    read = Document.from_json(json.dumps(record))
    assert (read, hash(read), read.to_json()) == (ATTACK, hash(ATTACK), record)
    assert (read.date, read.story, read.mentions[0].arguments[0].place) == ("2024-03-07", "s1", GAO)
    assert pickle.loads(pickle.dumps(read)).to_json() == record
    assert read != replace(read, story="s2")


def test_an_open_stream_is_written_and_left_open():
    corevent.write([Document.from_json(ATTACK.to_json())], stream := io.StringIO(), only_type="Killing")
    assert json.loads(stream.getvalue())["relations"] == []
    with pytest.raises(CoreventError, match="text stream"):
        corevent.write([ATTACK], io.BytesIO())


CORPUS = {
    "id": "a",
    "text": "It fell, and sank.",
    "date": "March 7, 2024",
    "mentions": [
        {
            "start": 3,
            "end": 7,
            "text": "fell",
            "arguments": [{"role": "A1", "start": 0, "end": 2, "function": "PPT", "count": "few"}],
        },
        {"start": 13, "end": 17, "text": "sank", "arguments": [], "salience": 1},
    ],
    "relations": [{"kind": "Cause", "source": 0, "target": 1, "origin": "text"}],
}


def test_a_key_that_is_read_stays_in_extra_and_is_written_as_it_was():
    document = Document.from_json(CORPUS)
    assert (document.date, document.extra["date"]) == ("2024-03-07", "March 7, 2024")
    assert document.mentions[0].arguments[0].extra == {"function": "PPT", "count": "few"}
    assert document.to_json() == CORPUS
    assert document.with_mentions(document.mentions[::-1]).to_json()["relations"] == [
        {"kind": "Cause", "source": 1, "target": 0, "origin": "text"}
    ]
    assert replace(document, extra={"date": "1999-01-01"}).to_json()["date"] == "1999-01-01"


def test_a_filled_field_changes_no_fingerprint_until_it_changes():
    document = Document.from_json(CORPUS)
    bare = [replace(mention, arguments=None, salience=None) for mention in document.mentions]
    assert serialise(document) == serialise(Document(document.text, bare, id="a", extra=document.extra))
    assert serialise(document) != serialise(replace(document, relations=()))
    capital = Document.from_json({"text": "a", "Date": "2024-03-07"})
    assert capital.date and serialise(capital) == serialise(replace(capital, date=None))


def test_a_changed_field_takes_its_key_and_the_old_value_is_kept():
    record = replace(Document.from_json(CORPUS), date="2020-01-01").to_json()
    assert (record["date"], record["input_date"]) == ("2020-01-01", "March 7, 2024")


def test_keys_of_another_shape_are_the_users_even_beside_predictions():
    own = {"date": "soon", "story": 7, "relations": [{"kind": "cites", "source": "a", "target": "b"}]}
    on_mention = {"arguments": ["x"], "event": {"id": 1}, "salience": "high"}
    document = Document.from_json(
        {"text": "It fell.", "mentions": [{"start": 3, "end": 7} | on_mention]} | own
    )
    assert (document.date, document.story, document.relations, document.mentions[0].arguments) == (None,) * 4
    found = Mention(3, 7, arguments=[Argument("Patient", 0, 2)], salience=0.5)
    record = Request(keep_mentions=True).answer(document, [found], []).to_json()
    assert record.items() >= own.items() and record["mentions"][0].items() >= on_mention.items()
    read = Document.from_json(record)
    assert (read.relations, read.mentions[0].salience, read.mentions[0].arguments[0].text) == ((), 0.5, "It")
    assert read.to_json() == record


def test_kept_mentions_keep_the_layers_that_the_answer_lacks():
    document, request = Document.from_json(CORPUS), Request(keep_mentions=True)
    assert request.answer(document, [Mention(0, 1), Mention(0, 1)]).to_json() == CORPUS
    record = request.answer(document, [Mention(0, 1, arguments=())] * 2, []).to_json()
    assert (record["relations"], record["mentions"][0]["arguments"], record["mentions"][1]["salience"]) == (
        [],
        [],
        1,
    )


def test_relations_of_ignored_mentions_are_not_passed_on(tmp_path):
    [document] = corevent.read(save_records(tmp_path / "a.jsonl", CORPUS), annotations=False)
    assert "relations" not in Request().answer(document, [Mention(0, 2), Mention(3, 7)]).to_json()


def test_arguments_that_do_not_fit_their_text_are_warned_of(tmp_path):
    mention = {"start": 0, "end": 1, "arguments": [{"role": "A", "start": 0, "end": 9}]}
    with pytest.warns(CoreventWarning, match='"arguments" do not fit'):
        [document] = corevent.read(save_records(tmp_path / "a.jsonl", {"text": "a", "mentions": [mention]}))
    assert document.mentions[0].extra["arguments"] == mention["arguments"]


def test_a_table_has_its_own_dates_or_those_of_a_named_column(tmp_path):
    path = save(
        tmp_path / "a.csv", "text,Date,Filed\na,7 March 2024,2020/01/02\nb,soon,\nc,03/04/2024,2020-01-03\n"
    )
    with pytest.warns(CoreventWarning, match="day-first or month-first.*03/04/2024"):
        assert [each.date for each in corevent.read(path)] == ["2024-03-07", None, None]
    assert [each.date for each in corevent.read(path, date_field="filed")] == [
        "2020-01-02",
        None,
        "2020-01-03",
    ]
    with pytest.raises(CoreventError, match="line 3: the date 'soon'"):
        corevent.read(path, date_field="date")
    with pytest.raises(CoreventError, match=r'no "day" field. The other fields are: Date, Filed'):
        corevent.read(path, date_field="day")


def test_a_spreadsheet_s_day_number_is_not_ignored_in_silence(tmp_path):
    with pytest.warns(CoreventWarning, match="day numbers"):
        assert corevent.read(save(tmp_path / "a.csv", "text,date\na,45368\n"))[0].date is None
