from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from corevent.errors import CoreventError
from corevent.values.dates import document_date


@pytest.mark.parametrize(
    "raw",
    [
        "2015-01-03",
        " 2015/1/3\n",
        "2015-01-03T23:30:00-08:00",
        "2015-01-03 00:10:00.123456+05",
        "2015-01-03 18:20 ET",
        "20150103",
        "20150103T101500Z",
        "20150103101500",
        "7:58 AM ET, Sat January 3, 2015",
        "Sat, 03 Jan 2015 23:58:00 -0800",
        "Sat Jan 03 07:58:00 +0000 2015",
        "Sat Jan 3, 2015 | 10:15am EST",
        "JAN. 3, 2015, 7:58 AM EST",
        "January 3, 2015 7:58:00 EST PM",
        "Published: 3rd of January 2015 at 7pm",
        "3 January 2015 18.30 GMT",
        "2015 Jan 03",
        "03-Jan-2015",
        "3-Jan-15",
        "1420271880",
        20150103,
        20150103.0,
        date(2015, 1, 3),
        datetime(2015, 1, 3, 23, 59, tzinfo=timezone(timedelta(hours=-8))),
    ],
)
def test_usual_spellings(raw):
    assert document_date(raw) == "2015-01-03"


@pytest.mark.parametrize(
    ("raw", "day"),
    [
        ("13/01/2015", "2015-01-13"),
        ("1/13/15 7:58", "2015-01-13"),
        ("3.3.2015", "2015-03-03"),
        ("1/13/70", "1970-01-13"),
    ],
)
def test_numbers_with_one_reading(raw, day):
    assert document_date(raw) == day


@pytest.mark.parametrize("raw", ["03/01/2015", "1.3.2015", "3/1/15 10:00"])
def test_day_first_or_month_first_is_refused_with_both_readings(raw):
    with pytest.raises(CoreventError, match=r"2015-01-03 or 2015-03-01\. Write it as year-month-day"):
        document_date(raw)


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "yesterday",
        "Tuesday",
        "March 5",
        "March 2015",
        "2015",
        "2015-03",
        "10:30",
        "2015-02-30",
        None,
        "9" * 9999,
    ],
)
def test_no_part_is_filled_in(raw):
    with pytest.raises(CoreventError, match="year-month-day"):
        document_date(raw)


@seed(0)
@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(["%Y%m%d", "%a, %d %b %Y %H:%M:%S +0200", "%I:%M %p ET, %a %B %d, %Y", "%d %B %Y", "%c"]),
)
def test_a_written_day_comes_back(moment, spelling):
    assert document_date(moment.strftime(spelling)) == moment.date().isoformat()


@seed(0)
@given(st.text("0123456789 -/.:,TJanpm+", max_size=24) | st.text())
def test_anything_gives_a_day_or_a_message(raw):
    try:
        day = document_date(raw)
    except CoreventError as error:
        assert "year-month-day" in str(error)
    else:
        assert date.fromisoformat(day).isoformat() == day
