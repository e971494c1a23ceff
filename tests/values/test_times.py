import re
from datetime import date

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from corevent.values.times import WEEKDAYS, time_value

WEDNESDAY = "2024-03-06"


def value(marked, day=WEDNESDAY):
    """Resolve the [time] of the <trigger>."""
    spans = []
    for opening, closing in ("[]", "<>"):
        ends = marked.index(opening), marked.index(closing)
        spans.append(tuple(len(re.sub(r"[][<>]", "", marked[:end])) for end in ends))
    return time_value(re.sub(r"[][<>]", "", marked), *spans, day)


def test_the_probes():
    assert (
        value("The rebels' <attack> on the port of Aden [last Friday] left four guards dead.") == "2024-03-01"
    )
    assert (
        value("Two dozen miners were <rescued> in northern Chile [yesterday].", "2024-03-01") == "2024-02-29"
    )
    assert value("A tornado <hit> Paris, Texas, on [Monday].", None) is None
    assert value("Voters will <elect> a mayor on [Sunday].") == "2024-03-10"


@pytest.mark.parametrize(
    ("phrase", "expected"),
    {
        "Tuesday": "2024-03-05",
        "Wednesday": "2024-03-06",
        "last Wednesday": "2024-02-28",
        "late Monday night": "2024-03-04",
        "about 3 p.m. local time on Sunday": "2024-03-03",
        "10:30 Monday": "2024-03-04",
        "Monday last week": "2024-02-26",
        "next Friday": "2024-03-08",
        "two days ago": "2024-03-04",
        "the day before yesterday": "2024-03-04",
        "last night": "2024-03-05",
        "this morning": "2024-03-06",
        "earlier this week": "2024-W10",
        "the weekend": "2024-W09",
        "three weeks ago": "2024-W07",
        "last month": "2024-02",
        "last March": "2023-03",
        "mid-October": "2023-10",
        "March 5": "2024-03-05",
        "Feb. 29": "2024-02-29",
        "Friday, Dec. 22": "2023-12-22",
        "5 May last year": "2023-05-05",
        "a year ago": "2023",
        "the end of last year": "2023",
    }.items(),
)
def test_a_relative_time_needs_the_date(phrase, expected):
    assert value(f"It <sank> [{phrase}].") == expected
    assert value(f"It <sank> [{phrase}].", None) is None


@pytest.mark.parametrize(
    ("phrase", "expected"),
    {
        "March 5, 2019": "2019-03-05",
        "the 5th of March 2019": "2019-03-05",
        "2019-03-05": "2019-03-05",
        "25/03/2019": "2019-03-25",
        "SEPT.\n2019": "2019-09",
        "early 2019": "2019",
        "the summer of 2019": "2019",
    }.items(),
)
def test_an_absolute_time_needs_none(phrase, expected):
    assert value(f"It <sank> [{phrase}].") == value(f"It <sank> [{phrase}].", None) == expected


@pytest.mark.parametrize(
    "phrase",
    re.split(
        r";\s+",
        """three days; the past week; the last year; the next day; two days later; every Monday; Mondays; daily;
        recently; 3 p.m.; 1800 GMT; the 1990s; a few days ago; 2009 to 2011; 2009-2011; March 3-5;
        Monday and Tuesday; February 30; 03/05/2019; two days before Monday's vote; 2.5 years ago;
        2000 years; the following Monday""",
    ),
)
def test_what_the_text_does_not_settle_is_none(phrase):
    assert value(f"It <sank> [{phrase}].") is None


@pytest.mark.parametrize(
    ("marked", "expected"),
    {
        "He will be <sentenced> on [Monday].": "2024-03-11",
        "He is expected to be formally <charged> on [Monday].": "2024-03-11",
        "The trial <opens> on [Monday].": "2024-03-11",
        "Storm <hits> coast [Monday]": "2024-03-04",
        "She <said> on [Monday] that she will resign.": "2024-03-04",
        "She said she would <resign> on [Monday].": "2024-03-11",
        "She said that [Sunday]'s <vote> will be fair.": "2024-03-10",
        "[Sunday]'s <vote> was fair.": "2024-03-03",
        "They called a <strike> scheduled for [Friday].": "2024-03-08",
        "Police sealed the city ahead of [Sunday]'s <election>.": "2024-03-10",
        "Dozens <died> in the run-up to [Tuesday]'s vote.": "2024-03-05",
        "The plant will <close> in [January].": "2025-01",
        "The plant <closed> in [June].": "2023-06",
        "It will <open> in [two days].": "2024-03-08",
        "It was <built> in [two days].": None,
        "It has <burned> since [Friday].": "2024-03-01",
        "It <sank> last [Wednesday].": "2024-02-28",
        "It <sails> every [Monday].": None,
        "It <sank> on [March 5], 2019.": "2019-03-05",
        "It <sank> [two days] ago.": "2024-03-04",
        "It <sank> at [3 p.m.] on Sunday.": "2024-03-03",
        "It <sank> [on Monday,] 12 miles out.": "2024-03-04",
        "It <sank> on [Monday] 12 miles out.": "2024-03-04",
        "They met on Monday. He had <landed> [earlier in the day].": "2024-03-04",
        "War began on 1 September 1939. Warsaw <fell> on [27 September].": "1939-09-27",
        "Founded in May 1998, the firm said that it <closed> on [March 1].": "2024-03-01",
    }.items(),
)
def test_the_words_around_a_time_decide(marked, expected):
    assert value(marked) == expected


@seed(0)
@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.sampled_from(WEEKDAYS.split()))
def test_a_weekday_is_the_nearest_in_the_direction_of_the_tense(today, weekday):
    past = date.fromisoformat(value(f"It <sank> on [{weekday}].", today.isoformat()))
    future = date.fromisoformat(value(f"It will <sail> on [{weekday}].", today.isoformat()))
    assert WEEKDAYS.split()[past.weekday()] == weekday
    assert past <= today <= future
    assert (future - past).days == (0 if past == today else 7)


WORDS = "last next the day May 31 0 Feb. 29 2024 billion years ago in two week Monday of 99/99/2020 , -"


@seed(0)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=6), st.dates())
def test_any_phrase_gives_iso_8601_or_none(words, today):
    found = value(f"It <sank> [{' '.join(words)}].", today.isoformat())
    assert found is None or re.fullmatch(r"\d{4}(-W\d\d|-\d\d|-\d\d-\d\d)?", found)
