"""From articles to ids: reprints, then stories, then the events of each story."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from corevent.collection.agglomeration import Pairs, average_link
from corevent.collection.articles import Article
from corevent.collection.events import Chains
from corevent.collection.neighbours import neighbours, strongest
from corevent.collection.reprints import in_order, originals
from corevent.collection.stories import Vectors, same_story
from corevent.collection.weights import Integers, Weights
from corevent.partition import close_links

# A source's chains are compared with those of so many other sources of its story.
_COMPARED = 10


class Links(NamedTuple):
    """An article's story, and the event of each of its chains. The ids are in one string, which is far smaller."""

    story: str
    events: str


@dataclass
class Earlier:
    """What an index knows of the articles that it holds, and which of its ids this run has merged."""

    links: Mapping[str, Links] = field(default_factory=dict)
    age: Callable[[str], int] = len
    merged: dict[str, str] = field(default_factory=dict)

    def name(self, clusters: Sequence[int], given: Sequence[str | None], fresh: Sequence[str]) -> list[str]:
        """Give each cluster the oldest id that a member was given, or else the fresh id of its first member."""
        ids: dict[int, set[str]] = defaultdict(set)
        for cluster, id in zip(clusters, given, strict=True):
            if id:
                ids[cluster].add(id)
        names = {}
        for cluster, own in ids.items():
            names[cluster], *younger = sorted(own, key=lambda id: (self.age(id), id)) if len(own) > 1 else own
            self.merged |= dict.fromkeys(younger, names[cluster])
        return [names.setdefault(cluster, id) for cluster, id in zip(clusters, fresh, strict=True)]


@dataclass(frozen=True)
class Story:
    """Articles in order, each one's source as a position among them, and the pairs of sources that were scored."""

    id: str
    articles: list[Article]
    sources: list[int]
    pairs: Pairs


def resolve(
    articles: Iterable[Article], weights: Weights, earlier: Earlier
) -> Iterator[tuple[Article, Links]]:
    """Yield the links of each distinct article that `earlier` lacks."""
    for story in find_stories(in_order(articles), weights, earlier):
        if any(article.key not in earlier.links for article in story.articles):
            for article, events in zip(story.articles, find_events(story, weights, earlier), strict=True):
                if article.key not in earlier.links:
                    yield article, Links(story.id, " ".join(events))


def find_stories(articles: list[Article], weights: Weights, earlier: Earlier) -> Iterator[Story]:
    """Group articles into stories. One of each set of reprints stands for it."""
    lexicon = weights.lexicon
    left, right = neighbours(articles, lexicon)
    sources = originals(articles, left, right, lexicon)
    distinct = np.unique(np.array(sources, np.int64))
    if len(distinct) < len(articles):
        left, right = (distinct[side] for side in neighbours([articles[each] for each in distinct], lexicon))
    pairs = Pairs(left, right, same_story(Vectors(articles, lexicon), left, right, weights.stories))

    given = [earlier.links[each.key].story if each.key in earlier.links else None for each in articles]
    clusters = _cluster(sources, given, pairs, weights.stories.threshold)
    ids = earlier.name(clusters, given, [f"s-{article.key}" for article in articles])
    labels = np.array(clusters, np.int64)
    pairs = pairs.where(labels[left] == labels[right])
    inside = _grouped(labels[pairs.left].tolist())
    for cluster, members in _grouped(clusters).items():
        own = pairs.where(inside.get(cluster, members[:0]))
        yield Story(
            ids[members[0]],
            [articles[place] for place in members],
            members.searchsorted([sources[place] for place in members]).tolist(),
            Pairs(members.searchsorted(own.left), members.searchsorted(own.right), own.scores),
        )


def find_events(story: Story, weights: Weights, earlier: Earlier) -> list[list[str]]:
    """Name the event of each chain of each article."""
    counts = [len(article.unpack()[1]) for article in story.articles]
    fresh = [
        f"e-{each.key}-{n}" for each, count in zip(story.articles, counts, strict=True) for n in range(count)
    ]
    if len(story.articles) == 1 or not fresh:
        ids = fresh
    else:
        given: list[str | None] = []
        for article, count in zip(story.articles, counts, strict=True):
            given += (
                earlier.links[article.key].events.split() if article.key in earlier.links else [None] * count
            )
        chains = Chains(story.articles, weights.lexicon)
        copies, candidates = chain_pairs(story, chains)
        scored = [chains.same_event(pairs, weights.events) for pairs in candidates]
        pairs = Pairs(*map(np.concatenate, zip(story.pairs.where(np.arange(0)), *scored, strict=True)))
        ids = earlier.name(_cluster(copies, given, pairs, weights.events.threshold), given, fresh)
    return [ids[stop - count : stop] for count, stop in zip(counts, np.cumsum(counts), strict=True)]


def chain_pairs(story: Story, chains: Chains) -> tuple[list[int], Iterator[Pairs]]:
    """Give each chain the one that it is a reprinted copy of, or itself, and list the pairs of those to score."""
    sources = [story.sources[article] for article in chains.article.tolist()]
    copies = (
        _copies(chains, sources)
        if len(set(story.sources)) < len(story.sources)
        else list(range(len(sources)))
    )
    distinct = np.unique(copies)
    members = {
        source: distinct[own] for source, own in _grouped([sources[each] for each in distinct]).items()
    }
    left, right, scores = story.pairs
    best = strongest(np.concatenate([left, right]), np.tile(scores, 2), _COMPARED)
    chosen = story.pairs.where(np.unique(best % max(len(left), 1)))
    compared = {(a, b): score for a, b, score in zip(*chosen, strict=True) if a in members and b in members}
    # A document's own chains vote too, against putting two of them in one event. Reprints alone change nothing.
    compared |= {(source, source): 1.0 for pair in compared for source in pair}
    return copies, chains.candidates(compared, members)


def _copies(chains: Chains, sources: list[int]) -> list[int]:
    """Give each chain the first one that is worded alike in a reprint of its text, or itself."""
    seen: dict[Hashable, int] = {}
    repeats: dict[Hashable, int] = defaultdict(int)
    copies = []
    for chain, (source, article) in enumerate(zip(sources, chains.article.tolist(), strict=True)):
        keys = []
        for wording in chains.wordings(chain):
            repeats[article, wording] += 1
            keys.append((source, wording, repeats[article, wording]))
        copies.append(min(seen.get(key, chain) for key in keys))
        seen |= dict.fromkeys(keys, copies[-1])
    return copies


def _cluster(
    originals: Sequence[int], given: Sequence[str | None], pairs: Pairs, threshold: float
) -> list[int]:
    """Cluster items, of which copies follow their `originals` and have no vote. Items of one id start together."""
    first: dict[str, int] = {}
    together = [(first.setdefault(id, item), item) for item, id in enumerate(given) if id]
    start = list(originals)
    if together:
        start = close_links(len(given), [*together, *((own, item) for item, own in enumerate(originals))])
    voters, rows = np.unique(np.array(originals, np.int64), return_inverse=True)
    labels = np.unique([start[voter] for voter in voters], return_inverse=True)[1].tolist()
    renumbered = Pairs(rows[pairs.left], rows[pairs.right], pairs.scores)
    clusters = average_link(labels, renumbered, threshold, [given[voter] is not None for voter in voters])
    return [clusters[row] for row in rows.tolist()]


def _grouped(labels: Sequence[int]) -> dict[int, Integers]:
    """List the positions of each label."""
    groups = defaultdict(list)
    for place, label in enumerate(labels):
        groups[label].append(place)
    return {label: np.array(places) for label, places in groups.items()}
