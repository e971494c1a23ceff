"""The words that a definition learns from: the examples' anchors, and those that are known to be no trigger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from corevent.document import Document, Mention
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural.heads.defined.features import Features, Lexicon, Phrase, eligible, priors
from corevent.systems.neural.heads.protocol import Array
from corevent.systems.neural.heads.spans.shapes import MAX_WIDTH
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.windows import Window
from corevent.text.words import Words

NEGATIVE = -1
# A text of more words is company enough for its triggers.
_SHORT = 100
# The prior variance of the weight on a stem or a phrase, and what is added for one that ordinary text lacks.
_LEXICAL, _RARE = 0.68, 1.45

Encoded = tuple[Document, Words, Array]
"""A document, its words, and their states."""


@dataclass(frozen=True)
class Rows:
    """A table with a row a word."""

    vectors: Array
    """For learning from: see `in_company`."""
    alone: Array
    """The same words as extraction would see them."""
    lexical: Array
    priors: Array
    types: Array
    """The number of the word's type, or NEGATIVE."""
    opposed: Array
    """Whether the words around it were annotated too, and so are there to be learnt from."""
    sentences: Array
    """Numbers that index `subjects`. Sentences with the same words have one."""
    subjects: Array

    def __len__(self) -> int:
        return len(self.types)

    def __getitem__(self, chosen: Array) -> Self:
        columns = (
            self.vectors,
            self.alone,
            self.lexical,
            self.priors,
            self.types,
            self.opposed,
            self.sentences,
        )
        return type(self)(*(column[chosen] for column in columns), self.subjects)  # type: ignore[call-arg]


def in_company(examples: Sequence[Encoded], reader: Reader) -> list[Array]:
    """Average each short example's states with those that it has among the others of its type.

    A word's state shifts with the text around it, and the words to be found will stand in whole articles.
    """
    settled, groups = [states for _, _, states in examples], defaultdict(list)
    for number, (document, words, _) in enumerate(examples):
        if len(words) <= _SHORT:
            groups[next((mention.type for mention in document.mentions), None)].append(number)
    for numbers in groups.values():
        lengths = [len(examples[number][1]) for number in numbers]
        strings = [string for number in numbers for string in examples[number][1].strings]
        windows = reader.vocabulary.windows(strings, np.repeat(numbers, lengths), reader.window_subwords)
        together = np.split(joined(reader.read(list(windows))), np.cumsum(lengths)[:-1])
        for number, states in zip(numbers, together, strict=True):
            settled[number] = (settled[number] + states) / 2
    return settled


def joined(windows: Iterable[tuple[Window, Array]]) -> Array:
    """Give each word of some windows its state."""
    return np.concatenate([states[: window.stop - window.start] for window, states in windows])


def anchors(encoded: Encoded, features: Features) -> Iterator[tuple[Mention, int, Phrase]]:
    """Yield each mention with its anchor, the word likeliest to be a trigger, and with its phrase."""
    document, words, states = encoded
    triggers = features.triggers(states)
    rank = triggers + 100 * eligible(words, triggers)
    for mention in annotated_mentions([document]):
        pieces = [range(first, last + 1) for first, last in map(words.covering, mention.spans)]
        anchor = max((word for piece in pieces for word in piece), key=rank.__getitem__)
        piece = next(piece for piece in pieces if anchor in piece)
        piece = piece if len(piece) <= MAX_WIDTH else range(anchor, anchor + 1)
        yield mention, anchor, Phrase(anchor - piece.start, tuple(words.stems[piece].tolist()))


def gather(
    examples: Sequence[Encoded],
    settled: Sequence[Array],
    types: Sequence[str],
    features: Features,
    ordinary: Mapping[int, int],
) -> tuple[Rows, Lexicon, Array]:
    """Make the rows of some documents, the lexicon of their triggers, and the scale of each of its features.

    `settled` holds the states to learn from, and `ordinary` counts the stems of ordinary text.
    """
    marked = [list(anchors(each, features)) for each in examples]
    lexicon = Lexicon(phrase for own in marked for mention, _, phrase in own if mention.type)
    vectors, alone, offsets, labels, opposed, sentences, columns = [], [], [], [], [], [], []
    subjects: list[Array] = []
    numbers: dict[tuple[str, ...], int] = {}
    for (document, words, states), own, learnt in zip(examples, marked, settled, strict=True):
        triggers = features.triggers(states)
        matched = {place: found for place, _, found in lexicon.matches(words)}
        unmarked = _within(words, document.annotated) & ~_within(words, _spans(document.mentions))
        unmarked &= eligible(words, triggers) | np.isin(np.arange(len(words)), list(matched))
        typed = [(anchor, mention.type) for mention, anchor, _ in own if mention.typed]
        places = np.array([anchor for anchor, _ in typed] + np.flatnonzero(unmarked).tolist(), np.int64)
        alone.append(features.words(states[places]).astype(np.float16))
        vectors.append(alone[-1] if learnt is states else features.words(learnt[places]).astype(np.float16))
        offsets.append(priors(triggers[places]))
        labels += [types.index(name) if name else NEGATIVE for _, name in typed] + [NEGATIVE] * unmarked.sum()
        opposed += np.isin(words.sentences[places], words.sentences[unmarked]).tolist()
        columns += [matched.get(place, []) for place in places.tolist()]
        about, _ = features.subjects(words, states)
        for place in places.tolist():
            start, stop = words.sentences.searchsorted(words.sentences[place] + np.arange(2))
            sentences.append(numbers.setdefault(tuple(words.strings[start:stop]), len(numbers)))
            if len(subjects) < len(numbers):
                subjects.append(about[place].copy())
    stems = [key.stems if isinstance(key, Phrase) else (key,) for key in lexicon.columns]
    counts = np.array([min(ordinary.get(stem, 0) for stem in own) for own in stems])
    scales = np.sqrt(_LEXICAL + _RARE / (1 + counts / 3))
    flat, ends = [column for row in columns for column in row], np.cumsum([0, *map(len, columns)])
    lexical = sparse.csr_array((scales[flat], flat, ends), (len(columns), len(lexicon.columns)))
    rest = map(np.array, (labels, opposed, sentences, subjects))
    return (
        Rows(np.concatenate(vectors), np.concatenate(alone), lexical, np.concatenate(offsets), *rest),
        lexicon,
        scales,
    )


def _spans(mentions: Iterable[Mention]) -> list[tuple[int, int]]:
    return [span for mention in mentions for span in mention.spans]


def _within(words: Words, spans: Iterable[tuple[int, int]] | None) -> Array:
    """Mark the words that touch any of the spans, or all of them for None."""
    inside = np.full(len(words), spans is None)
    for start, end in spans or ():
        inside[words.ends.searchsorted(start, "right") : words.starts.searchsorted(end)] = True
    return inside
