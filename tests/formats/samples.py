"""Small documents, and strategies that make more, for the tests of every format."""

import json
from dataclasses import replace

from hypothesis import strategies as st

from corevent import Argument, Document, Mention, Place, Relation

STORY = Document(
    "Rebels attacked the café. The attack took four guards out.",
    [
        Mention(7, 15, type="Attack", realis="Actual", chain=0),
        Mention(30, 36, type="Attack", realis="Actual", chain=0),
        Mention(37, 57, pieces=((37, 41), (54, 57)), typed=True, realis="Other", chain=1),
    ],
    id="story",
)

GAO = Place("Gao", "ML", 16.27, -0.04)
RAID = Document(
    "Gunmen attacked a checkpoint near Gao on Tuesday, killing twelve soldiers. They fled after the attack.",
    [
        Mention(
            7,
            15,
            type="Conflict.Attack",
            realis="Actual",
            chain=0,
            salience=0.97,
            event="e1",
            arguments=(
                Argument("Time", 41, 48, value="2024-03-05"),
                Argument("Agent", 0, 6),
                Argument("Patient", 16, 28),
                Argument("Place", 34, 37, place=GAO),
            ),
        ),
        Mention(
            50,
            57,
            type="Life.Die",
            realis="Actual",
            chain=1,
            salience=0.9,
            event="e2",
            arguments=(Argument("Agent", 0, 6), Argument("Patient", 58, 73, count=12)),
        ),
        Mention(
            80,
            84,
            type="Escaping",
            realis="Actual",
            chain=2,
            salience=0.2,
            event="e3",
            arguments=(Argument("Agent", 75, 79),),
        ),
        Mention(
            95, 101, type="Conflict.Attack", realis="Actual", chain=0, salience=0.97, event="e1", arguments=()
        ),
    ],
    id="raid",
    relations=[
        Relation("Causes", 0, 1),
        Relation("Before", 0, 1),
        Relation("Before", 1, 2),
        Relation("Before", 3, 2),
    ],
)

_AWKWARD = list("\n\r\t\x85\u2028\ufeff\xa0\"',;=+-@#%/\\<&.é’😀")
texts = st.text(st.sampled_from([*"ab cde Fgh ij " * 3, *_AWKWARD]), min_size=1, max_size=60)


def save(path, content):
    """Write text as UTF-8 with its line ends untouched, or bytes as they are."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def save_records(path, *records):
    return save(path, "".join(json.dumps(record) + "\n" for record in records))


def triggers(document):
    return [mention.text for mention in document.mentions]


@st.composite
def mentions(draw, length, scores):
    edges = sorted(draw(st.sets(st.integers(0, length), min_size=2, max_size=5)))
    return Mention(
        edges[0],
        edges[-1],
        pieces=tuple(zip(edges[::2], edges[1::2], strict=True)) if len(edges) == 4 else (),
        type=draw(st.sampled_from([None, "Attack", "Justice.Arrest-Jail", "Life:Die", "=1+1"])),
        typed=draw(st.booleans()),
        realis=draw(st.sampled_from([None, "Actual", "Generic", "Other"])),
        chain=draw(st.integers(0, 2)),
        score=draw(st.none() | st.floats(0, 1)) if scores else None,
    )


@st.composite
def corpora(draw, *, scores=True, least=0):
    """Lists of documents with awkward ids and texts, double tags, gaps and every kind of label."""
    documents = []
    for id in draw(st.lists(texts, min_size=1, max_size=3, unique_by=str.lower)):
        text = draw(texts)
        found = draw(st.lists(mentions(len(text), scores), min_size=least, max_size=4))
        documents.append(Document(text, found, id=id[:20] + str(len(documents))))
    return documents


_LABELS = st.sampled_from(
    ["Agent", "Agent2", "Arg0", "Time-Within", "a.b", "a_b", "Lieu é", "Coreference", ";=1"]
)


@st.composite
def arguments(draw, length):
    start, end = sorted(draw(st.sets(st.integers(0, length), min_size=2, max_size=2)))
    values = {"value": st.just("2024-W10"), "place": st.just(GAO), "count": st.integers(0, 12)}
    extra = draw(st.sampled_from([{}, {"entity": "Attack"}, {"entity": "GPE.Nation", "head": [1, 2]}]))
    return Argument(
        draw(_LABELS), start, end, extra=extra, **draw(st.fixed_dictionaries({}, optional=values))
    )


@st.composite
def layered_corpora(draw):
    """Corpora with arguments, salience, events and relations too. The first document has one of each."""
    documents = [RAID]
    for document in draw(corpora(scores=False, least=1)):
        found = [
            replace(
                mention,
                arguments=draw(st.lists(arguments(len(document.text)), max_size=3)),
                salience=draw(st.none() | st.floats(0, 1)),
                event=draw(st.sampled_from([None, "e1", "=a#1"])),
            )
            for mention in document.mentions
        ]
        ends = st.integers(0, len(found) - 1)
        pairs = sorted(draw(st.sets(st.tuples(ends, ends), max_size=3)))
        relations = [Relation(draw(_LABELS), *pair) for pair in pairs if pair[0] != pair[1]]
        documents.append(replace(document, mentions=found, relations=relations))
    return documents
