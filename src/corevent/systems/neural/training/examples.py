"""Cutting documents into training examples, each with its heads' targets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from corevent.document import Document, Mention
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.protocol import Array, Example
from corevent.systems.neural.heads.spans.shapes import REACH, locate
from corevent.systems.neural.supervision import supervision
from corevent.text.words import Words

# A longer document is learnt in parts of this size, so memory is bounded and nothing is skipped.
_PART_WORDS = 1200
# Only pairs of mentions need long parts. Short ones mix the documents better within a step.
_UNLINKED_PART_WORDS = 400
# Text this far from anything annotated is left unread.
_CONTEXT_WORDS = 60


def prepare(documents: Sequence[Document], heads: Heads) -> list[Example]:
    """Make the examples of a corpus."""
    return [with_targets(example, heads) for document in documents for example in cut(document, heads)]


def with_targets(example: Example, heads: Heads) -> Example:
    """Give an example every head's targets."""
    return replace(
        example, targets={name: own for head in heads for name, own in head.targets(example).items()}
    )


def with_candidates(example: Example, places: Array, sources: Iterable[Mention | str]) -> Example:
    """Add candidates to an example, keeping them in the order of the text."""
    places, joined = np.concatenate([example.places, places]), [*example.sources, *sources]
    order = np.lexsort(places.T[::-1])
    return replace(example, places=places[order], sources=[joined[row] for row in order])


def cut(document: Document, heads: Heads) -> Iterator[Example]:
    """Yield a document's parts with their candidates. Text that nobody annotated is kept only for a teacher."""
    words = heads.split(document.text)
    if not words:
        return
    annotated = np.full(len(words), document.annotated is None)
    for first, last in map(words.covering, document.annotated or ()):
        annotated[first : last + 1] = True
    mentions = list(annotated_mentions([document]))
    firsts, shapes = np.array([locate(words, mention) for mention in mentions], np.int64).reshape(-1, 2).T
    places = np.stack([firsts, firsts + REACH[shapes]], 1)
    whole = Example(document, supervision(document), words, annotated, places[:0], [])
    whole = with_candidates(whole, places, mentions)
    unmarked = annotated.copy()
    for first, last in places:
        unmarked[first : last + 1] = False
    for head in heads:
        added = np.flatnonzero(head.negatives(whole, unmarked))
        whole = with_candidates(whole, np.stack([added] * 2, 1), [head.name] * len(added))
    for part in _parts(words, annotated, heads, heads.get("spans").distils(whole)):
        rows = slice(*whole.places[:, 0].searchsorted([part.start, part.stop]))
        own = (whole.places[rows] - part.start).clip(max=part.stop - part.start - 1)
        yield replace(
            whole, words=words[part], annotated=annotated[part], places=own, sources=whole.sources[rows]
        )


def _parts(words: Words, annotated: Array, heads: Heads, whole: bool) -> Iterator[slice]:
    paired = heads.get("coreference") or heads.get("relations") or len(words) <= _PART_WORDS
    start, size = 0, _PART_WORDS if paired else _UNLINKED_PART_WORDS
    while start < len(words):
        stop = min(start + size, len(words))
        if stop < len(words) and words.sentences[stop] > words.sentences[start]:
            stop = int(words.sentences.searchsorted(words.sentences[stop]))
        known = start + np.flatnonzero(annotated[start:stop])
        if whole:
            yield slice(start, stop)
        elif len(known):
            yield slice(max(start, known[0] - _CONTEXT_WORDS), min(stop, known[-1] + _CONTEXT_WORDS))
        start = stop
