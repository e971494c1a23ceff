"""Linking a collection: documents into stories, then chains into events."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from corevent.document import Document
from corevent.partition import close_links
from corevent.text.words import CONTENT, split

_SAME_STORY = 0.25


def link(documents: Iterable[Document]) -> list[Document]:
    """Return the documents, in their order, with `Document.story` and `Mention.event` set."""
    documents = list(documents)
    words = [split(document.text) for document in documents]
    counts = [Counter(own.stems[own.traits & CONTENT > 0].tolist()) for own in words]
    frequency = Counter(stem for own in counts for stem in own)
    vectors = []
    for own in counts:
        weights = {stem: n * math.log((len(counts) + 20) / frequency[stem]) for stem, n in own.items()}
        norm = math.hypot(*weights.values())
        vectors.append({stem: weight / norm for stem, weight in weights.items()})
    similar = (
        (a, b)
        for (a, one), (b, other) in combinations(enumerate(vectors), 2)
        if sum(one[stem] * other[stem] for stem in one.keys() & other.keys()) > _SAME_STORY
    )
    events: dict[object, str] = {}
    linked = []
    for place, (document, story) in enumerate(
        zip(documents, close_links(len(documents), similar), strict=True)
    ):
        event_of = {}
        for number, chain in enumerate(document.chains):
            spoken = chain[0].text.lower() in ("said", "says", "told", "it", "this", "that")
            key = (place, number, 0) if spoken else (story, split(chain[0].text).stems.tobytes())
            event_of |= dict.fromkeys(chain, events.setdefault(key, f"e{len(events) + 1}"))
        mentions = tuple(replace(mention, event=event_of[mention]) for mention in document.mentions)
        linked.append(replace(document, mentions=mentions, story=f"s{story + 1}"))
    return linked
