import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent.display.safe import one_line, printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[31mred", r"\x1b[31mred"),
        ("a\rb\x08\x9b", r"a\rb\x08\x9b"),
        ("\u202etxt\u2066", r"\u202etxt\u2066"),
        ("\ud83d", r"\ud83d"),
        ("a\r\nb\tc", "a\nb\tc"),
        ("Zoë 👩‍👩‍👧 東京 שלום", "Zoë 👩‍👩‍👧 東京 שלום"),
    ],
)
def test_only_what_a_terminal_would_obey_is_spelt_out(text, shown):
    assert printable(text) == shown


def test_characters_outside_the_encoding_are_spelt_out():
    assert printable("é 東", encoding="latin-1") == r"é \u6771"


@given(st.text(st.characters(categories=["Cc", "Cs", "Zl", "Zp", "Ll"])))
def test_one_line_holds_no_control(text):
    assert {unicodedata.category(character) for character in one_line(text)} <= {"Ll", "Zs", "Po", "Nd"}
