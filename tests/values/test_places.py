import re

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from corevent import Place
from corevent.values import gazetteer
from corevent.values.places import PlaceResolver


def place(marked):
    """Resolve the [span]."""
    text = marked.replace("[", "").replace("]", "")
    return PlaceResolver(text).resolve(marked.index("["), marked.index("]") - 1)


def test_a_town_has_its_name_country_and_coordinates():
    assert place("Gunmen attacked a checkpoint near [Gao] on Tuesday.") == Place("Gao", "ML", 16.27, -0.04)


@pytest.mark.parametrize(
    ("phrase", "name", "country"),
    [
        ("northern Chile", "Chile", "CL"),
        ("Northern Chile", "Chile", "CL"),
        ("Northern Ireland", "Northern Ireland", "GB"),
        ("the port of Aden", "Aden", "YE"),
        ("Paris, Texas", "Paris", "US"),
        ("London, Ont.", "London", "CA"),
        ("Portland, ME", "Portland", "US"),
        ("Washington, D.C.", "Washington", "US"),
        ("a market in Maiduguri", "Maiduguri", "NG"),
        ("Nigeria's Borno state", "Borno", "NG"),
        ("Borno State", "Borno", "NG"),
        ("the U.S.", "United States", "US"),
        ("the UK", "United Kingdom", "GB"),
        ("the Iraqi capital", "Baghdad", "IQ"),
        ("the capital of Peru", "Lima", "PE"),
        ("the Somali capital, Mogadishu", "Mogadishu", "SO"),
        ("a Syrian town", "Syria", "SY"),
        ("the Syrian city of Aleppo", "Aleppo", "SY"),
        ("the Russian embassy in Ankara", "Ankara", "TR"),
        ("Odessa", "Odesa", "UA"),
        ("Bavaria", "Bavaria", "DE"),
        ("Côte d'Ivoire", "Ivory Coast", "CI"),
        ("Palestine", "Palestinian Territory", "PS"),
        ("Kiev", "Kyiv", "UA"),
        ("Sao Paulo", "São Paulo", "BR"),
        ("Saint Louis, Missouri", "St. Louis", "US"),
        ("Bosnia and Herzegovina", "Bosnia and Herzegovina", "BA"),
        ("New\nOrleans", "New Orleans", "US"),
        ("Toronto General Hospital", "Toronto", "CA"),
        ("Harris County, Texas", "Harris County", "US"),
        ("Smallville, Kansas", "Kansas", "US"),
    ],
)
def test_phrases(phrase, name, country):
    found = place(f"It happened in [{phrase}] on Monday.")
    assert (found.name, found.country) == (name, country)


@pytest.mark.parametrize(
    ("marked", "country", "latitude"),
    [
        ("A tornado hit [Paris], Texas, on Monday.", "US", 34),
        ("A tornado hit [Paris] on Monday.", "FR", 49),
        ("PARIS, Texas - A tornado hit [Paris] on Monday.", "US", 34),
        ("Ontario police made arrests in [London] and Toronto.", "CA", 43),
        ("Floods hit [Birmingham], Alabama's governor said.", "US", 34),
        ("Russian troops left Tbilisi and entered western [Georgia].", "GE", 42),
        ("Storms crossed Alabama and Florida, and hit Atlanta in [Georgia].", "US", 33),
        ("Talks in [Moscow], Iran and Turkey failed.", "RU", 56),
        ("Talks in [Washington] failed.", "US", 39),
        ("a bomb hit [the port of aden] on monday.", "YE", 13),
        ("A BOMB HIT [A MARKET IN MAIDUGURI] ON MONDAY.", "NG", 12),
    ],
)
def test_the_article_decides_between_namesakes(marked, country, latitude):
    found = place(marked)
    assert (found.country, found.latitude) == (country, pytest.approx(latitude, abs=1))


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "phrase",
    re.split(
        r";\s+",
        """a school; the White House; Parliament; the Police; Church Street; Washington Street; Clinton's home;
        the Russian embassy; South America; Asia; the Gulf of Mexico; the Pentagon; the capital; home; the Ritz;
        George Washington University; March""",
    ),
)
def test_what_is_no_town_is_none(phrase, case):
    assert place(case(f"Officials in the United States met in [{phrase}] on Monday.")) is None


def test_a_far_part_of_a_long_document_does_not_decide():
    assert place("It hit Paris, Texas. " + "Time passed. " * 2000 + "We flew to [Paris].").country == "FR"


def test_every_block_of_the_table_is_found_by_its_first_key():
    firsts = gazetteer._table()[0]
    assert len(firsts) > 1000
    assert all(gazetteer.look_up(key) for key in firsts)
    assert gazetteer.look_up("") == gazetteer.look_up("zzzzzz") == ()


WORDS = "Paris Texas , 's of the North County U.S. St. Iraqi capital İzmir ß \n - and Co."


@seed(0)
@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=8), st.data())
def test_any_span_gives_a_place_on_earth_or_none(words, data):
    text = " ".join(words)
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    found = PlaceResolver(text).resolve(start, end)
    assert found is None or (
        len(found.country) == 2 and abs(found.latitude) <= 90 and abs(found.longitude) <= 180
    )
