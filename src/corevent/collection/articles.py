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

from corevent.collection.attachment import settings
from corevent.collection.extents import period
from corevent.collection.terms import analyse
from corevent.collection.weights import Floats, Lexicon
from corevent.document import Argument, Chain, Document, Span, label_key
from corevent.values.gazetteer import DEMONYM
from corevent.values.toponyms import toponyms

LEAD_WORDS = 70
"""News says what happened, where and when within so many words."""

NAME, NUMBER, LEAD, PLACE, DAY = (1 << bit for bit in range(5))
"""A DAY is no word, but the ordinal of a day that the text gives for some event."""
ENTRY = np.dtype([("term", "<i4"), ("count", "u1"), ("flags", "u1")])


class ChainFacts(NamedTuple):
    """A chain as plain JSON values."""

    triggers: list[Span]
    type: str
    realis: str
    arguments: list[tuple[str, int, int]]
    times: list[str]
    places: list[tuple[str, str, float, float]]
    salience: float = 0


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
    kept = settings(document)
    chains = [_facts(chain, kept) for chain in document.chains]
    identity = json.dumps([document.id, document.date, document.text, [chain.triggers for chain in chains]])
    key = base64.b32encode(hashlib.sha256(identity.encode()).digest())[:11].decode().lower()
    day = date.fromisoformat(document.date).toordinal() if document.date else 0
    packed = zlib.compress(json.dumps([document.text, chains]).encode(), 1)
    return Article(key, day, _entries(document.text, kept, lexicon), packed)


def term_weights(entries: NDArray[Any], lexicon: Lexicon) -> Floats:
    """Weigh terms by TF-IDF, with the logarithm of their counts."""
    return (1 + np.log(entries["count"], dtype=np.float32)) * lexicon.idf[lexicon.rows(entries["term"])]


def _entries(written: str, kept: dict[Span, list[Argument]], lexicon: Lexicon) -> NDArray[Any]:
    text = analyse(written, lexicon)
    flags = (NAME * text.names + NUMBER * text.numbers).astype(np.uint8)
    flags[:LEAD_WORDS] |= LEAD
    lead_end = int(text.ends[:LEAD_WORDS].max(initial=0))
    for name in toponyms(written, 0, lead_end):
        if name.entries[0].usage != DEMONYM:
            flags[text.starts.searchsorted(name.start) : text.starts.searchsorted(name.end)] |= PLACE
    times = {(each.start, period(each.value)) for own in kept.values() for each in own if each.value}
    days = [
        (when.first.toordinal(), DAY | LEAD * (start < lead_end))
        for start, when in times
        if when and when.first == when.last
    ]
    ordinals, marks = np.array(days, np.int32).reshape(-1, 2).T
    flags = np.append(flags, marks.astype(np.uint8))
    terms, places, counts = np.unique(
        np.append(text.terms, ordinals), return_inverse=True, return_counts=True
    )
    entries = np.zeros(len(terms), ENTRY)
    entries["term"], entries["count"] = terms, counts.clip(max=255)
    np.bitwise_or.at(entries["flags"], places, flags)
    return entries


def _facts(chain: Chain, kept: dict[Span, list[Argument]]) -> ChainFacts:
    arguments = [argument for mention in chain.mentions for argument in mention.arguments or ()]
    setting = [
        argument for mention in chain.mentions for argument in kept.get((mention.start, mention.end), ())
    ]
    places = [argument.place for argument in setting if argument.place]
    labelled = chain.mentions[0] if len(chain) == 1 else chain
    return ChainFacts(
        [span for mention in chain.mentions for span in mention.spans],
        label_key(labelled.type or ""),
        label_key(labelled.realis or ""),
        [(argument.role, argument.start, argument.end) for argument in arguments],
        [argument.value for argument in setting if argument.value],
        [(place.name, place.country, place.latitude, place.longitude) for place in places],
        round(labelled.salience or 0, 2),
    )
