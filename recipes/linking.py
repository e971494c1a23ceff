"""Learn the weights of `corevent link`.

    python -m recipes.linking [-m MODEL] [-o FILE]

The lexicon comes from Wikinews and the model's embedding table. The pair scores are learnt from ECB+'s
training set, as the model annotates its gold mentions, and their thresholds are chosen on dev.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import corevent
from corevent.collection import weights as stored
from corevent.collection.articles import NAME, NUMBER, PLACE, Article, article
from corevent.collection.events import Chains
from corevent.collection.neighbours import neighbours
from corevent.collection.reprints import in_order
from corevent.collection.resolution import Earlier, chain_pairs, find_stories
from corevent.collection.stories import Vectors
from corevent.collection.terms import terms_of
from corevent.collection.weights import Lexicon, PairScore, Weights, probability, unit
from corevent.systems.neural.runtime import ENCODER, TOKENIZER
from corevent.systems.neural.windows import Vocabulary
from corevent.text.words import split as split_words
from recipes.data import split
from recipes.linking_evaluate import annotate, gold_collection, scores

# A term in fewer articles than this is as rare as one in none.
LEAST_ARTICLES = 3
HIDDEN = 12
STORY_SAMPLES = (0.15, 0.15, 0.2, 0.3, 0.3)
STORY_THRESHOLDS = (0.2, 0.3, 0.4, 0.5)
EVENT_THRESHOLDS = (0.25, 0.3, 0.35, 0.4)


def lexicon(texts: list[str], extractor: corevent.Extractor) -> Lexicon:
    """Count the terms of news, and give those that are not names the vector of their commonest spelling."""
    articles, inner, capitals, spellings = Counter(), Counter(), Counter(), Counter()
    for text in texts:
        # The first line is a headline, whose capitals mean nothing.
        words = split_words(text.partition("\n")[2] or text)
        terms = terms_of(words)
        articles.update(set(terms.tolist()))
        inside = np.diff(words.sentences, prepend=-1) == 0
        inner.update(terms[inside].tolist())
        capitals.update(terms[inside & np.char.isupper(np.array(words.strings, "U1"))].tolist())
        spellings.update(words.strings)
    terms = sorted(term for term, count in articles.items() if count >= LEAST_ARTICLES)
    idf = np.log(len(texts) / np.array([*map(articles.get, terms), LEAST_ARTICLES - 1])) + 0.01
    capitalised = [*(capitals[term] / (inner[term] + 0.1) for term in terms), 1]

    common = [
        word for word, _ in spellings.most_common() if word.isascii() and word.isalpha() and word.islower()
    ]
    spelt = dict(zip(terms_of(split_words(" ".join(common))).tolist()[::-1], common[::-1], strict=True))
    embedded = np.array([term in spelt for term in terms] + [False])
    vectors = word_vectors([spelt[term] for term in terms if term in spelt], extractor)
    rows = np.where(embedded, embedded.cumsum() - 1, -1)
    return Lexicon(
        np.int32(terms), np.float32(idf), np.float32(capitalised).round(1), np.int32(rows), vectors
    )


def word_vectors(words: list[str], extractor: corevent.Extractor) -> np.ndarray:
    """Average each word's subwords in the encoder's embedding table, and keep the principal components."""
    from corevent.systems.neural.training import graph

    table = graph.read(extractor.model.files[ENCODER])["embeddings.word_embeddings.weight"]
    vocabulary = Vocabulary(extractor.model.files[TOKENIZER].decode())
    windows = (next(vocabulary.windows([word], np.zeros(1, int), 32)) for word in words)
    vectors = unit(np.array([table[window.ids[1:-1]].mean(0) for window in windows]))
    vectors -= vectors.mean(0)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -stored.DIMENSIONS :]
    return np.int8(np.round(31 * reduced / np.abs(reduced).max(1, keepdims=True)))


def story_examples(
    gold: list[corevent.Document], lexicon: Lexicon
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the pairs of articles that linking would compare, and whether each is of one story.

    ECB+'s stories all have about ten articles, so samples of it stand in for collections of smaller ones.
    Every other sample also gets made-up incidents that are much like its own.
    """
    articles, stories = [article(document, lexicon) for document in gold], [each.story for each in gold]
    random = np.random.default_rng(0)
    for turn, share in enumerate([1, *STORY_SAMPLES]):
        chosen = [
            (own, story) for own, story in zip(articles, stories, strict=True) if random.random() < share
        ]
        if turn % 2:
            chosen += [
                (other_incident(own, random), f"not {story}")
                for own, story in chosen
                if random.random() < 0.6
            ]
        sample, labels = [own for own, _ in chosen], np.array([story for _, story in chosen])
        left, right = neighbours(sample, lexicon)
        # Two made-up articles have lost different names, so they are neither one story nor two.
        judged = ~(np.char.startswith(labels[left], "not") & np.char.startswith(labels[right], "not"))
        yield Vectors(sample, lexicon).features(left, right)[judged], (labels[left] == labels[right])[judged]


def other_incident(original: Article, random: np.random.Generator) -> Article:
    """Change an article's places, and most of its names and numbers. ECB+ has no reports that are so alike."""
    entries = original.entries.copy()
    likely = random.random(len(entries)) < random.uniform(0.5, 1)
    changed = (entries["flags"] & PLACE > 0) | ((entries["flags"] & (NAME | NUMBER) > 0) & likely)
    entries["term"][changed] ^= 1
    return replace(original, entries=np.sort(entries, order="term"))


