"""Picking the sentences whose correction teaches a model most: uncertainty sampling (Lewis and Gale 1994)."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from corevent.document import Document, Mention
from corevent.document.extra import without_copy
from corevent.extractor import Extractor
from corevent.text.sentences import sentence_spans
from corevent.text.words import split

# What a sentence's doubt is multiplied by, for each better one that doubts the same word as the same type.
_REPEAT = 0.5
# Those that wait are cut back to a few times the number wanted, so that a corpus of any size fits in memory.
_KEPT, _MOST_WAITING = 4, 40


class _Sentence(NamedTuple):
    doubt: float
    type: str | None
    stems: tuple[int, ...]
    position: int
    document: Document


class LeastSure:
    """Gathers the sentences with a mention that only just passes an extractor's threshold, or only just fails it.

    `add` takes documents that were extracted at the lower threshold `floor`.
    """

    def __init__(self, extractor: Extractor, count: int) -> None:
        threshold = (
            extractor.manifest.threshold(extractor.types)
            if extractor.threshold is None
            else extractor.threshold
        )
        self._count, self._threshold = count, threshold
        self.floor = threshold / 4
        self._waiting: dict[str, _Sentence] = {}
        self._seen = 0

    def add(self, document: Document) -> None:
        """Take note of a document's sentences. One that was met before counts once."""
        spans = sentence_spans(document.text)
        starts, inside = [start for start, _ in spans], dict[int, list[Mention]]()
        for mention in document.mentions:
            inside.setdefault(bisect_right(starts, mention.start) - 1, []).append(mention)
        for number, mentions in sorted(inside.items()):
            doubtful, self._seen = max(mentions, key=self._doubt), self._seen + 1
            passing = [mention for mention in mentions if (mention.score or 0) >= self._threshold]
            end = max(spans[number][1], *(mention.end for mention in mentions))
            excerpt = _excerpt(document, starts[number], end, passing)
            stems = tuple(split(doubtful.text).stems.tolist())
            self._waiting.setdefault(
                " ".join(excerpt.text.split()),
                _Sentence(self._doubt(doubtful), doubtful.type, stems, self._seen, excerpt),
            )
        if len(self._waiting) > _MOST_WAITING * self._count:
            kept = {each.position for each in self._ranked()[: _KEPT * self._count]}
            self._waiting = {text: each for text, each in self._waiting.items() if each.position in kept}

    def sentences(self) -> list[Document]:
        """Give the sentences in the order in which they came, each a document with the mentions that pass."""
        return [
            each.document for each in sorted(self._ranked()[: self._count], key=lambda each: each.position)
        ]

    def _doubt(self, mention: Mention) -> float:
        """The ratio of the score's odds to the threshold's, or its inverse: 1 at the threshold."""
        score = mention.score or 0
        odds = score * (1 - self._threshold), self._threshold * (1 - score)
        return min(odds) / max(*odds, 1e-9)

    def _ranked(self) -> list[_Sentence]:
        """Rank by doubt, less for a word that has come up already, and then for a type that has."""
        words: Counter[object] = Counter()
        types: Counter[object] = Counter()
        by_word, by_type = [], []
        for each in sorted(self._waiting.values(), key=lambda each: -each.doubt):
            by_word.append((each.doubt * _REPEAT ** words[each.type, each.stems], each))
            words[each.type, each.stems] += 1
        for worth, each in sorted(by_word, key=lambda pair: -pair[0]):
            types[each.type] += 1
            by_type.append((worth / types[each.type] ** 0.5, each))
        return [each for _, each in sorted(by_type, key=lambda pair: -pair[0])]


def _excerpt(document: Document, start: int, end: int, mentions: list[Mention]) -> Document:
    """Make a document of a sentence. Its id says where in which document it begins."""
    moved = [
        replace(
            mention,
            start=mention.start - start,
            end=mention.end - start,
            pieces=tuple((left - start, right - start) for left, right in mention.pieces),
            arguments=mention.arguments
            and tuple(
                replace(each, start=each.start - start, end=each.end - start)
                for each in mention.arguments
                if start <= each.start and each.end <= end
            ),
            extra=without_copy(mention.extra, "arguments"),
        )
        for mention in mentions
    ]
    extra = without_copy(document.extra, "relations")
    return Document(
        document.text[start:end], moved, id=f"{document.id}:{start}", extra=extra, date=document.date
    )
