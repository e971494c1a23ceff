import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from corevent.values.counts import count

COUNTS = {
    "at least twelve people": 12,
    "Two dozen miners": 24,
    "a dozen": 12,
    "half a dozen boats": 6,
    "1,200": 1200,
    "1.5 million homes": 1_500_000,
    "half a million people": 500_000,
    "more than a hundred and five men": 105,
    "twenty-one Afghan police officers": 21,
    "two hundred thousand refugees": 200_000,
    "an estimated 2000 protesters": 2000,
    "12 000 troops": 12_000,
    "the ship's 20 crew": 20,
    "one soldier": 1,
    "three of the 12 miners": 3,
    "12 people, including three children": 12,
    "12 men, women and children": 12,
    "three men and a woman": 4,
    "two men, four women and a child": 7,
    "a mother and her two sons": 3,
    "two 14-year-old boys": 2,
    "five Boeing 737s": 5,
    "AT LEAST\nFOUR GUARDS": 4,
    "15 US soldiers": 15,
}
NO_COUNTS = """a soldier; a man and a woman; a 14-year-old boy; a five-year-old; twenty-five-year-old men; Boeing 737;
    a 737 jet; $3 million; 3 million dollars; dozens; hundreds of people; several hundred people; a few dozen; 2019;
    the 2012 elections; the 911 call; 20 percent; 20% of voters; three days; 10 to 15 people; between 10 and 15 people;
    10-15 people; two or three men; 12 soldiers and several civilians; John Smith, 34; no one; one another; 2.5 people;
    the 1990s; the second victim; Flight 370; two thirds of voters; 60 Main Street"""


@pytest.mark.parametrize(("phrase", "expected"), COUNTS.items())
def test_a_stated_number_is_the_count(phrase, expected):
    assert count(phrase) == expected


@pytest.mark.parametrize("phrase", [*map(str.strip, NO_COUNTS.split(";")), "", "9" * 5000])
def test_other_numbers_and_vague_amounts_are_none(phrase):
    assert count(phrase) is None


@seed(0)
@given(st.integers(0, 10**12), st.sampled_from(["", "about ", "at least "]))
def test_digits_come_back(number, qualifier):
    assert count(f"{qualifier}{number:,} people") == number


WORDS = "a half one twenty hundred and dozen million lakh 1.5 7 , - men ٣"


@seed(0)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text()))
def test_any_phrase_gives_a_count_or_none(words):
    found = count(" ".join(words))
    assert found is None or (isinstance(found, int) and found >= 0)
