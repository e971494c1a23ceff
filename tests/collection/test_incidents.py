"""Reports that differ only in their places, days, names and ages."""

from dataclasses import replace

import corevent
from corevent.collection.extents import encloses, first_told
from corevent.document import Place
from recipes import incidents
from recipes.linking_evaluate import scores, undated
from tests.collection.news import marked


def test_hundreds_of_shootings_stay_apart_with_or_without_dates():
    gold = incidents.collection("dev")
    texts = [replace(each, story=None, mentions=()) for each in gold]
    assert scores(gold, texts)["stories"] > 88
    assert scores(gold, list(map(undated, texts)))["stories"] > 75


def test_a_lead_that_names_the_day_joins_its_story_after_months():
    crime = "Marcus Pruitt, 19, was [shot] dead on Kedzie Avenue in Tulsa {on Monday}, police said."
    trial = "A Tulsa man was jailed for the {March 4} [shooting] of Marcus Pruitt, 19, on Kedzie Avenue."
    first = marked("crime", "2024-03-05", crime, "2024-03-04")
    stories = [
        len({each.story for each in corevent.link([first, marked("trial", "2024-12-09", trial, day)])})
        for day in ("2024-03-04", None)
    ]
    assert stories == [1, 2]


def test_a_place_is_narrowed_as_far_as_the_later_ones_agree():
    us, texas = Place("United States", "US", 38.0, -97.0), Place("Texas", "US", 31.25, -99.25)
    houston, dallas = Place("Houston", "US", 29.76, -95.36), Place("Dallas", "US", 32.78, -96.81)
    assert first_told([us, houston, texas], encloses) == houston
    assert first_told([us, houston, dallas, texas], encloses) == texas
    assert first_told([houston, dallas, us], encloses) == houston
