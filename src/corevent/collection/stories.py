"""How likely two documents are to tell of one story."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from corevent.collection.articles import DAY, ENTRY, LEAD, NAME, NUMBER, PLACE, Article, term_weights
from corevent.collection.neighbours import strongest
from corevent.collection.terms import WEEKDAYS, bags, dots, filled
from corevent.collection.weights import Flags, Floats, Integers, Lexicon, PairScore, probability

# Words alone are never surer than this, so that enough time between two documents always parts them.
_SUREST = 4.0
_CLOSEST, _CLOSE = 4, 0.25
_RECALLED_DAYS = 5
_UNRELATED = 4


class Vectors:
    """A collection's documents as bags of terms."""

    def __init__(self, articles: Sequence[Article], lexicon: Lexicon) -> None:
        self._sizes = np.array([len(article.entries) for article in articles], np.int32)
        self._entries = np.frombuffer(b"".join(article.entries.tobytes() for article in articles), ENTRY)
        self._rows = np.repeat(np.arange(len(articles), dtype=np.int32), self._sizes)
        own = [term_weights(article.entries, lexicon) for article in articles]
        self._weights = np.concatenate([np.zeros(0, np.float32), *own])
        self._days = np.array([article.day for article in articles], np.int32)
        self._all = self._bags(np.ones(len(self._rows), bool))

    def cosines(self, left: Integers, right: Integers) -> Floats:
        """Compare all the terms of pairs of documents."""
        return dots(self._all, left, self._all, right)

    def features(self, left: Integers, right: Integers) -> Floats:
        """Describe pairs of documents.

        Reports of two similar incidents share most words. What parts them is that each opens with names,
        places and numbers that the other never has, above all those that its closest documents repeat.
        """
        flags = self._entries["flags"]
        lead, name, number, place, day = (flags & flag > 0 for flag in (LEAD, NAME, NUMBER, PLACE, DAY))
        weekday = np.isin(self._entries["term"], WEEKDAYS)
        cosines = self.cosines(left, right)
        core = self._repeated(left, right, cosines)
        columns = [np.sqrt(cosines)]
        for chosen in (name, lead, ~name & ~number & ~day, lead & name, number):
            part = self._bags(chosen)
            columns.append(np.sqrt(dots(part, left, part, right)))
        # Among hundreds of shootings, a document's neighbours share its common words and not its names.
        columns += self._usual(left, right, columns[3]) + self._usual(left, right, columns[4])
        present = self._all.sign()
        for chosen in (name, name & ~place, number):
            shared = dots(self._bags(chosen).sign(), left, present, right)
            columns.append(np.log1p(shared.clip(max=12)) / 2)
        openings = lead, lead & name, place, lead & number, lead & weekday, lead & day
        for chosen in (*openings, core & lead, core & name, core & lead & name):
            shares = self._bags(chosen)
            shares.data **= 2
            covered = dots(shares, left, present, right), dots(shares, right, present, left)
            both = filled(shares, left) & filled(shares, right)
            columns += [both * (np.maximum(*covered) - 0.5), both * (np.minimum(*covered) - 0.5)]
        columns += [both, np.log1p(np.minimum(self._sizes[left], self._sizes[right]).clip(max=200)) / 5]
        del part, present, shares
        return np.stack(columns, axis=1, dtype=np.float32)

    def nearness(self, left: Integers, right: Integers) -> Floats:
        """Give the log-odds that the days between two documents add to their being of one story.

        No real corpus that may be learnt from has both stories and dates, so these are fixed: a little up within
        two days, even at five, and down by a factor of 2.5 with each doubling. A document whose lead names
        the other's day, as the report of an arrest does the crime's, is as good as near it.
        """
        count = len(self._days)
        published = bags(np.arange(count), self._days, np.ones(count, np.float32), count)
        flags = self._entries["flags"]
        lead, known = self._bags(flags & (DAY | LEAD) == DAY | LEAD), self._bags(flags & DAY > 0) + published
        later = np.where(self._days[left] > self._days[right], left, right)
        recalls = dots(lead, later, known, left + right - later) > 0
        one, other = self._days[left], self._days[right]
        gap = np.abs(one - other).clip(2, np.where(recalls, _RECALLED_DAYS, np.inf))
        return np.where((one > 0) & (other > 0), 1.2 - 1.3 * np.log(gap / 2), 0).astype(np.float32)

    def _usual(self, left: Integers, right: Integers, values: Floats) -> list[Floats]:
        """Give the lower and the higher of two documents' means over all their pairs, and a few unrelated ones."""
        own, count = np.append(left, right), len(self._sizes)
        means = np.bincount(own, np.tile(values, 2), count) / (np.bincount(own, minlength=count) + _UNRELATED)
        means = means.astype(np.float32)
        return [np.minimum(means[left], means[right]), np.maximum(means[left], means[right])]

    def _repeated(self, left: Integers, right: Integers, cosines: Floats) -> Flags:
        """Mark the terms of each document that most of its closest ones have too, if at least two are close."""
        own, other, alike = np.append(left, right), np.append(right, left), np.tile(cosines, 2)
        best = strongest(own, alike, _CLOSEST)
        best = best[alike[best] >= _CLOSE]
        bounds, terms = self._all.indptr, self._all.indices
        votes = np.zeros(len(terms), np.int8)
        for a, b in zip(own[best].tolist(), other[best].tolist(), strict=True):
            mine, its = terms[bounds[a] : bounds[a + 1]], terms[bounds[b] : bounds[b + 1]]
            votes[bounds[a] : bounds[a + 1]] += its.take(its.searchsorted(mine), mode="clip") == mine
        close = np.bincount(own[best], minlength=len(self._sizes)).astype(np.int8)[self._rows]
        return (close >= 2) & (10 * votes >= 7 * close)

    def _bags(self, chosen: Flags) -> csr_array:
        return bags(
            self._rows[chosen], self._entries["term"][chosen], self._weights[chosen], len(self._sizes)
        )


def same_story(vectors: Vectors, left: Integers, right: Integers, score: PairScore) -> Floats:
    """Give the probability that each pair tells of one story, from its words and its dates."""
    logits = score.logits(vectors.features(left, right))
    return probability(logits.clip(max=_SUREST) + vectors.nearness(left, right))
