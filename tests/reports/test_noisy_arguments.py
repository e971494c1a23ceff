"""The table is right although a model gives a phrase to every event near it."""

from dataclasses import replace

import pytest

from tests.reports.samples import article
from tests.reports.test_table import cells, deaths, table

LEAD = "Raid in Mali\nRebels struck at dawn. It was cold. "


def row(text, *events, date="2024-03-06", **relations):
    return table(article("a", date, text, *events, **relations))


def test_the_dead_and_the_wounded_of_one_sentence_are_told_apart():
    both = "P 34 civilians; P four soldiers"
    rows = row(
        "A bomb killed 34 civilians, and wounded four soldiers.",
        "bomb Attack bomb",
        f"d Killing killed; {both}",
        f"w Injury wounded; {both}",
    )
    assert cells(rows["bomb"], "killed injured") == (34, 4)


def test_only_what_the_text_lists_is_added_up_and_it_reads_as_written():
    text = "It killed 3 men, 2 women and a child, said Moussa Diallo."
    found = row(text, "d Killing killed; P 3 men; P 2 women; P a child; P Moussa Diallo")["d"]
    assert cells(found, "killed whom") == (6, "3 men, 2 women and a child")


@pytest.mark.parametrize(
    ("text", "toll"),
    [
        ("The death toll from Monday's quake rose to 78,000.", 78000),
        ("The death toll now stands at more than forty.", 40),
        ("The death toll in the collapse of 2 buildings has risen to 45.", 45),
        ("The death toll from the fire at 120 Main Street is now 4.", 4),
        ("The death toll from the quake of 7.8 magnitude rose from 40 to 78.", 78),
        ("The death toll from the flood, which was 3 metres deep, rose to 45.", 45),
        ("The death toll from the fire, whose youngest victim was 4, is 19.", 19),
        ("They gave a death toll of 12.", 12),
        ("The death toll was given at 5 pm.", None),
        ("The death toll of 2004 was passed.", None),
    ],
)
def test_a_death_toll_is_read(text, toll):
    assert row(text, "d Killing death")["d"]["killed"] == toll


@pytest.mark.parametrize("victims", ["seven", "seven others", "at least seven people"])
def test_victims_that_the_model_missed_are_read_after_the_verb(victims):
    assert row(f"A landslide injured {victims}.", "w Injury injured")["w"]["injured"] == 7


def test_animals_are_no_toll():
    text = "Floods killed 3,000 cattle and two herders."
    tolls = [
        row(text, f"d Killing killed; P 3,000 cattle{more}")["d"]["killed"]
        for more in ("", "; P two herders")
    ]
    assert tolls == [None, 2]


def test_a_few_of_the_dead_are_not_the_toll():
    assert table(deaths("a", None, "twenty of them"))["blast"]["killed"] is None


def test_who_died_of_his_wounds_is_not_injured():
    events = "s Attack shot", "d Killing died; P Ali Keita", "w Injury wounds; P Keita"
    found = row("Keita had wounds. Ali Keita was shot and died.", *events, causes="s>w")["s"]
    assert cells(found, "killed injured") == (1, None)


@pytest.mark.parametrize(
    ("told", "facts"),
    [
        ("9 people died in Lima.", "L Lima"),
        ("9 people died in May.", "T May=2023-05"),
        ("9 people died since the vote.", "minor"),
    ],
)
def test_deaths_abroad_earlier_or_over_time_are_not_an_attacks(told, facts):
    attack = "raid Attack raid; L Gao; T Tuesday=2024-03-05"
    rows = row(
        f"A raid hit Gao on Tuesday. {told}", attack, f"d Killing died; P 9 people; {facts}", causes="raid>d"
    )
    assert (rows["raid"]["killed"], rows["d"]["killed"]) == (None, 9)


def test_an_unlikely_cause_takes_no_toll():
    told = article(
        "a",
        None,
        "Rebels raided. 9 people died.",
        "r Attack raided",
        "d Killing died; P 9 people",
        causes="r>d",
    )
    doubtful = replace(told, relations=[replace(told.relations[0], score=0.3)])
    assert (table(told)["r"]["killed"], table(doubtful)["r"]["killed"]) == (9, None)


def test_an_incident_has_one_main_row_for_its_dead():
    rows = row(
        "80 people killed by bomb. At least 80 died.",
        "b Attack bomb",
        "k Killing killed; P 80 people",
        "d Killing died; P At least 80",
        causes="b>k b>d",
    )
    assert [name for name, each in rows.items() if each["main"]] == ["b", "k"]


@pytest.mark.parametrize(
    "text", ["He was shot before a vote on Monday.", "The man, shot at home, suffered a vote on Monday."]
)
def test_a_time_belongs_to_the_event_of_its_clause(text):
    monday = "T Monday=2024-03-04"
    rows = row(text, f"s Attack shot; {monday}; minor", f"v Election vote; {monday}")
    assert (rows["s"]["date"], rows["v"]["date"]) == (None, "2024-03-04")


def test_what_happened_is_not_dated_after_its_report():
    assert row("A raid marred the June vote.", "r Attack raid; T June=2024-06; minor")["r"]["date"] is None


@pytest.mark.parametrize(
    ("later", "where"), [(["Gao"], "Gao"), (["Lima"], "Mali"), (["Gao", "Bamako"], "Mali")]
)
def test_later_mentions_narrow_the_first_place_and_never_move_it(later, where):
    text = LEAD + "The attack was in Gao, Bamako or Lima."
    assert row(text, "e Attack Raid; L Mali", "; L ".join(["e Attack attack", *later]))["e"]["where"] == where


def test_what_and_who_are_the_plainest_that_the_mentions_give():
    found = row(
        "Rebels bombed a bus. The incident shocked Gao. That incident was the worst.",
        "e Attack bombed; A Rebels; P a bus",
        "e Attack incident; A a bus",
        "e Attack That incident; P a bus",
    )["e"]
    assert cells(found, "what who whom") == ("bombed", "Rebels", "a bus")


@pytest.mark.parametrize(("victims", "toll"), [("two brothers", 1), ("two others", 2)])
def test_a_number_far_below_one_persons_death_counts_only_if_it_adds_to_it(victims, toll):
    text = f"Ali Keita killed\nIt was cold. It was dark. Earlier, {victims} died."
    assert row(text, "d Killing killed; P Ali Keita", f"d Killing died; P {victims}")["d"]["killed"] == toll


@pytest.mark.parametrize(
    ("words", "toll"),
    [
        ("murder", 1),
        ("attempted murder", None),
        ("murder plot", None),
        ("murder bid", None),
        ("murder\n\nThreats", 1),
    ],
)
def test_a_killing_that_was_only_tried_has_no_toll(words, toll):
    assert row(f"Ali Keita: the {words} shocked Gao.", "d Killing murder; P Ali Keita")["d"]["killed"] == toll


def test_a_place_below_the_lead_lends_only_its_country():
    rows = row(
        "Raid\nIt was cold. It was dark. Riots began in Gao.",
        "e Attack Raid",
        "r Protest Riots; L Gao; minor",
    )
    assert cells(rows["e"], "where country") == (None, "ML")
