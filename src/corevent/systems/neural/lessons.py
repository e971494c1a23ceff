"""Documents as targets for the network. Each teaches only the layers and regions that it annotates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corevent.document import Document
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural.curriculum import Curriculum, Teaches, allowed_labels, teaches
from corevent.systems.neural.evidence import Integers, locate
from corevent.systems.neural.layout import ONE_TAG, REACH, TAGS_LAYER, TWO_TAGS
from corevent.systems.neural.pairs import Antecedents, Pairs
from corevent.text.words import PRONOUN, Words, split

Targets = NDArray[np.float16]

UNCHAINED = -1
# A longer document is learnt in parts of this size, so memory is bounded and nothing is skipped.
_PART_WORDS = 1200
# Only links need long parts. Short ones mix the documents better within a step.
_UNLINKED_PART_WORDS = 400
# Text this far from anything annotated is left unread.
_CONTEXT_WORDS = 60
# An unmarked word is weaker evidence than a label: annotators also overlook events.
_NULL_WEIGHT = 0.3


@dataclass(frozen=True)
class Lesson:
    """A stretch of text and its targets. NaN is a span or link that is not taught."""

    words: Words
    notion: int
    spans: Targets
    """For each word and shape, the probability that it is a mention."""
    places: Integers
    """The first and last word of each candidate whose labels or links are taught."""
    labels: Targets
    """Within a layer: zeros if untaught; a distribution, scaled by its weight; or a 1 for each allowed label."""
    chains: Integers
    pairs: Pairs
    links: Targets
    repeat: int


class _Row(NamedTuple):
    first: int
    last: int
    chain: int
    labels: dict[int, float]


def link_targets(
    text: Words, places: Integers, chains: Integers, *, known_only: bool
) -> tuple[Pairs, Targets]:
    """Pair up candidates as the decoder will, and say which pairs corefer."""
    later, earlier, features = Antecedents(text, places).pairs(0, len(places))
    known = (chains[later] != UNCHAINED) & (chains[earlier] != UNCHAINED)
    links = np.where(known, chains[later] == chains[earlier], np.nan).astype(np.float16)
    kept = known if known_only else slice(None)
    return Pairs(later[kept], earlier[kept], features[kept].astype(np.float16)), links[kept]


def prepare(documents: Sequence[Document], curriculum: Curriculum, *, whole: bool = False) -> list[Lesson]:
    """Make the lessons of a corpus. With `whole`, text that nobody annotated is kept, for a teacher to label."""
    maker = _LessonMaker(curriculum, whole)
    return [lesson for document in documents for lesson in maker.lessons(document)]


class _LessonMaker:
    def __init__(self, curriculum: Curriculum, whole: bool) -> None:
        self._curriculum, self._layout, self._whole = curriculum, curriculum.layout, whole
        self._column = cache(curriculum.column)
        self._trigger_stems = frozenset(curriculum.trigger_stems)

    def lessons(self, document: Document) -> Iterator[Lesson]:
        text, role = split(document.text), teaches(document)
        if not text:
            return
        annotated = np.full(len(text), document.annotated is None)
        for region in document.annotated or ():
            first, last = text.covering(region)
            annotated[first : last + 1] = True
        spans = np.full((len(text), len(REACH)), np.nan, np.float16)
        spans[annotated] = 0
        rows = self._mention_rows(document, role, text, spans)
        rows = sorted(rows + self._decoy_rows(role, text, annotated, rows), key=lambda row: row[:2])
        if role.notion is None:
            spans[:] = np.nan
        firsts = np.array([row.first for row in rows], np.int64)
        for part in self._parts(text, annotated):
            own = rows[slice(*firsts.searchsorted([part.start, part.stop]))]
            yield self._lesson(text[part], role, spans[part], own, part.start)

    def _mention_rows(self, document: Document, role: Teaches, text: Words, spans: Targets) -> list[_Row]:
        mentions = list(annotated_mentions([document]))
        tags = Counter(spans for spans, _ in {(mention.spans, mention.type) for mention in mentions})
        rows = []
        for mention in mentions:
            first, shape = locate(text, mention)
            spans[first, shape] = 1
            allowed = allowed_labels(mention, role.inventory)
            allowed[TAGS_LAYER] = [TWO_TAGS if tags[mention.spans] > 1 else ONE_TAG]
            labels = {
                self._column(layer, label): 1.0
                for layer in allowed.keys() & self._layout.layers.keys()
                for label in allowed[layer]
            }
            chain = UNCHAINED if mention.chain is None else mention.chain
            rows.append(_Row(first, first + REACH[shape], chain, labels))
        return rows

    def _decoy_rows(
        self, role: Teaches, text: Words, annotated: NDArray[np.bool_], rows: list[_Row]
    ) -> list[_Row]:
        """Unmarked words that teach something: pronouns with no event behind them, and events of no type."""
        unmarked = annotated.copy()
        for row in rows:
            unmarked[row.first : row.last + 1] = False
        pronouns = text.traits & PRONOUN > 0
        decoys = []
        if role.notion is not None and any(row.chain != UNCHAINED for row in rows):
            decoys += [
                _Row(word, word, -2 - word, {}) for word in np.flatnonzero(unmarked & pronouns).tolist()
            ]
        if role.exhaustive and role.inventory in self._layout.layers:
            null = {self._column(role.inventory, None): _NULL_WEIGHT}
            words = np.flatnonzero(unmarked & ~pronouns).tolist()
            stems = text.stems[words].tolist()
            eventive = [word for word, stem in zip(words, stems, strict=True) if stem in self._trigger_stems]
            decoys += [_Row(word, word, UNCHAINED, null) for word in eventive]
        return decoys

    def _parts(self, text: Words, annotated: NDArray[np.bool_]) -> Iterator[slice]:
        start, size = (
            0,
            _PART_WORDS if self._layout.chains or len(text) <= _PART_WORDS else _UNLINKED_PART_WORDS,
        )
        while start < len(text):
            stop = min(start + size, len(text))
            if stop < len(text) and text.sentences[stop] > text.sentences[start]:
                stop = int(text.sentences.searchsorted(text.sentences[stop]))
            taught = start + np.flatnonzero(annotated[start:stop])
            if self._whole:
                yield slice(start, stop)
            elif len(taught):
                yield slice(max(start, taught[0] - _CONTEXT_WORDS), min(stop, taught[-1] + _CONTEXT_WORDS))
            start = stop

    def _lesson(self, text: Words, role: Teaches, spans: Targets, rows: list[_Row], offset: int) -> Lesson:
        table = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3)
        places, chains = (table[:, :2] - offset).clip(max=len(text) - 1), table[:, 2]
        labels = np.zeros((len(rows), self._layout.width), np.float16)
        for targets, row in zip(labels, rows, strict=True):
            targets[list(row.labels)] = list(row.labels.values())
        spans[np.arange(len(text))[:, None] + REACH >= len(text)] = np.nan
        if not self._layout.chains:
            chains[:] = UNCHAINED
        pairs, links = link_targets(text, places, chains, known_only=True)
        notion = self._curriculum.notions.index(role.notion) if role.notion is not None else 0
        return Lesson(text, notion, spans, places, labels, chains, pairs, links, role.repeat)
