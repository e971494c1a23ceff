"""How many people or things a phrase names."""

import re

from corevent.values.numbers import NUMBER, number

# Only these may stand before a count. After any other word a number is a name's part, as in "Boeing 737".
_QUALIFIERS = (
    r"at least|at most|(?:no |not )?(?:more|fewer|less) than|as (?:many|few) as|up to|close to|upwards of|in excess of"
    r"|(?:a |the )?(?:total|group|team|crew|gang|family|convoy|crowd) of"
    r"|an? (?:estimated|additional|further|reported|record|extra)|about|around|almost|nearly|roughly|approximately"
    r"|some|over|under|only|just|well|exactly|perhaps|possibly|all|another|other|remaining|same|first|last|top"
    r"|the|these|those|its|his|her|their|our|my|your|(?:[\w.-]+ ){0,2}[\w.-]+(?:['’]s|s['’])"
)
_COUNTED = re.compile(rf"(?:(?:{_QUALIFIERS}) ){{0,5}}?({NUMBER})(?:\+|-plus|-odd)?(?: (.*))?")
_MEASURE = re.compile(
    r"(?:(?:square|cubic|metric|more|us|u\.s\.) )?(?:%|per ?cent|percentage|pct|(?:dollar|euro|pound|cent|rupee|peso"
    r"|franc|rouble|ruble|year|month|week|day|hour|minute|second|decade|mile|(?:kilo|centi|milli)?met(?:er|re)|yard"
    r"|acre|hectare|ton|tonne|kilo|(?:kilo)?gram|lit(?:er|re)|gallon|barrel|degree|point|time|third|quarter|fifth)s?"
    r"|yen|yuan|naira|usd|eur|gbp|centuries|feet|foot|inch(?:es)?|km|kg|mph|[ap]\.?m|o'clock|magnitude"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)(?![\w-])"
)
_PLURAL = re.compile(
    r"\b(?:\w+[^\Wsu]s|\w*(?:men|people|children|craft|police)|personnel|staff|crew|cattle|sheep|livestock|fish|deer"
    r"|youth|clergy|militia|infantry|cavalry|military|dead|injured|wounded|missing|killed|more|of)\b(?!['’])"
)
_RANGE = re.compile(rf"(?:to|or|-|–) {NUMBER}")
_VAGUE = re.compile(
    r"(?:several|many|some|a few|a number|numerous|dozens|scores|hundreds|thousands|others?)\b"
)
# What follows these describes those who were already counted.
_DETAIL = re.compile(r", (?!.*\band\b)|,? (?:including|among|aged?|with|who|which|that|from|in|on|at)\b| \(")
# No phrase that names participants is longer.
_LONGEST = 500


def count(phrase: str) -> int | None:
    """Return the number that a noun phrase opens with: 12 for "at least twelve people".

    A bound or an estimate gives its number. A list gives its sum, in which "a" is one: "three men and a woman" is 4.
    "A soldier" alone states no number and gives None, as do ranges, vague amounts, measures, ages, years and money.
    """
    if len(phrase) > _LONGEST:
        return None
    phrase = _DETAIL.split(" ".join(phrase.lower().split()).strip("\"'“”‘’.,;:()"), maxsplit=1)[0]
    if phrase.startswith("between "):
        return None
    parts = re.split(r"(?:,|(?<!hundred)(?<!thousand)) (?:and|plus|as well as) |, ", phrase)
    counts = [_stated(part) for part in parts]
    if all(stated is None for stated in counts):
        return None
    if len(parts) == 1:
        return counts[0]
    total = 0
    for part, stated in zip(parts, counts, strict=True):
        if stated is not None:
            total += stated
        elif _VAGUE.match(part):
            return None
        elif re.match(r"(?:an?|another|the|his|her|their|its) ", part):
            if _PLURAL.search(part):
                return None
            total += 1
        elif not total:  # After a number, a bare noun shares it: "12 men and women".
            return None
    return total


def _stated(part: str) -> int | None:
    match = _COUNTED.fullmatch(part)
    if not match or re.match(r"no one\b|one another", part):
        return None
    written, noun = match[1], match[2] or ""
    if _MEASURE.match(noun) or _RANGE.match(noun):
        return None
    if written.isdigit() and written != "1":
        if noun and not _PLURAL.search(noun):  # "the 911 call"
            return None
        like_year = re.fullmatch(r"(?:19|20)\d\d", written)
        if like_year and not (noun.startswith("people") or (noun and written.endswith("00"))):
            return None
    return number(written)
