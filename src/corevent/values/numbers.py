"""Numbers in digits or words, as counts and times both use them."""

import re
from fractions import Fraction

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "billion": 10**9}
_SCALE = "|".join(_SCALES)
_DIGITS = r"\d{1,3}(?:[, \u00a0\u202f]\d{3}){1,5}|\d{1,15}(?:\.\d{1,6})?"
_WORD = (
    "(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    "|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|zero"
)
_JOIN = r"(?:[ -]|(?<=hundred) and |(?<=thousand) and )"
# One number in lower-case text whose spaces are single.
NUMBER = (
    rf"(?:(?:{_DIGITS}|half an?(?= (?:{_SCALE}))|an?(?= (?:{_SCALE})))(?: (?:{_SCALE}))?|{_WORD}|{_SCALE})"
    rf"(?:{_JOIN}(?:{_WORD}|{_SCALE})\b){{0,12}}\b"
)


def number(words: str) -> int | None:
    """Read a match of `NUMBER`, or give None if it is not one whole number.

    text2num reads the number words: it imports in 2 ms and takes a microsecond a call. It knows neither digits
    nor dozens, so "1.5 million" and "two dozen" are multiplied here.
    """
    from text_to_num import text2num

    if match := re.fullmatch(rf"(?:({_DIGITS})|(half an?))(?:[ -]({_SCALE}))?", words):
        amount = Fraction(1, 2) if match[2] else Fraction(re.sub(r"[^\d.]", "", match[1]))
        amount *= _SCALES.get(match[3], 1)
        return int(amount) if amount.denominator == 1 else None
    words = re.sub(rf"^(?:an? )?(?={_SCALE})", "one ", words)
    words, _, scale = re.split(r"([ -](?=dozen$|lakh$)|$)", words, maxsplit=1)
    try:
        return int(text2num(words, "en")) * _SCALES.get(scale, 1)
    except ValueError:
        return None
