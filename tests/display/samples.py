"""Documents for the tests of the views."""

from hypothesis import strategies as st

from corevent import Argument, Document, Mention


def mention(text, words, **labels):
    start = text.index(words)
    return Mention(start, start + len(words), **labels)


_TEXT = "Rebels attacked the port. The attack killed four guards.\n\nTroops may leave."
STORY = Document(
    _TEXT,
    [
        mention(_TEXT, "attacked", type="Attack", realis="Actual", chain=0, score=0.99),
        Mention(30, 36, type="Attack", realis="Actual", chain=0, score=0.6),
        mention(_TEXT, "killed", type="Killing", realis="Actual", chain=1, score=0.9),
        mention(_TEXT, "leave", type="Departing", realis="Other", chain=2, score=0.7),
    ],
    id="port",
)

# A double tag, a discontinuous mention, and one mention inside another.
TANGLED = Document(
    "They shot him, called it off and began a hunger strike.",
    [
        Mention(5, 9, type="Attack", chain=0),
        Mention(5, 9, type="Die", chain=1),
        Mention(15, 28, pieces=((15, 21), (25, 28)), type="Cancel", chain=2),
        Mention(41, 54, type="Protest", chain=3),
        Mention(48, 54, type="Strike", chain=4),
    ],
    id="tangled",
)

MARKUP = (
    "\"'><script>window.ran=1</script><img src=x onerror=window.ran=1> &amp; [bold]{{ 7 }}[/] \x1b[31m\u202e"
)
SPELT_MARKUP = MARKUP.replace("\x1b", r"\x1b").replace("\u202e", r"\u202e")
MARKED_UP = Document(
    f"{MARKUP} fled {MARKUP}",
    [
        Mention(
            0,
            len(MARKUP),
            type=MARKUP,
            realis=MARKUP,
            arguments=[Argument(MARKUP, 0, len(MARKUP), value=MARKUP)],
        ),
    ],
    id=MARKUP,
    extra={MARKUP: MARKUP},
)


@st.composite
def documents(draw, alphabet='ab .,"<&\n東'):
    """Mentions anywhere: nested, crossing, doubled, in pieces and across lines."""
    text = draw(st.text(alphabet, min_size=4, max_size=40))
    mentions = []
    for size in draw(st.lists(st.sampled_from([2, 2, 4]), max_size=6)):
        edges = sorted(draw(st.sets(st.integers(0, len(text)), min_size=size, max_size=size)))
        labels = {
            "chain": draw(st.sampled_from([None, 0, 1])),
            "type": draw(st.sampled_from([None, "A", "B"])),
        }
        pieces = tuple(zip(edges[::2], edges[1::2], strict=True))
        mentions.append(Mention(edges[0], edges[-1], pieces=pieces, **labels))
    return Document(text, mentions)
