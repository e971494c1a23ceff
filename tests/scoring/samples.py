"""Small documents to score, and a strategy that draws more."""

from hypothesis import strategies as st

from corevent import Document, Mention

TEXT = "Rebels attacked the port. The attack killed four guards, who were buried."


def at(words, **labels):
    """A mention of the last occurrence of some words."""
    start = TEXT.rindex(words)
    return Mention(start, start + len(words), **labels)


def story(*mentions, id="d", **fields):
    return Document(TEXT, mentions, id=id, **fields)


GOLD = story(
    at("attacked", type="Conflict_Attack", realis="Actual", chain=0),
    at("attack", type="Conflict_Attack", realis="Actual", chain=0),
    at("killed", type="Life_Die", realis="Actual", chain=1),
    at("buried", typed=True, realis="Other", chain=2),
)
PREDICTED = story(
    at("attacked", type="conflict.attack", realis="actual", chain=0),
    at("port", type="Movement_Transport-Person", realis="Actual", chain=3),
    at("attack", type="Conflict_Attack", realis="Generic", chain=1),
    at("killed", type="Conflict_Attack", realis="Actual", chain=1),
    at("were buried", typed=True, realis="Other", chain=2),
)


@st.composite
def mentions(draw):
    start = draw(st.integers(0, 20))
    end = start + draw(st.integers(1, 6))
    pieces = [(start, end), (end + 2, end + 5)] if draw(st.booleans()) else [(start, end)]
    return Mention(
        start,
        pieces[-1][1],
        pieces=tuple(pieces),
        type=draw(st.sampled_from(["Attack", "Life_Die", None])),
        typed=True,
        realis=draw(st.sampled_from(["Actual", "Other"])),
        chain=draw(st.integers(0, 4)),
    )


stories = st.lists(mentions(), min_size=1, max_size=10).map(lambda drawn: story(*drawn))
