"""Small documents, and strategies that make more, for the tests of every format."""

import json

from hypothesis import strategies as st

from corevent import Document, Mention

STORY = Document(
    "Rebels attacked the café. The attack took four guards out.",
    [
        Mention(7, 15, type="Attack", realis="Actual", chain=0),
        Mention(30, 36, type="Attack", realis="Actual", chain=0),
        Mention(37, 57, pieces=((37, 41), (54, 57)), typed=True, realis="Other", chain=1),
    ],
    id="story",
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
