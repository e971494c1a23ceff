import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from corevent import Document, Mention
from corevent.display.terminal import show
from tests.display.samples import MARKED_UP, SPELT_MARKUP, STORY, TANGLED, documents
from tests.formats.samples import RAID


def view(document, *, width=60, encoding="utf-8", colour=False):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    system = "standard" if colour else None
    show(document, Console(file=stream, width=width, color_system=system, no_color=False))
    stream.seek(0)
    return stream.read()


def test_the_view_without_colour():
    assert view(STORY, width=70).splitlines() == [
        "port: 3 events, 4 mentions",
        "─" * 70,
        "",
        "Rebels [attacked]₀ the port. The [attack]₀ [killed]₁ four guards.",
        "",
        "Troops may [leave]₂.",
        "",
        "Event  Type       Realis  Score  Mentions",
        "    0  Attack     Actual  0.99   attacked, attack",
        "    1  Killing    Actual  0.90   killed",
        "    2  Departing  Other   0.70   leave",
        "",
    ]


def test_a_chain_has_one_colour_and_a_lone_mention_none():
    shown = Text.from_ansi(view(STORY, colour=True))
    attacked, attack, killed = (
        shown.get_style_at_offset(Console(), shown.plain.index(word)).color
        for word in ("attacked]", "attack]", "killed]")
    )
    assert attacked == attack is not None
    assert killed is None


def test_double_tags_pieces_and_nesting():
    shown = view(TANGLED, width=100)
    assert "They [shot]₀,₁ him, [called]₂ it [off]₂ and began a [hunger [strike]₄]₃." in shown
    assert "Event  Type     Mentions" in shown
    assert "2  Cancel   called … off" in shown


def test_an_ascii_terminal():
    shown = view(
        Document("Zoë ran, ran", [Mention(4, 7, chain=0), Mention(9, 12, chain=0)]), encoding="ascii"
    )
    assert r"Zo\xeb [ran]#0, [ran]#0" in shown
    assert "ran x2" in shown


def test_a_narrow_terminal_stacks_the_table():
    assert "0 attacked, attack\n  Attack  Actual  0.99\n" in view(STORY, width=30)


@pytest.mark.parametrize("text", ["", " \n\t\n"])
def test_empty_text(text):
    assert view(Document(text), width=20) == f"text: no events\n{'─' * 20}\n\n"


def test_users_text_ids_and_labels_stay_text():
    shown = view(MARKED_UP, width=100)
    assert not {"\x1b", "\u202e"} & set(shown)
    assert "".join(shown.split()).count("".join(SPELT_MARKUP.split())) == 8


@given(documents(), st.integers(8, 50))
def test_no_text_is_lost_and_no_line_is_too_wide(document, width):
    shown = view(document, width=width)
    assert max(map(cell_len, shown.splitlines())) <= width
    marked = re.sub(r"\[|\][₀-₉,]*(?<!,)", "", "".join(shown.rpartition("─")[2].split()))
    assert marked.startswith("".join(document.text.split()))
    assert shown.count("[") == len({span for mention in document.mentions for span in mention.spans})


def test_arguments_stand_under_their_event_and_relations_are_paths():
    assert view(RAID, width=80).splitlines()[6:] == [
        "Event  Type             Realis  Salience  Mentions",
        "    0  Conflict.Attack  Actual  0.97      attacked, attack",
        "       Agent: Gunmen   Patient: a checkpoint   Place: Gao (ML)",
        "       Time: Tuesday (2024-03-05)",
        "    1  Life.Die         Actual  0.90      killing",
        "       Agent: Gunmen   Patient: twelve soldiers (12)",
        "    2  Escaping         Actual  0.20      fled",
        "       Agent: They",
        "",
        "Causes",
        "  attacked₀ → killing₁",
        "Before",
        "  attacked₀ → killing₁ → fled₂",
        "",
    ]
