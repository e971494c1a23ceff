from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent import Document, Mention
from corevent.collection.extents import period
from corevent.collection.table import COLUMNS, tabulate
from tests.reports.samples import FIRST, NEWS, SECOND, article


def table(*documents):
    return {row.cells["event"]: row.cells for row in tabulate(documents, lambda _: True)}


def cells(row, names):
    return tuple(row[name] for name in names.split())


def deaths(id, date, victims, event="deaths"):
    text = f"A blast killed {victims}."
    return article(
        id, date, text, "blast Attack blast", f"{event} Killing killed; P {victims}", causes=f"blast>{event}"
    )


def test_an_event_of_two_articles_is_one_row():
    assert table(*NEWS)["attack"] == {
        "event": "attack",
        "story": "s1",
        "date": "2024-03-05",
        "type": "Attack",
        "realis": "Actual",
        "what": "assault",
        "who": "Gunmen",
        "whom": "a checkpoint",
        "where": "Gao",
        "country": "ML",
        "latitude": 16.27,
        "longitude": -0.04,
        "killed": 15,
        "injured": 1,
        "articles": 2,
        "sources": "first; second",
        "evidence": "🕯 The assault in Mali this week left 15 soldiers dead.",
        "counted_in": None,
        "date_from": "text",
        "place_from": "text",
        "main": True,
    }


def test_deaths_take_their_causes_day_and_place_and_are_counted_once():
    rows = table(*NEWS)
    assert cells(rows["deaths"], "whom killed counted_in") == ("15 soldiers", 15, "attack")
    assert cells(rows["deaths"], "date where date_from") == ("2024-03-05", "Gao", "related event")
    assert sum(row["killed"] or 0 for row in rows.values() if not row["counted_in"]) == 15


@given(st.permutations(NEWS))
def test_the_order_of_the_articles_does_not_matter(shuffled):
    assert list(table(*shuffled).items()) == list(table(*NEWS).items())


def test_every_value_is_traced_to_a_mention():
    for row in tabulate(NEWS, lambda _: True):
        assert list(row.cells) == list(COLUMNS)
        for column in ("date", "who", "whom", "where", "killed", "injured", "evidence"):
            assert (row.cells[column] is not None) == (column in row.taken)


def test_a_reprint_is_listed_and_not_counted():
    row = table(FIRST, replace(FIRST, id="reprint"), SECOND)["attack"]
    assert cells(row, "articles sources") == (2, "first; reprint; second")


@pytest.mark.parametrize(
    ("later", "event", "toll"),
    [
        ("9 people", "deaths", 9),
        ("dozens", "deaths", 12),
        ("a child", "deaths", 12),
        ("two Britons", "others", 12),
        ("10 people", "others", 10),
    ],
)
def test_the_latest_toll_wins_unless_it_is_vague_or_a_part(later, event, toll):
    rows = table(deaths("z", "2024-01-01", "12 people"), deaths("a", "2024-01-02", later, event))
    assert rows["blast"]["killed"] == toll


@pytest.mark.parametrize(
    ("toll", "phrases"),
    [
        (1, "a soldier|Benazir Bhutto|Raúl Reyes|the boss|her|his mother|Khan's driver|Mr. Ross|a witness"),
        (0, "no one|nobody|no civilians"),
        (
            None,
            "Soldiers|US Marines|the passengers|Those|They|a few|a family|Iraqi civilians|Many|Gunmen|the dead",
        ),
    ],
)
def test_victims_with_no_number(toll, phrases):
    found = {each: table(deaths("a", None, each))["blast"]["killed"] for each in phrases.split("|")}
    assert found == dict.fromkeys(found, toll)


@pytest.mark.parametrize(
    ("victims", "toll"),
    [("3 men and a woman", 4), ("3 men, including a woman", 3), ("a woman and dozens", None)],
)
def test_lists_of_victims(victims, toll):
    parts = "".join(f"; P {each}" for each in ("3 men", "a woman", "dozens") if each in victims)
    assert (
        table(article("a", None, f"It killed {victims}.", f"e Killing killed{parts}"))["e"]["killed"] == toll
    )


