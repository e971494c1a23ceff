"""The embedded model's training data: each corpus, saying what it teaches."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import corevent
from corevent import Document, Mention
from recipes import ere_mapping, written
from recipes.data import SHARED, split

_BROAD = ("ecbplus", "meantime", "sw100")


def training_sets() -> dict[str, list[Document]]:
    """Gather the training sets. The small corpora of the broad notion are read several times an epoch."""
    return {
        "ECB+": _teaching(split("ecbplus", "train"), repeat=2),
        "ECB+, unchecked sentences": _teaching(_unchecked_ecb(), notion="unchecked", typical=False),
        "MEANTIME": _teaching(split("meantime", "train"), repeat=2),
        "SW100": _teaching(split("sw100", "train"), repeat=2),
        "MAVEN": _maven(split("maven_sentences", "train")),
        "LitBank": _teaching(split("litbank", "train"), _actual, notion="litbank"),
        "UDS-IH2": _teaching(split("uds_ih2", "train"), _realis_from_factuality, notion=None),
        "model-labelled stories": _teaching(written.stories(), typical=False, repeat=2),
        "model-labelled ERE passages": _ere_passages(repeat=3),
    }


def together(sets: dict[str, list[Document]]) -> list[Document]:
    """Put training sets end to end."""
    return [document for documents in sets.values() for document in documents]


def student_set() -> list[Document]:
    """Gather the text that the teacher labels. ECB+ is now taught whole, so once an epoch is enough."""
    sets = training_sets()
    del sets["ECB+, unchecked sentences"]
    sets["ECB+"] = split("ecbplus", "train")
    sets["model-labelled stories"] = _teaching(written.stories(), typical=False)
    sets["model-labelled ERE passages"] = _ere_passages(repeat=2)
    return together(sets)


def teacher_set() -> list[Document]:
    """Gather what a large encoder can learn in an hour: the broad notion of an event, realis and links."""
    broad = [document for corpus in _BROAD for document in split(corpus, "train")]
    return [
        *_teaching(broad, repeat=4),
        *_teaching(_unchecked_ecb(), notion="unchecked", typical=False),
        *_teaching(split("uds_ih2", "train")[::4], _realis_from_factuality, notion=None),
        *_teaching(written.stories(), typical=False),
    ]


def broad_dev_set() -> list[Document]:
    """Gather the dev sets of the corpora that mark every event."""
    return [document for corpus in _BROAD for document in split(corpus, "dev")]


def dev_set() -> list[Document]:
    """Gather what checkpoints and thresholds are chosen on."""
    return broad_dev_set() + _maven(split("maven_sentences", "dev"))


def _teaching(
    documents: Iterable[Document],
    relabel: Callable[[Mention], Mention] = lambda mention: mention,
    **teaches: Any,
) -> list[Document]:
    return [
        replace(document.with_mentions(map(relabel, document.mentions)), extra={"teaches": teaches})
        for document in documents
    ]


def _ere_passages(repeat: int) -> list[Document]:
    return _teaching(written.ere_passages(), notion="ere", inventory="ere", exhaustive=True, repeat=repeat)


def _unchecked_ecb() -> Iterator[Document]:
    """Yield ECB+'s training documents again, annotated in each sentence that has a mention, checked or not.

    The older ECB documents are left out: their unchecked chains join plainly different events.
    """
    training = {document.id for document in split("ecbplus", "train")}
    for document in corevent.read(SHARED / "corpora/ecbplus/original/ECB+", unchecked_mentions=True):
        if document.id in training and document.id.endswith("ecbplus"):
            sentences = [match.span() for match in re.finditer(r".+?(?:[a-z]{2}[.!?] |$)", document.text)]
            starts = [mention.start for mention in document.mentions]
            marked = [(start, end) for start, end in sentences if any(start <= each < end for each in starts)]
            bare = [replace(mention, arguments=None) for mention in document.mentions]
            yield Document(document.text, bare, id=document.id, annotated=marked)


def _maven(documents: Iterable[Document]) -> list[Document]:
    def with_subtypes(mention: Mention) -> Mention:
        return replace(mention, extra={"one_of": {"ere": ere_mapping.subtypes(mention.type)}})

    return _teaching(documents, with_subtypes, notion="maven", inventory="maven", exhaustive=True)


def _actual(mention: Mention) -> Mention:
    """LitBank marks only events that happen."""
    return replace(mention, realis="Actual")


def _realis_from_factuality(mention: Mention) -> Mention:
    """High factuality covers generic statements too; between 0 and 2, the raters were unsure."""
    if mention.extra["factuality"] >= 2:
        return replace(mention, extra={"one_of": {"realis": ["Actual", "Generic"]}})
    return replace(mention, realis="Other") if mention.extra["factuality"] <= 0 else mention
