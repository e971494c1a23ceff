"""Learn the weights of `corevent link`.

    python -m recipes.linking [-m MODEL] [-o FILE]

The lexicon comes from Wikinews and the model's encoder. The pair scores are learnt from the training sets of ECB+ and
of the invented incidents, as the model annotates their gold mentions, and from the model-labelled news articles.
Their thresholds are chosen on dev.
"""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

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
from corevent.collection.weights import Lexicon, PairScore, Weights, probability
from corevent.text.sentences import sentence_spans
from recipes.linking_evaluate import annotate, gold_collection, scores, undated
from recipes.linking_lexicon import lexicon
from recipes.news import labelled

STORY_HIDDEN, EVENT_HIDDEN = 10, 16
NETWORKS = 3
STORY_SAMPLES = (0.15, 0.15, 0.2, 0.3, 0.3)
STORY_THRESHOLDS = (0.3, 0.35, 0.4, 0.45)
EVENT_THRESHOLDS = (0.08, 0.1, 0.12, 0.14)

Examples = Iterable[tuple[np.ndarray, np.ndarray, np.ndarray]]
"""Features, labels, and the fixed log-odds that linking adds to each pair's score."""


class Annotated(NamedTuple):
    """A collection, and the same as the model annotates it."""

    gold: list[corevent.Document]
    documents: list[corevent.Document]

    def undated(self) -> "Annotated":
        return Annotated(self.gold, list(map(undated, self.documents)))


def story_pairs(chosen: list[tuple[Article, str]], lexicon: Lexicon) -> Examples:
    """Yield the pairs of articles that linking would compare, and whether each is of one story."""
    chosen = sorted(chosen, key=lambda both: both[0].day)
    sample, labels = [own for own, _ in chosen], np.array([story for _, story in chosen], str)
    left, right = neighbours(sample, lexicon)
    # Two made-up articles have lost different names, so they are neither one story nor two.
    judged = ~(np.char.startswith(labels[left], "not") & np.char.startswith(labels[right], "not"))
    vectors = Vectors(sample, lexicon)
    columns = vectors.features(left, right), labels[left] == labels[right], vectors.nearness(left, right)
    yield tuple(column[judged] for column in columns)


def story_examples(news: Annotated, incidents: Annotated, lexicon: Lexicon) -> Examples:
    """Yield the pairs of collections of many shapes.

    ECB+'s stories all have about ten articles, so samples of it stand in for collections of smaller ones, and
    every other sample gets made-up incidents that are much like its own. A topic alone stands in for a
    collection that is all on one subject.
    """
    articles, *invented = (
        [(article(own, lexicon), key.story) for key, own in zip(*each, strict=True)]
        for each in (news, incidents, incidents.undated())
    )
    random = np.random.default_rng(0)
    for turn, share in enumerate([1, *STORY_SAMPLES]):
        chosen = [both for both in articles if random.random() < share]
        if turn % 2:
            chosen += [
                (other_incident(own, random), f"not {story}")
                for own, story in chosen
                if random.random() < 0.6
            ]
        yield from story_pairs(chosen, lexicon)
    for topic in sorted({each.extra["topic"] for each in news.gold}):
        yield from story_pairs(
            [both for both in articles if both[1] in (f"{topic}ecb", f"{topic}ecbplus")], lexicon
        )
    for chosen in invented:
        yield from story_pairs(chosen, lexicon)


def other_incident(original: Article, random: np.random.Generator) -> Article:
    """Change an article's places, and most of its names and numbers. ECB+ has no reports that are so alike."""
    entries = original.entries.copy()
    likely = random.random(len(entries)) < random.uniform(0.5, 1)
    changed = (entries["flags"] & PLACE > 0) | ((entries["flags"] & (NAME | NUMBER) > 0) & likely)
    entries["term"][changed] ^= 1
    return replace(original, entries=np.sort(entries, order="term"))


def event_examples(collection: Annotated, weights: Weights) -> Examples:
    """Yield the pairs of chains that linking would score, each with the share of its mentions' pairs that corefer."""
    articles = [article(document, weights.lexicon) for document in collection.documents]
    events = {}
    for own, key, document in zip(articles, *collection, strict=True):
        event = {mention.spans: mention.event for mention in key.mentions}
        events[own.key] = [[event[mention.spans] for mention in chain] for chain in document.chains]
    for story in find_stories(in_order(articles), weights, Earlier()):
        chains = [chain for own in story.articles for chain in events[own.key]]
        if len(story.articles) > 1 and chains:
            names = sorted({event for chain in chains for event in chain})
            shares = np.array([[chain.count(name) / len(chain) for name in names] for chain in chains])
            described = Chains(story.articles, weights.lexicon)
            for pairs in chain_pairs(story, described)[1]:
                yield (
                    described.features(pairs),
                    (shares @ shares.T)[pairs.left, pairs.right],
                    0 * pairs.scores,
                )


def halves(document: corevent.Document) -> list[corevent.Document]:
    """Deal an article's sentences to two reports. What is blanked out of each keeps its length."""
    spans = list(sentence_spans(document.text))
    reports = []
    for own in (spans[::2], spans[1::2]):
        text = [" "] * len(document.text)
        for start, end in own:
            text[start:end] = document.text[start:end]
        mentions = [
            replace(
                each,
                event=str(each.chain),
                text="",
                arguments=tuple(replace(one, text="") for one in each.arguments),
            )
            for each in document.mentions
            if any(start <= each.start < end for start, end in own)
        ]
        reports.append(corevent.Document("".join(text), mentions))
    return reports


