"""Which documents are worth comparing, found without comparing all pairs."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from corevent.collection.articles import LEAD, Article, term_weights
from corevent.collection.weights import Floats, Integers, Lexicon, unit

NEIGHBOURS = 24
BLOCK = 32
"""Of the documents that share a key term, each meets about so many: those nearest to it in time."""

_KEY_TERMS = 32
_ROWS_AT_ONCE = 1000


def key_terms(article: Article, lexicon: Lexicon) -> tuple[Integers, Floats]:
    """Choose the terms that best tell a document from others, and weigh them."""
    entries = article.entries
    weights = term_weights(entries, lexicon) * np.where(entries["flags"] & LEAD, 1.5, 1).astype(np.float32)
    best = np.argsort(-weights, kind="stable")[:_KEY_TERMS]
    return entries["term"][best], unit(weights[None, best])[0]


def neighbours(articles: Sequence[Article], lexicon: Lexicon) -> tuple[Integers, Integers]:
    """Pair each of these articles, which are in order of time, with those that share most key terms with it.

    This is sorted-neighbourhood blocking (Hernández and Stolfo 1995). Each term's documents are cut into
    blocks twice, the second time half a block later, so the work for a document is bounded.
    """
    keys = [key_terms(article, lexicon) for article in articles]
    rows = np.repeat(np.arange(len(keys), dtype=np.int32), [len(terms) for terms, _ in keys])
    if not len(rows):
        return rows, rows
    terms, weights = map(np.concatenate, zip(*keys, strict=True))
    order = np.argsort(terms, kind="stable")
    terms, rows, weights = terms[order], rows[order], weights[order]
    first = terms.searchsorted(terms)
    rank = np.arange(len(terms)) - first
    blocks = np.concatenate([first + rank // BLOCK, len(terms) + first + (rank + BLOCK // 2) // BLOCK])
    matrix = csr_array((np.tile(weights, 2), (np.tile(rows, 2), blocks)), shape=(len(keys), 2 * len(terms)))
    transposed = matrix.T.tocsr()
    pairs = []
    for start in range(0, len(keys), _ROWS_AT_ONCE):
        shared = (matrix[start : start + _ROWS_AT_ONCE] @ transposed).tocoo()
        other = shared.row + start != shared.col
        left, right = shared.row[other].astype(np.int64) + start, shared.col[other]
        best = strongest(left, shared.data[other], NEIGHBOURS)
        pairs.append(np.minimum(left, right)[best] * len(keys) + np.maximum(left, right)[best])
    return np.divmod(np.unique(np.concatenate(pairs)), len(keys))


def strongest(groups: Integers, scores: Floats, count: int) -> Integers:
    """Return the positions of the `count` highest scores in each group."""
    order = np.lexsort((-scores, groups))
    groups = groups[order]
    return order[np.arange(len(order)) - groups.searchsorted(groups) < count]