def test_feared_deaths_are_no_toll():
    feared = article(
        "a", None, "The storm may kill 40.", "storm Disaster storm", "d Killing kill; P 40; Other"
    )
    assert table(feared)["storm"]["killed"] is None


def test_a_toll_passes_through_hazards_and_no_further():
    text = "A vote led to shelling. That caused a collapse. It killed 7 people."
    events = (
        "vote Election vote",
        "shelling Attack shelling",
        "fall Accident collapse",
        "d Killing killed; P 7 people",
    )
    rows = table(article("a", None, text, *events, causes="vote>shelling shelling>fall fall>d"))
    assert {name: cells(row, "killed counted_in") for name, row in rows.items()} == {
        "vote": (None, None),
        "shelling": (7, None),
        "fall": (7, "shelling"),
        "d": (7, "shelling"),
    }


def test_without_relations_a_shared_sentence_joins_deaths_to_their_cause():
    assert table(replace(FIRST, relations=None))["attack"]["killed"] == 12


def test_most_sources_settle_a_place_and_the_latest_a_tie():
    gao, again, lima = (
        article(id, f"2024-01-0{day}", text, f"e Attack raid; L {town}")
        for day, id, town, text in [
            (1, "a", "Gao", "Rebels raid Gao."),
            (2, "b", "Gao", "Gao mourns after a night raid."),
            (3, "c", "Lima", "The raid was in Lima."),
        ]
    )
    assert table(gao, lima)["e"]["where"] == "Lima"
    assert table(gao, again, lima)["e"]["where"] == "Gao"


def test_only_an_articles_own_news_takes_its_day():
    text = "A man was jailed for a murder. He fled years ago, will appeal, and wept."
    events = [
        "jailed Sentence jailed",
        "murder Killing murder",
        "fled Travel fled; T years ago",
        "appeal Trial appeal; Other",
        "wept Other wept; minor",
    ]
    rows = table(article("a", "2024-03-06", text, *events, causes="murder>jailed"))
    assert {name: cells(row, "date date_from") for name, row in rows.items() if row["date"]} == {
        "jailed": ("2024-03-06", "publication")
    }
    assert not any(row["date"] for row in table(article("a", None, text, *events)).values())


def test_a_story_lends_an_attack_its_place_and_a_statement_only_its_country():
    rows = table(
        FIRST,
        article(
            "b",
            None,
            "He condemned the shelling.",
            "said Statement condemned; A He",
            "shells Attack shelling",
        ),
    )
    assert cells(rows["shells"], "where latitude place_from") == ("Gao", 16.27, "story")
    assert cells(rows["said"], "who where country latitude") == (None, None, "ML", None)


def test_without_salience_the_lead_gives_the_main_events():
    text = "Rebels attacked. It rained. It was cold. Later they left."
    mentions = [Mention(text.index(word), text.index(word) + len(word)) for word in ("attacked", "left")]
    assert [cells(row, "what main") for row in table(Document(text, mentions)).values()] == [
        ("attacked", True),
        ("left", False),
    ]


def test_a_headline_is_a_sentence_and_a_wrapped_line_is_not():
    text = "Raid on base\nRebels attacked the base near\nGao at dawn."
    assert (
        table(article("a", None, text, "e Attack attacked"))["e"]["evidence"]
        == "Rebels attacked the base near Gao at dawn."
    )


@pytest.mark.parametrize(
    ("value", "days"),
    [
        ("2024", "2024-01-01 2024-12-31"),
        ("2024-02", "2024-02-01 2024-02-29"),
        ("2024-W10", "2024-03-04 2024-03-10"),
        ("2024-03-05T10:00", "2024-03-05 2024-03-05"),
        *((value, None) for value in ("2024-02-30", "2024-W60", "0000", "PRESENT_REF", "P3D")),
    ],
)
def test_periods(value, days):
    found = period(value)
    assert (found and f"{found.first} {found.last}") == days