def whole_article_examples(documents: list[corevent.Document], lexicon: Lexicon) -> Examples:
    """Yield the pairs of chains in two halves of each article.

    ECB+ marks a few sentences of an article, mostly on its news. Only whole articles show how often a word for
    the news is used again, further down, of some other event.
    """
    for reports in map(halves, documents):
        events = np.array([chain[0].event for report in reports for chain in report.chains])
        chains = Chains([article(report, lexicon) for report in reports], lexicon)
        members = dict(enumerate(np.split(np.arange(len(events)), chains.bounds[1:2])))
        for pairs in chains.candidates({(0, 1): 0.9}, members):
            yield chains.features(pairs), events[pairs.left] == events[pairs.right], 0 * pairs.scores


def bare(document: corevent.Document, keep_types: bool) -> corevent.Document:
    """Take away the layers that a user's documents may lack."""
    lacking = {"arguments": None, "salience": None} | ({} if keep_types else {"type": None, "realis": None})
    return document.with_mentions(replace(mention, **lacking) for mention in document.mentions)


def fit(examples: Examples, hidden: int, strength: float) -> PairScore:
    """Minimise the cross-entropy, plus `strength` times the squares of the weights."""
    features, labels, offsets = map(np.concatenate, zip(*examples, strict=True))
    mean = features.mean(0)
    x, y = np.float32(np.column_stack([features - mean, np.ones(len(features))])), np.float32(labels)
    width = x.shape[1]

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        linear, inner, output = np.split(np.float32(flat), [width, width * (hidden + 1)])
        return linear, inner.reshape(width, hidden), output

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        linear, inner, output = unpack(flat)
        states = np.tanh(x @ inner)
        logits = x @ linear + states @ output + offsets
        error = probability(logits) - y
        gradient = [
            error @ x,
            (x.T @ (error[:, None] * (1 - states * states)) * output).ravel(),
            error @ states,
        ]
        loss = (np.logaddexp(0, logits) - y * logits).sum(dtype=float)
        return loss + strength * flat @ flat, np.concatenate(gradient) + 2 * strength * flat

    networks = []
    for seed in range(NETWORKS):
        start = np.random.default_rng(seed).normal(0, 0.1, width * (hidden + 1) + hidden)
        networks.append(
            unpack(minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x)
        )
    # The mean of several networks' log-odds is one wider network.
    linears, inners, outputs = zip(*networks, strict=True)
    linear, inner = np.mean(linears, 0), np.hstack(inners)
    linear[-1] -= mean @ linear[:-1]
    inner[-1] -= mean @ inner[:-1]
    return PairScore(linear, inner, np.concatenate(outputs) / NETWORKS, 0.5)


def all_event_examples(news: Annotated, incidents: Annotated, weights: Weights) -> Examples:
    """Yield the pairs of the documents as annotated, and a share of them again with fewer layers."""
    yield from event_examples(news, weights)
    yield from event_examples(incidents, weights)
    yield from whole_article_examples(labelled("train"), weights.lexicon)
    plain = [bare(each, keep_types=int(each.extra["topic"]) % 3 == 0) for each in news.documents]
    for poorer in (Annotated(news.gold, plain), incidents.undated()):
        yield from (tuple(column[::3] for column in columns) for columns in event_examples(poorer, weights))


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


def learn(words: Lexicon, news: Annotated, incidents: Annotated, dev: Annotated) -> Weights:
    """Fit both pair scores, and tune them on ECB+'s dev set."""
    stories = fit(story_examples(news, incidents, words), STORY_HIDDEN, 1.0)
    texts = [document.with_mentions(()) for document in dev.gold]

    def story_score(weights: Weights) -> float:
        return scores(dev.gold, texts, weights)["stories"]

    def event_score(weights: Weights) -> float:
        found = scores(*dev, weights)
        return (found["conll"] + found["conll without singletons"]) / 2

    weights = tuned(Weights(words, stories, stories), "stories", STORY_THRESHOLDS, story_score)
    events = fit(all_event_examples(news, incidents, weights), EVENT_HIDDEN, 5.0)
    return tuned(replace(weights, events=events), "events", EVENT_THRESHOLDS, event_score)


def in_both_inventories(extractor: corevent.Extractor, gold: list[corevent.Document]) -> Annotated:
    """Give half the stories `news` types, as `corevent report` does, and the others the model's default ones."""
    stories = sorted({each.story for each in gold})
    halves = [[each for each in gold if stories.index(each.story) % 2 == half] for half in (0, 1)]
    types = "news" if "news" in extractor.manifest.types else None
    return Annotated(
        halves[0] + halves[1], annotate(extractor, halves[0]) + annotate(extractor, halves[1], types=types)
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-m", "--model", help="default: the embedded model")
    parser.add_argument("-o", "--output", type=Path, default=stored.FILE)
    chosen = parser.parse_args()
    extractor = corevent.load(chosen.model)
    news, incidents = (
        in_both_inventories(extractor, gold_collection(name, "train")) for name in ("ecbplus", "incidents")
    )
    dev = gold_collection("ecbplus", "dev")
    learn(lexicon(extractor), news, incidents, Annotated(dev, annotate(extractor, dev))).save(chosen.output)


if __name__ == "__main__":
    main()
