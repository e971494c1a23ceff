"""Linking a collection: the functions that users call."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike

from corevent.collection import weights as stored
from corevent.collection.articles import Article, article
from corevent.collection.index import opened
from corevent.collection.resolution import Earlier, Links, resolve
from corevent.collection.weights import Weights
from corevent.document import Document, require_text
from corevent.errors import CoreventError

File = str | PathLike[str]


def link(documents: Iterable[Document], *, index: File | None = None) -> list[Document]:
    """Return extracted documents, in their order, with `Document.story` and `Mention.event` set.

    The result does not depend on that order. With `index`, a file that is made if it does not exist, the
    documents also join the stories and events of earlier calls.
    """
    if isinstance(documents, str | PathLike) or not isinstance(documents, Iterable):
        raise CoreventError("link takes a list of documents. corevent.read makes one from files.")
    documents = list(documents)
    return list(map(with_links, documents, find_links(documents, index=index)))


def current_ids(ids: Iterable[str], index: File) -> dict[str, str]:
    """Map ids that an index gave out to those that their stories and events have now, after any merges."""
    with opened(index, write=False) as kept:
        return {id: kept.current(id) for id in ([ids] if isinstance(ids, str) else ids)}


def find_links(
    documents: Iterable[Document], *, index: File | None = None, weights: Weights | None = None
) -> list[Links]:
    """Return each document's ids. The documents are read once, and not held."""
    weights = weights or stored.load()
    if index is None:
        articles = list(_articles(documents, weights))
        found = {each.key: links for each, links in resolve(articles, weights, Earlier())}
        return [found[each.key] for each in articles]
    with opened(index, write=True) as kept:
        articles = list(_articles(documents, weights))
        kept.add(articles, weights)
        return [kept.links(each.key) for each in articles]


def with_links(document: Document, links: Links) -> Document:
    """Write the ids into a document."""
    chains = zip(document.chains, links.events.split(), strict=True)
    events = {id(mention): event for chain, event in chains for mention in chain.mentions}
    mentions = tuple(replace(mention, event=events[id(mention)]) for mention in document.mentions)
    return replace(document, mentions=mentions, story=links.story)


def _articles(documents: Iterable[Document], weights: Weights) -> Iterator[Article]:
    for document in documents:
        if not isinstance(document, Document):
            raise CoreventError(
                f"link takes corevent.Document objects, not {type(document).__name__}. "
                "Extract the texts first: corevent.load().pipe(texts)."
            )
        yield article(require_text(document), weights.lexicon)
