"""Which documents are reprints of one text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import cast

import numpy as np
from disjoint_set import DisjointSet

from corevent.collection import weights
from corevent.collection.articles import Article, article
from corevent.collection.neighbours import neighbours
from corevent.collection.stories import Vectors
from corevent.collection.terms import analyse
from corevent.collection.weights import Flags, Integers, Lexicon
from corevent.document import Document

_SHINGLE = 4
_LEAST_COSINE = 0.6
# An editor cuts a story from its end, and adds a headline and a byline.
_OF_SHORTER, _OF_LONGER = 0.75, 0.35
# After a week, "on Tuesday" is another day.
_MOST_DAYS = 6
_LONGEST_EDIT = 12
# In so few words, a name at either end is a part of the news, and no byline.
_BRIEF = 50

_Shingled = tuple[Integers, Integers, Flags]
"""A text's shingles, its terms, and which of those are names or numbers."""


def sources(documents: Iterable[Document]) -> list[int]:
    """Number each document's source from 0, in order of first appearance. Reprints share a number."""
    lexicon = weights.load().lexicon
    given = [article(document, lexicon) for document in documents]
    articles = in_order(given)
    first = originals(articles, *neighbours(articles, lexicon), lexicon)
    source = {each.key: own for each, own in zip(articles, first, strict=True)}
    numbers: dict[int, int] = {}
    return [numbers.setdefault(source[each.key], len(numbers)) for each in given]


def in_order(articles: Iterable[Article]) -> list[Article]:
    """List distinct articles by date and key. All later steps see this order, and never the input's."""
    by_key = {each.key: each for each in sorted(articles, key=lambda each: (each.day, each.key, each.packed))}
    return list(by_key.values())


def originals(articles: Sequence[Article], left: Integers, right: Integers, lexicon: Lexicon) -> list[int]:
    """Give each article the position of the fullest among its reprints and itself, trying the pairs given."""
    days = np.array([each.day for each in articles], np.int64)
    near = (np.abs(days[left] - days[right]) <= _MOST_DAYS) | (days[left] == 0) | (days[right] == 0)
    alike = near & (Vectors(articles, lexicon).cosines(left, right) >= _LEAST_COSINE)
    shingled = lru_cache(2048)(partial(_shingled, articles, lexicon))
    groups: DisjointSet[int] = DisjointSet()
    for a, b in zip(left[alike].tolist(), right[alike].tolist(), strict=True):
        if not groups.connected(a, b) and _is_reprint(shingled(a), shingled(b)):
            groups.union(b, a)
    fullest = list(range(len(articles)))
    for group in cast("Iterable[set[int]]", groups.itersets()):
        best = max(sorted(group), key=lambda place: len(articles[place].entries))
        for place in group:
            fullest[place] = best
    return fullest


def _shingled(articles: Sequence[Article], lexicon: Lexicon, place: int) -> _Shingled:
    text = analyse(articles[place].unpack()[0], lexicon)
    runs = np.lib.stride_tricks.sliding_window_view(text.terms, min(_SHINGLE, len(text.terms)))
    return runs @ 1_000_003 ** np.arange(runs.shape[1]), text.terms, text.names | text.numbers


def _is_reprint(one: _Shingled, other: _Shingled) -> bool:
    """Compare runs of words (Broder 1997). A form filled in with other names or numbers is another report."""
    (shingles, terms, facts), (longer, its_terms, _) = sorted((one, other), key=lambda text: len(text[1]))
    shared = np.isin(shingles, longer)
    copied = np.flatnonzero(np.convolve(shared, np.ones(len(terms) - len(shingles) + 1)))
    if len(copied) < max(_OF_SHORTER * len(terms), _OF_LONGER * len(its_terms)):
        return False
    after = copied.searchsorted(np.flatnonzero(facts & ~np.isin(terms, its_terms)))
    if len(terms) < _BRIEF:
        return not len(after)
    after = after[(after > 0) & (after < len(copied))]
    return not (copied[after] - copied[after - 1] <= _LONGEST_EDIT + 1).any()
