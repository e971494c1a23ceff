"""The lexicon of `corevent link`: how news uses each term, and what an encoder makes of it."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array

import corevent
from corevent.collection.terms import terms_of
from corevent.collection.weights import DIMENSIONS, Lexicon, unit
from corevent.systems.neural.runtime import NeuralSystem
from corevent.text.words import Words
from corevent.text.words import split as split_words
from recipes import news, written
from recipes.data import split

# A term in fewer articles than this is as rare as one in none.
LEAST_ARTICLES = 3
USES, CONTEXT = 3, 6
_PASSAGES_AT_ONCE = 2000


def lexicon(extractor: corevent.Extractor) -> Lexicon:
    """Count the terms of Wikinews, and give a vector to those that are written in lower case."""
    texts = [document.text for document in split("wikinews", "train")]
    articles, inner, capitals, common = Counter(), Counter(), Counter(), set()
    for text in texts:
        # The first line is a headline, whose capitals mean nothing.
        words = split_words(text.partition("\n")[2] or text)
        terms = terms_of(words)
        articles.update(set(terms.tolist()))
        inside = np.diff(words.sentences, prepend=-1) == 0
        inner.update(terms[inside].tolist())
        capitals.update(terms[inside & np.char.isupper(np.array(words.strings, "U1"))].tolist())
        common.update(filter(str.islower, words.strings))
    terms = sorted(term for term, count in articles.items() if count >= LEAST_ARTICLES)
    idf = np.log(len(texts) / np.array([*map(articles.get, terms), LEAST_ARTICLES - 1])) + 0.01
    capitalised = [*(capitals[term] / (inner[term] + 0.1) for term in terms), 1]

    plain = " ".join(word for word in common if word.isascii() and word.isalpha())
    embedded = np.isin(terms, terms_of(split_words(plain)))
    rows = {term: row for row, term in enumerate(np.array(terms)[embedded].tolist())}
    vectors = word_vectors(mean_states(texts, rows, extractor), rows)
    vector_rows = np.append(np.where(embedded, embedded.cumsum() - 1, -1), -1)
    return Lexicon(
        np.int32(terms), np.float32(idf), np.float32(capitalised).round(1), np.int32(vector_rows), vectors
    )


def mean_states(texts: list[str], rows: dict[int, int], extractor: corevent.Extractor) -> np.ndarray:
    """Average the encoder's states over a few uses of each term."""
    reader, passages = NeuralSystem(extractor.model, "cpu").reader(1), list(_passages(texts, rows))
    totals = np.zeros((len(rows), next(reader.states(passages[:1])).shape[1]), np.float32)
    for start in range(0, len(passages), _PASSAGES_AT_ONCE):
        some = passages[start : start + _PASSAGES_AT_ONCE]
        for words, states in zip(some, reader.states(some), strict=True):
            for term, state in zip(terms_of(words).tolist(), states, strict=True):
                if term in rows:
                    totals[rows[term]] += state
    return unit(totals)


def _passages(texts: list[str], rows: dict[int, int]) -> Iterator[Words]:
    """Yield the words around each term's first uses."""
    wanted = dict.fromkeys(rows, USES)
    for words in map(split_words, texts):
        terms, covered = terms_of(words).tolist(), 0
        for place, term in enumerate(terms):
            if wanted.get(term, 0) > 0 and place >= covered and words.strings[place].islower():
                covered = place + CONTEXT - 2
                wanted |= {each: wanted[each] - 1 for each in terms[place:covered] if each in wanted}
                yield split_words(" ".join(words.strings[max(0, place - CONTEXT) : place + CONTEXT]))


def word_vectors(states: np.ndarray, rows: dict[int, int]) -> np.ndarray:
    """Keep the principal components, and move each trigger towards those that articles chain it with."""
    centred = unit(states - states.mean(0))
    vectors = unit(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:])
    pairs = Counter()
    for document in news.labelled("train") + written.stories():
        for chain in document.chains:
            triggers = [
                split_words(each.text) for each in chain if each.text.lower() not in ("it", "this", "that")
            ]
            found = {rows.get(int(terms_of(words)[0])) for words in triggers if len(words) == 1}
            pairs.update(combinations(sorted(found - {None}), 2))
    chained = coo_array((np.sqrt(list(pairs.values())), np.array(list(pairs)).T), shape=(len(rows),) * 2)
    chained = chained + chained.T
    vectors = vectors + chained @ vectors / (chained.sum(1)[:, None] + 2)
    return np.int8(np.round(31 * vectors / np.abs(vectors).max(1, keepdims=True)))
