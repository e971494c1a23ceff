"""How likely two chains of one story are to be one event."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from corevent.collection.agglomeration import Pairs
from corevent.collection.articles import LEAD_WORDS, Article, ChainFacts
from corevent.collection.circumstances import Circumstances
from corevent.collection.terms import TERMS, Text, analyse, bags, dots, filled
from corevent.collection.weights import Flags, Floats, Integers, Lexicon, PairScore, probability, unit

_LEAST_TRIGGER_COSINE = 0.15
_WINDOW = 4
_WORDING = 6
_LONGEST_SENTENCE = 60
_PAIRS_AT_ONCE = 50_000
# A chain is compared with only so many of another document's: those whose triggers and sentences are most like its own.
_RIVALS = 5
_ROLES = (("Agent",), ("Patient", "Recipient"), ("Place", "Origin", "Destination"), ("Time",))
# The corpora that may be learnt from have no dates and few near-identical incidents, so these are fixed.
_OTHER_TIME_NEARBY, _OTHER_PLACE, _VETO = -2.5, -3.0, -0.5
# A trigger as common as "said" names no event, so its sentences must agree. ECB+ marks only the few that often do.
_VAGUE_IDF, _VAGUE_CONTEXT, _VAGUE = 1.0, 0.2, -2.0


class Chains:
    """All the chains of a story's articles, numbered in order, with what is compared of them."""

    def __init__(self, articles: Sequence[Article], lexicon: Lexicon) -> None:
        written, listed = zip(*(article.unpack() for article in articles), strict=True)
        texts = [analyse(text, lexicon) for text in written]
        self.facts: list[ChainFacts] = [chain for chains in listed for chain in chains]
        self.bounds = np.cumsum([0, *map(len, listed)])
        self.article = np.repeat(np.arange(len(articles)), np.diff(self.bounds))
        self._word_bounds = word_bounds = np.cumsum([0, *(len(text.terms) for text in texts)])
        self._text = text = _joined(texts, np.cumsum([0, *map(len, written)]))
        self._offsets = np.cumsum([0, *map(len, written)])[self.article]

        owners, first, stop = self._words([chain.triggers for chain in self.facts])
        sentence = text.sentences[first]
        opens = np.maximum(text.sentences.searchsorted(sentence), first - _LONGEST_SENTENCE)
        closes = np.minimum(text.sentences.searchsorted(sentence, "right"), stop + _LONGEST_SENTENCE)
        before = owners, np.maximum(opens, first - _WINDOW), first
        after = owners, stop, np.clip(closes, stop, stop + _WINDOW)
        self._triggers = self._bags(owners, first, stop)
        self._context = self._bags(owners, opens, closes)
        self._parts = [
            self._bags(owners, opens, closes, text.names),
            self._bags(owners, opens, closes, text.numbers),
            self._bags(*before),
            self._bags(*after),
            self._bags(*map(np.concatenate, zip(before, after, strict=True))),
            *map(self._arguments, _ROLES),
            self._arguments(None, text.numbers),
            self._arguments(None),
        ]
        self._meaning = _embed(self._triggers, lexicon)
        self._topic = _embed(self._context, lexicon)
        triggers = _narrow(self._triggers)[1]
        # What one document chains, such as "Oscars" and "Academy Awards", are synonyms in all the story.
        self._synonyms = _unit_rows(triggers @ _unit_rows(triggers.T @ triggers))
        self._usage = unit(triggers @ unit(triggers.T @ _embed(self._parts[4] + self._parts[-1], lexicon)))
        self._salience = np.array([chain.salience for chain in self.facts], np.float32)
        self._types = _numbered([chain.type for chain in self.facts])
        self._realis = _numbered([chain.realis for chain in self.facts])

        earliest = owners.searchsorted(np.arange(len(self.facts)))
        self._first = first[earliest]
        days = np.array([article.day for article in articles])[self.article]
        self.circumstances = Circumstances(self.facts, sentence[earliest], text.idf[self._first], days)
        self._position = self._first - word_bounds[self.article]
        self._own = self._describe(word_bounds, np.bincount(owners), (stop - first)[earliest])

    def wordings(self, chain: int) -> list[tuple[bool, bytes]]:
        """Return the words up to a chain's first trigger, and those from it. Its copy in a reprint has either."""
        first, article = self._first[chain], self.article[chain]
        start, stop = self._word_bounds[article : article + 2]
        before, after = (
            slice(max(start, first - _WORDING), first + 1),
            slice(first, min(stop, first + _WORDING)),
        )
        return [(side is after, self._text.terms[side].tobytes()) for side in (before, after)]

    def candidates(
        self, compared: Mapping[tuple[int, int], float], members: Mapping[int, Integers]
    ) -> Iterator[Pairs]:
        """Yield the pairs of chains worth scoring, each with the probability that its documents are of one story.

        `members` lists the chains of each source, and `compared` the pairs of sources.
        """
        batch, size = [], 0
        for (a, b), alike in compared.items():
            for start in range(0, len(members[a]), 256):
                rows, columns = members[a][start : start + 256], members[b]
                cosines = self._meaning[rows] @ self._meaning[columns].T
                likeness = cosines + self._topic[rows] @ self._topic[columns].T
                kept = (cosines >= _LEAST_TRIGGER_COSINE) & _best(likeness) & _best(likeness.T).T
                left, right = np.nonzero(kept & (rows[:, None] < columns) if a == b else kept)
                batch.append((rows[left], columns[right], np.full(len(left), alike, np.float32)))
                size += len(left)
            if size >= _PAIRS_AT_ONCE:
                yield Pairs(*map(np.concatenate, zip(*batch, strict=True)))
                batch, size = [], 0
        if size:
            yield Pairs(*map(np.concatenate, zip(*batch, strict=True)))

    def features(self, pairs: Pairs) -> Floats:
        """Describe pairs of chains. What either chain lacks, such as arguments or a type, gives zeros."""
        left, right, same_story = pairs
        meaning, topic, usage = (
            np.einsum("ij,ij->i", own[left], own[right]) for own in (self._meaning, self._topic, self._usage)
        )
        stems, synonyms, context = (
            dots(own, left, own, right) for own in (self._triggers, self._synonyms, self._context)
        )
        columns = [meaning, stems, stems > 0, np.sqrt(context), topic, same_story, usage, np.sqrt(synonyms)]
        columns.append(self.article[left] == self.article[right])
        affinity = meaning.clip(0) * (0.2 + context)
        for part in self._parts:
            cosine = dots(part, left, part, right)
            columns += [np.sqrt(cosine), filled(part, left) & filled(part, right) & (cosine == 0)]
            affinity = affinity + 0.1 * meaning.clip(0) * cosine
        for labels in (self._types, self._realis):
            both, same = (labels[left] > 0) & (labels[right] > 0), labels[left] == labels[right]
            columns += [both & same, both & ~same]
        # Two reports of a story mostly lead with one event.
        salience = np.minimum(self._salience[left], self._salience[right])
        columns += [salience * meaning, salience * same_story * (self._types[left] == self._types[right])]
        columns += [*self.circumstances.times(left, right), *self.circumstances.places(left, right)]
        # A document says "said" many times, and at most one of them is the other document's.
        behind = self._behind(affinity, left, right), self._behind(affinity, right, left)
        columns += [np.minimum(*behind), np.maximum(*behind)]
        own = self._own[left], self._own[right]
        return np.hstack([np.stack(columns, axis=1, dtype=np.float32), np.minimum(*own), np.maximum(*own)])

    def same_event(self, pairs: Pairs, score: PairScore) -> Pairs:
        """Score each pair by how likely it is to be one event. Two different days vote against, with less than 0."""
        left, right, _ = pairs
        logits = score.logits(self.features(pairs))
        doubtful = self.circumstances.times(left, right, nearby=True)[1]
        logits[doubtful] += _OTHER_TIME_NEARBY
        logits[self.circumstances.places(left, right)[1]] += _OTHER_PLACE
        common = self._text.idf[self._first] < _VAGUE_IDF
        vague = np.flatnonzero(common[left] & common[right])
        logits[vague[dots(self._context, left[vague], self._context, right[vague]) < _VAGUE_CONTEXT]] += (
            _VAGUE
        )
        # Squared, a few sure pairs count for more in a cluster's average than many lukewarm ones.
        scores = probability(logits) ** 2
        scores[self.circumstances.times(left, right)[1]] = _VETO
        scores[doubtful & self.circumstances.days_apart(left, right)] = _VETO
        return Pairs(left.astype(np.int32), right.astype(np.int32), scores)

    def _behind(self, affinity: Floats, chains: Integers, partners: Integers) -> Floats:
        """Say how far each partner is behind the chain's best one in the same document."""
        _, groups = np.unique(chains * len(self.bounds) + self.article[partners], return_inverse=True)
        best = np.zeros(len(affinity), np.float32)
        np.maximum.at(best, groups, affinity.astype(np.float32))
        return 1 - (affinity + 1e-3) / (best[groups] + 1e-3)

    def _describe(self, word_bounds: Integers, mentions: Integers, lengths: Integers) -> Floats:
        """Describe each chain alone: how specific its trigger is, and how central to its document and story."""
        text, articles = self._text, len(word_bounds) - 1
        terms = text.terms[self._first].astype(np.int64)
        words = np.sort(
            text.terms.astype(np.int64) * articles + np.repeat(np.arange(articles), np.diff(word_bounds))
        )
        own = terms * articles + self.article

        def count(among: Integers, start: Integers, stop: Integers) -> Integers:
            return among.searchsorted(stop) - among.searchsorted(start)

        columns = [
            text.idf[self._first] / 5,
            text.names[self._first],
            np.log1p(self._position.clip(max=600)) / 5,
            self._position < LEAD_WORDS,
            np.log(mentions.clip(max=8)),
            lengths > 1,
            self._salience,
            # Where a text has few chains, somebody chose them, and they are more often on its story.
            (5 * np.diff(self.bounds) / np.diff(word_bounds).clip(1)).clip(max=1)[self.article],
            np.log(count(words, own, own + 1).clip(1, 12)) / 2,
            np.log(count(np.sort(own), own, own + 1).clip(max=4)),
            count(np.unique(words), terms * articles, (terms + 1) * articles) / (articles + 1),
        ]
        return np.stack(columns, axis=1, dtype=np.float32)

    def _words(self, spans: Sequence[Sequence[Sequence[int]]]) -> tuple[Integers, Integers, Integers]:
        """Turn each chain's spans into its number, a first word and the word after the last."""
        owners = np.repeat(np.arange(len(spans)), list(map(len, spans)))
        starts, ends = np.array([span for own in spans for span in own], np.int64).reshape(-1, 2).T
        first = self._text.ends.searchsorted(starts + self._offsets[owners], "right")
        first = first.clip(max=len(self._text.terms) - 1)
        return owners, first, np.maximum(first, self._text.starts.searchsorted(ends + self._offsets[owners]))

    def _arguments(self, roles: tuple[str, ...] | None, only: Flags | None = None) -> csr_array:
        spans = [[own[1:] for own in chain.arguments if not roles or own[0] in roles] for chain in self.facts]
        return self._bags(*self._words(spans), only)

    def _bags(
        self, owners: Integers, first: Integers, stop: Integers, only: Flags | None = None
    ) -> csr_array:
        """Gather each chain's stretches of words as one bag, weighted by IDF."""
        lengths = stop - first
        words = np.repeat(stop - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        rows = np.repeat(owners, lengths)
        if only is not None:
            rows, words = rows[only[words]], words[only[words]]
        _, distinct = np.unique(rows * TERMS + self._text.terms[words], return_index=True)
        words = words[distinct]
        return bags(rows[distinct], self._text.terms[words], self._text.idf[words], len(self.facts))


def _joined(texts: Sequence[Text], offsets: Integers) -> Text:
    """Lay texts end to end. A sentence takes the number of its text's offset and its own, which no other has."""
    moved = [
        vars(text) | {name: getattr(text, name) + start for name in ("starts", "ends", "sentences")}
        for text, (start, _) in zip(texts, pairwise(offsets), strict=True)
    ]
    return Text(**{name: np.concatenate([own[name] for own in moved]) for name in moved[0]})


def _best(likeness: Floats) -> Flags:
    """Mark the highest few of each row. Ties go to the earlier."""
    if likeness.shape[1] <= _RIVALS:
        return np.ones(likeness.shape, bool)
    ranked = likeness - 1e-6 * np.arange(likeness.shape[1])
    return ranked >= np.partition(ranked, -_RIVALS)[:, -_RIVALS, None]


def _narrow(weighted: csr_array) -> tuple[Integers, csr_array]:
    """List the terms that some row has, and keep only their columns."""
    terms, columns = np.unique(weighted.indices, return_inverse=True)
    return terms, csr_array((weighted.data, columns, weighted.indptr), (weighted.shape[0], len(terms)))


def _unit_rows(matrix: csr_array) -> csr_array:
    return csr_array(matrix.multiply(1 / np.sqrt((matrix * matrix).sum(axis=1)).clip(1e-9)[:, None]))


def _embed(weighted: csr_array, lexicon: Lexicon) -> Floats:
    terms, narrow = _narrow(weighted)
    return unit(narrow @ lexicon.embed(terms))


def _numbered(labels: list[str]) -> Integers:
    """Number labels, with 0 for none."""
    numbers = {"": 0}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int32)
