"""The ISO 8601 value of a time in a text.

These are rules, and not dateparser. That takes about 300 ms to its first answer and 1 ms a phrase after it, reads
"next week" as one day and "late Monday night" not at all, and cannot see the tense around a phrase.
"""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from corevent.errors import CoreventError
from corevent.values.dates import document_date
from corevent.values.numbers import NUMBER, number
from corevent.values.tense import FUTURE, PAST, Span, direction

Day = datetime.date

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTH_NUMBERS = {name[:3]: place for place, name in enumerate(MONTHS.split(), 1)}
_WEEKDAY_NUMBERS = {name[:3]: place for place, name in enumerate(WEEKDAYS.split())}
_MONTH = rf"(?P<month>{MONTHS.replace(' ', '|')}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_WEEKDAY = rf"(?P<weekday>{WEEKDAYS.replace(' ', '|')}|(?:mon|tues?|wed|thu(?:rs?)?|fri)\b)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b(?![:.,]\d\d\b| ?[ap]\.?m\b)"
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)\b(?!['’]s| ?(?:gmt|utc|[ecmp][sd]?t|bst|cet|hours|hrs|local|bce?)\b)"
_WHICH = r"(?P<which>last|this past|this coming|this|next|the coming|the current)"
_OF_YEAR = rf"(?:,? (?:of |in )?(?:{_YEAR}|(?P<which_year>last|this|next) year))?"
_UNIT = r"(?P<unit>day|week|fortnight|month|year)"
_AMOUNT = rf"(?P<amount>{NUMBER}|an?)"
_STEPS = {
    "last": -1,
    "this past": -1,
    "this": 0,
    "the current": 0,
    "next": 1,
    "this coming": 1,
    "the coming": 1,
}

# A frequency, a stretch between two times, or a time that is told from another event.
_UNSETTLED = re.compile(
    r"\b(?:every|each|between|(?:few|several|many) \w+ ago"
    r"|(?:days?|weeks?|months?|years?) (?:before|after) (?!yes|tom))"
    r"|\d ?(?:–|—|to|through|and|or) ?\d|\b\d{4}[-/]\d\d(?:\d\d)?\b(?![-/])|(?<![\d-])\d\d?-\d\d?\b(?!-)"
    rf"|\b(?:{MONTHS.replace(' ', '|')}|\w+day)(?: \d\d?)? (?:to|through|and|or) (?:\d\d? )?"
    rf"(?:{MONTHS.replace(' ', '|')}|\w+day)\b"
)
# A span may stop short of the words that settle it.
_BEFORE = re.compile(
    rf"\b(?:(?:the )?(?:last|next|this|past|coming|every|each|following|previous)"
    r"|(?:on|later|earlier) that|in|since|until|by|\d\d?(?:st|nd|rd|th)?"
    rf"|{_MONTH}(?: \d\d?,)?) $"
)
_AFTER = re.compile(
    rf"(?: {_DAY})?(?:,? \d{{4}}\b| (?:of )?(?:last|this|next) (?:week|year)\b"
    r"| (?:ago|later|earlier)\b(?! th)| from now)?"
)
_CLOCK_THEN_DAY = re.compile(
    r"(?: [a-z]{2,4}t| utc| local time)?(?: \([^)]{1,20}\))?(?: on)? (?:\w+day|\w+ \d\d?\b)"
)
_STORY_DATE = re.compile(rf"\b(?:{_MONTH}(?: \d\d?,?)?|in|of|early|late) {_YEAR}")
_STORY_REACH = 6000
_NEWS = re.compile(
    r"\b(?:said|says|today|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:last|this|next) week)\b"
)
# A document is often dated a little before the last thing that it reports, or after the first that it announces.
_SLACK = datetime.timedelta(days=7)
_LONGEST = 200


@dataclass(frozen=True)
class _Time:
    """A phrase that one rule has matched, in its document."""

    match: re.Match[str]
    text: str
    span: Span
    trigger: Span
    date: Day | None

    def part(self, name: str) -> str:
        return self.match.groupdict().get(name) or ""

    @property
    def today(self) -> Day:
        if self.date is None:
            raise ValueError("a relative time needs the document's date")
        return self.date

    @property
    def tense(self) -> int:
        lead = self.match.string[: self.match.start()]
        return PAST if "since " in lead else direction(self.text, self.span, self.trigger)

    def before(self, reach: int) -> str:
        return " ".join(self.text[max(0, self.span[0] - reach) : self.span[0]].lower().split())


def time_value(text: str, span: Span, trigger_span: Span, date: str | None) -> str | None:
    """Return the year, month, week or day that `text[span[0]:span[1]]` names, or None if it settles none.

    `date` is the document's, as YYYY-MM-DD. Relative times need it, and the trigger's tense tells whether "Tuesday"
    or "March" is the one before it or after it. Hours are left out, since a text seldom gives their zone.
    """
    start, end = span
    if not 0 < end - start <= _LONGEST:
        return None
    today = Day.fromisoformat(date) if date else None
    phrase = _widened(text, start, end)
    if _UNSETTLED.search(phrase):
        return None
    for pattern, rule in _rules():
        if match := pattern.search(phrase):
            try:
                return rule(_Time(match, text, span, trigger_span, today))
            except (ValueError, OverflowError, CoreventError):  # No date to count from, or no such day.
                return None
    return None


def _widened(text: str, start: int, end: int) -> str:
    before, phrase, after = (
        re.sub(r"\s+", " ", words.lower())
        for words in (text[max(0, start - 30) : start], text[start:end].strip(), text[end : end + 50])
    )
    lead = _BEFORE.search(before)
    is_clock = re.search(r"\d:\d\d|\d ?[ap]\.?m\b|noon|midnight", phrase)
    tail = (is_clock and _CLOCK_THEN_DAY.match(after)) or _AFTER.match(after)
    phrase = (lead[0] if lead else "") + phrase + (tail[0] if tail else "")
    return re.sub(r"\b(mid|early|late)-", r"\1 ", phrase)


def _spelt(day: Day, unit: str) -> str:
    if unit in ("week", "fortnight"):
        year, week, _ = day.isocalendar()
        return f"{year:04}-W{week:02}"
    return day.isoformat()[: {"year": 4, "month": 7, "day": 10}[unit]]


def _shifted(day: Day, steps: int, unit: str) -> str:
    if unit in ("month", "year"):
        year, month = divmod(day.year * 12 + day.month - 1 + steps * (12 if unit == "year" else 1), 12)
        return _spelt(Day(year, month + 1, 1), unit)
    return _spelt(day + datetime.timedelta(days=steps * {"day": 1, "week": 7, "fortnight": 14}[unit]), unit)


def _numeric(time: _Time) -> str:
    return document_date(time.match[0])


def _calendar(time: _Time) -> str | None:
    """A month or a day of it, whose year may have to be found."""
    month, day = _MONTH_NUMBERS[time.part("month")[:3]], int(time.part("day") or 1)
    unit = "day" if time.part("day") else "month"
    if time.part("year"):
        return _spelt(Day(int(time.part("year")), month, day), unit)
    today = time.today
    if time.part("which_year"):
        return _spelt(Day(today.year + _STEPS[time.part("which_year")], month, day), unit)
    if time.part("which"):
        step = _STEPS[time.part("which")]
        passed = step * (month - today.month) <= 0
        return _spelt(Day(today.year + step * passed, month, day), unit)
    tense = time.tense
    if tense != FUTURE and (story := _story(time)):
        # A story goes forward, but may look back a little.
        return _spelt(Day(story.year + (month < story.month - 5), month, day), unit)
    if re.search(
        r"(?:that|same|following|previous) (?:year|$)", time.match.string.replace(time.match[0], "")
    ):
        return None
    # Days are counted from the month's first, since 29 February is not in every year.
    days = {
        year: Day(year, month, 1) + datetime.timedelta(day - 1)
        for year in range(today.year - 1, today.year + 2)
    }
    now, slack = (today, _SLACK) if unit == "day" else (today.replace(day=1), datetime.timedelta())
    fitting = [year for year in days if (days[year] - now) * tense >= -slack]
    return _spelt(Day(min(fitting, key=lambda year: abs(days[year] - now)), month, day), unit)


def _story(time: _Time) -> Day | None:
    """The month that a history has reached, which is the last one named with a year. News has none."""
    start, end = time.span
    if _NEWS.search(time.text[max(0, start - 600) : end + 300].lower()):
        return None
    dates = [*_STORY_DATE.finditer(time.before(_STORY_REACH))]
    # One old date may be an aside, as in "founded in 1998".
    if not dates or (len(dates) == 1 and not dates[0]["month"]) or int(dates[-1]["year"]) >= time.today.year:
        return None
    last = next((date for date in reversed(dates[-3:]) if date["month"]), dates[-1])
    return Day(int(last["year"]), _MONTH_NUMBERS[last["month"][:3]] if last["month"] else 1, 1)


def _weekday(time: _Time) -> str | None:
    today, weekday = time.today, _WEEKDAY_NUMBERS[time.part("weekday")[:3]]
    phrase = time.match.string
    ahead = weekday - today.weekday()
    if week := re.search(r"\b(last|this|next) week\b", phrase):
        return _shifted(today, ahead + 7 * _STEPS[week[1]], "day")
    if re.search(r"\b(?:that|following|previous|first|second|third|ago|easter|good|black)\b", phrase):
        return None
    if step := _STEPS.get(time.part("which")):
        return _shifted(today, step * (step * ahead % 7 or 7), "day")
    return _shifted(today, ahead % 7 if time.tense == FUTURE else -(-ahead % 7), "day")


def _named_day(time: _Time) -> str:
    steps = {"yesterday": -1, "last night": -1, "tomorrow": 1}.get(time.part("name"), 0)
    return _shifted(time.today, steps * (2 if time.part("twice") else 1), "day")


def _the_day(time: _Time) -> str | None:
    """The day of "earlier in the day" is the one that the text last named, or else the document's."""
    if _story(time):
        return None
    named = [
        *re.finditer(rf"\b(?:{_WEEKDAY}|yesterday|today|(?:\d\d? )?{_MONTH}(?: \d\d?)?)\b", time.before(300))
    ]
    if not named:
        return time.today.isoformat()
    sentence = f"It was {time.before(300)[named[-1].start() :]}"
    value = time_value(sentence, (7, 7 + len(named[-1][0])), (3, 6), time.today.isoformat())
    return value if value and len(value) == len("YYYY-MM-DD") else None


def _counted(time: _Time) -> str | None:
    amount = 1 if time.part("amount") in ("a", "an") else number(time.part("amount"))
    sign = -1 if time.part("ago") else 1
    # "In two days" is how long a past event took.
    if amount is None or (time.part("within") and time.tense != FUTURE):
        return None
    return _shifted(time.today, sign * amount, time.part("unit"))


def _deictic(time: _Time) -> str | None:
    if not time.part("which") and _story(time):  # In a history, "the end of the year" is not this year's.
        return None
    return _shifted(time.today, _STEPS.get(time.part("which"), 0), time.part("unit"))


def _weekend(time: _Time) -> str:
    """A weekend is given as the week that it ends."""
    step, under_way = _STEPS.get(time.part("which")), time.today.weekday() >= 5
    if not step:
        step = 0 if under_way or time.tense == FUTURE else -1
    return _shifted(time.today, step if step < 0 or under_way else 0, "week")


def _year(time: _Time) -> str:
    return time.part("year")


@cache
def _rules() -> list[tuple[re.Pattern[str], Callable[[_Time], str | None]]]:
    """The first rule that matches decides, so the more exact come first."""
    rules: list[tuple[str, Callable[[_Time], str | None]]] = [
        (r"\d{4}([-/])\d\d\1\d\d|\d\d?([-/.])\d\d?\2\d{4}", _numeric),
        (rf"(?:{_WHICH} )?{_MONTH} (?:the )?{_DAY}{_OF_YEAR}", _calendar),
        (rf"(?<!\d[:.]){_DAY} (?:of )?{_MONTH}{_OF_YEAR}", _calendar),
        (rf"(?:(?<!the ){_WHICH} )?{_WEEKDAY}", _weekday),
        (
            r"(?P<twice>day (?:before|after) )?(?<!ago )(?P<name>yesterday|today|tomorrow|tonight|(?<!the )last night"
            r"|this (?:morning|afternoon|evening))",
            _named_day,
        ),
        (rf"(?:{_WHICH} )?{_MONTH}{_OF_YEAR}", _calendar),
        (rf"(?<!half )(?<![.,]){_AMOUNT} {_UNIT}s? (?:(?P<ago>ago)|from now)", _counted),
        (rf"(?P<within>in) {_AMOUNT} {_UNIT}s?(?! (?:later|earlier))", _counted),
        (rf"(?<![$£€.,]){_YEAR}(?! years)", _year),
        (rf"(?<!the )(?:{_WHICH}|the) weekend(?! (?:of|before|after))", _weekend),
        (rf"(?<!the )(?<!its ){_WHICH} (?P<unit>week|month|year)", _deictic),
        (r"(?:end|start|beginning|middle|rest|half|quarter) of the (?P<unit>week|month|year)$", _deictic),
        (r"(?:early|earlier|late|later) in the (?P<unit>week|month|year)$", _deictic),
        (r"(?:the|that)(?: same)? (?:day|morning|afternoon|evening|night)$", _the_day),
    ]
    return [(re.compile(rf"\b(?:{pattern})(?!\w)"), rule) for pattern, rule in rules]