def event_examples(
    gold: list[corevent.Document], annotated: list[corevent.Document], weights: Weights
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the pairs of chains that linking would score, each with the share of its mentions' pairs that corefer."""
    articles = [article(document, weights.lexicon) for document in annotated]
    events = {}
    for own, key, document in zip(articles, gold, annotated, strict=True):
        event = {mention.spans: mention.event for mention in key.mentions}
        events[own.key] = [[event[mention.spans] for mention in chain] for chain in document.chains]
    for story in find_stories(in_order(articles), weights, Earlier()):
        chains = [chain for own in story.articles for chain in events[own.key]]
        if len(story.articles) > 1 and chains:
            names = sorted({event for chain in chains for event in chain})
            shares = np.array([[chain.count(name) / len(chain) for name in names] for chain in chains])
            described = Chains(story.articles, weights.lexicon)
            for pairs in chain_pairs(story, described)[1]:
                yield described.features(pairs), (shares @ shares.T)[pairs.left, pairs.right]


def bare(document: corevent.Document, keep_types: bool) -> corevent.Document:
    """Take away the layers that a user's documents may lack."""
    lacking = {"arguments": None} | ({} if keep_types else {"type": None, "realis": None})
    return document.with_mentions(replace(mention, **lacking) for mention in document.mentions)


def fit(examples: Iterable[tuple[np.ndarray, np.ndarray]], hidden: int, strength: float) -> PairScore:
    """Minimise the cross-entropy, plus `strength` times the squares of the weights."""
    features, labels = map(np.concatenate, zip(*examples, strict=True))
    mean = features.mean(0)
    x, y = np.float32(np.column_stack([features - mean, np.ones(len(features))])), np.float32(labels)
    width = x.shape[1]

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        linear, inner, output = np.split(np.float32(flat), [width, width * (hidden + 1)])
        return linear, inner.reshape(width, hidden), output

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        linear, inner, output = unpack(flat)
        states = np.tanh(x @ inner)
        logits = x @ linear + states @ output
        error = probability(logits) - y
        gradient = [
            error @ x,
            (x.T @ (error[:, None] * (1 - states * states)) * output).ravel(),
            error @ states,
        ]
        loss = (np.logaddexp(0, logits) - y * logits).sum(dtype=float)
        return loss + strength * flat @ flat, np.concatenate(gradient) + 2 * strength * flat

    start = np.random.default_rng(0).normal(0, 0.1, width * (hidden + 1) + hidden)
    linear, inner, output = unpack(
        minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x
    )
    linear[-1] -= mean @ linear[:-1]
    inner[-1] -= mean @ inner[:-1]
    return PairScore(linear, inner, output, 0.5)


def fit_events(
    gold: list[corevent.Document], annotated: list[corevent.Document], weights: Weights
) -> PairScore:
    """Learn from the documents as annotated, and from a share of them again with fewer layers."""
    examples = list(event_examples(gold, annotated, weights))
    plain = [bare(document, keep_types=int(document.extra["topic"]) % 2 == 0) for document in annotated]
    examples += [(x[::2], y[::2]) for x, y in event_examples(gold, plain, weights)]
    return fit(examples, HIDDEN, 5.0)


def tuned(weights: Weights, part: str, thresholds: tuple[float, ...], merit) -> Weights:
    """Choose the threshold of one pair score that does best by `merit`."""
    tried = [
        replace(weights, **{part: replace(getattr(weights, part), threshold=each)}) for each in thresholds
    ]
    merits = list(map(merit, tried))
    print(
        part,
        *(f"{each}: {found:.1f}" for each, found in zip(thresholds, merits, strict=True)),
        sep="  ",
        flush=True,
    )
    return tried[int(np.argmax(merits))]


def learn(words: Lexicon, train: list[corevent.Document], dev: list[corevent.Document]) -> Weights:
    """Fit and tune both pair scores, given ECB+'s training and dev documents as a model annotates them."""
    gold, key = gold_collection("ecbplus", "train"), gold_collection("ecbplus", "dev")
    stories = fit(story_examples(gold, words), 6, 1.0)
    texts = [document.with_mentions(()) for document in key]

    def story_score(weights: Weights) -> float:
        return scores(key, texts, weights)["stories"]

    def event_score(weights: Weights) -> float:
        found = scores(key, dev, weights)
        return (found["conll"] + found["conll without singletons"]) / 2

    weights = tuned(Weights(words, stories, stories), "stories", STORY_THRESHOLDS, story_score)
    return tuned(
        replace(weights, events=fit_events(gold, train, weights)), "events", EVENT_THRESHOLDS, event_score
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-m", "--model", help="default: the embedded model")
    parser.add_argument("-o", "--output", type=Path, default=stored.FILE)
    chosen = parser.parse_args()
    extractor = corevent.load(chosen.model)
    words = lexicon([document.text for document in split("wikinews", "train")], extractor)
    annotated = (annotate(extractor, gold_collection("ecbplus", name)) for name in ("train", "dev"))
    learn(words, *annotated).save(chosen.output)


if __name__ == "__main__":
    main()
