import pytest

from corevent.systems.linguistics import roles, subject_and_object


@pytest.mark.parametrize(
    ("text", "predicate", "expected"),
    [
        (
            "Rebels attacked the port with rockets.",
            "attacked",
            {"A0": "Rebels", "A1": "port", "A2": "rockets"},
        ),
        (
            "The port was attacked by rebels on Monday.",
            "attacked",
            {"A0": "rebels", "A1": "port", "TMP": "Monday"},
        ),
        ("Farmers moved from Spain to France.", "moved", {"A0": "Farmers", "A3": "Spain", "A4": "France"}),
        ("They wanted to sell the house.", "sell", {"A0": "They", "A1": "house"}),
        ("We met the man who sold the house.", "sold", {"A0": "man", "A1": "house"}),
        ("The army's destruction of the town shocked us.", "destruction", {"A0": "army", "A1": "town"}),
    ],
)
def test_roles_follow_dependencies(parser, text, predicate, expected):
    analysis = parser.analyse(text)
    words = [token.text for token in analysis.tokens]
    assert {role: words[index] for role, index in roles(analysis, words.index(predicate)).items()} == expected


def test_subject_and_object_are_grammatical(parser):
    assert subject_and_object(parser.analyse("Rebels attacked the port."), 1) == (0, 3)
    assert subject_and_object(parser.analyse("The port was attacked."), 3) == (1, None)
