"""The little of a document that linking needs, small enough to keep a whole collection of in memory."""

import base64
import hashlib
import json
import zlib
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corevent.collection.terms import analyse
from corevent.collection.weights import Floats, Lexicon
from corevent.document import Chain, Document, Span, label_key
from corevent.values.gazetteer import DEMONYM
from corevent.values.toponyms import toponyms

LEAD_WORDS = 70
"""News says what happened, where and when within so many words."""

NAME, NUMBER, LEAD, PLACE = (1 << bit for bit in range(4))
ENTRY = np.dtype([("term", "<i4"), ("count", "u1"), ("flags", "u1")])


class ChainFacts(NamedTuple):
    """A chain as plain JSON values."""

    triggers: list[Span]
    type: str
    realis: str
    arguments: list[tuple[str, int, int]]
    times: list[str]
    places: list[tuple[str, str, float, float]]


@dataclass(frozen=True, slots=True)
class Article:
    """A document's key, its day (0 if it has no date), its distinct terms, and its compressed text and chains."""

    key: str
    day: int
    entries: NDArray[Any]
    packed: bytes

    def unpack(self) -> tuple[str, list[ChainFacts]]:
        """Return the text, and the chains in the order of `Document.chains`."""
        text, chains = json.loads(zlib.decompress(self.packed))
        return text, [ChainFacts(*chain) for chain in chains]


def article(document: Document, lexicon: Lexicon) -> Article:
    """Reduce a document. Its key depends on its id, date and text, and on where its chains are."""
    chains = list(map(_facts, document.chains))
    identity = json.dumps([document.id, document.date, document.text, [chain.triggers for chain in chains]])
    key = base64.b32encode(hashlib.sha256(identity.encode()).digest())[:11].decode().lower()
    day = date.fromisoformat(document.date).toordinal() if document.date else 0
    packed = zlib.compress(json.dumps([document.text, chains]).encode(), 1)
    return Article(key, day, _entries(document.text, lexicon), packed)


def term_weights(entries: NDArray[Any], lexicon: Lexicon) -> Floats:
    """Weigh terms by TF-IDF, with the logarithm of their counts."""
    return (1 + np.log(entries["count"], dtype=np.float32)) * lexicon.idf[lexicon.rows(entries["term"])]


def _entries(written: str, lexicon: Lexicon) -> NDArray[Any]:
    text = analyse(written, lexicon)
    flags = (NAME * text.names + NUMBER * text.numbers).astype(np.uint8)
    flags[:LEAD_WORDS] |= LEAD
    for name in toponyms(written, 0, int(text.ends[:LEAD_WORDS].max(initial=0))):
        if name.entries[0].usage != DEMONYM:
            flags[text.starts.searchsorted(name.start) : text.starts.searchsorted(name.end)] |= PLACE
    terms, places, counts = np.unique(text.terms, return_inverse=True, return_counts=True)
    entries = np.zeros(len(terms), ENTRY)
    entries["term"], entries["count"] = terms, counts.clip(max=255)
    np.bitwise_or.at(entries["flags"], places, flags)
    return entries


def _facts(chain: Chain) -> ChainFacts:
    arguments = [argument for mention in chain.mentions for argument in mention.arguments or ()]
    places = [argument.place for argument in arguments if argument.place and argument.role == "Place"]
    labelled = chain.mentions[0] if len(chain) == 1 else chain
    return ChainFacts(
        [span for mention in chain.mentions for span in mention.spans],
        label_key(labelled.type or ""),
        label_key(labelled.realis or ""),
        [(argument.role, argument.start, argument.end) for argument in arguments],
        [argument.value for argument in arguments if argument.value],
        [(place.name, place.country, place.latitude, place.longitude) for place in places],
    )
