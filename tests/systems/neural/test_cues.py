import tracemalloc

import numpy as np

from corevent.systems.neural.heads.coreference import cues
from corevent.text.words import split

ROLES = ["Agent", "Patient", "Place"]
OWN_BAGS = (cues.OVERLAPS - 4) // 4


def compare(text, trigger, *arguments):
    """Describe the pair of the two `trigger`s, each with a Patient and a Place given by their words' numbers."""
    words = split(text)
    places = np.array([[at, at] for at, word in enumerate(words.strings) if word == trigger])
    found = [[(0.9, 1, *patient), (0.9, 2, *place)] for patient, place in arguments]
    row = cues.Cues(words, places).describe(found, ROLES, np.array([1]), np.array([0]))[0]
    assert len(row) == cues.OVERLAPS + 2 * cues.TRAITS
    names = {"patient": cues._PATIENT, "place": cues._PLACE, "count": cues._COUNTS}
    shared, conflicts = ({name for name, bag in names.items() if row[at + bag]} for at in (0, OWN_BAGS))
    return shared, conflicts, bool(row[cues.OVERLAPS])


def test_another_place_and_count_are_conflicts():
    text = "A bomb killed four guards in Gao. Another bomb killed nine guards in Kidal."
    found = compare(text, "killed", [(3, 4), (6, 6)], [(11, 12), (14, 14)])
    assert found == ({"patient"}, {"place", "count"}, True)


def test_a_retelling_has_none():
    text = "A bomb killed four guards in Gao. The blast killed four men in GAO."
    found = compare(text, "killed", [(3, 4), (6, 6)], [(11, 12), (14, 14)])
    assert found == ({"patient", "place", "count"}, set(), False)


def test_the_pairs_of_a_long_text_take_little_more_memory_than_their_features():
    words = split(" ".join(f"Name{number}x fell." for number in range(1500)))
    places = np.array([[at, at] for at, word in enumerate(words.strings) if word == "fell"])
    later, described = np.arange(10, len(places)).repeat(10), cues.Cues(words, places)
    earlier = later - np.resize(np.arange(1, 11), len(later))
    tracemalloc.start()
    features = described.describe([[]] * len(places), ROLES, later, earlier)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * features.nbytes
