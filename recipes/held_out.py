"""Keeping dev and test text out of training: several corpora share sentences with another's dev or test set."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from corevent import Document
from corevent.text.sentences import sentence_spans
from recipes import news
from recipes.data import SHARED

# Ten words in a row seldom recur by chance.
_RUN = 10


def is_clean(text: str) -> bool:
    """Say whether a text shares no run of words with any dev or test text."""
    return _held().isdisjoint(_runs(text))


def clean_parts(documents: Iterable[Document]) -> Iterator[Document]:
    """Yield each clean document, and the clean sentences of the others. For arguments only: chains would be cut."""
    for document in documents:
        if is_clean(document.text):
            yield document
        elif document.annotated is None:
            sentences = (
                span for span in sentence_spans(document.text) if is_clean(document.text[slice(*span)])
            )
            yield from (part for span in sentences if (part := _part(document, *span)).mentions)


@cache
def _held() -> frozenset[int]:
    paths = [path for name in ("dev", "test") for path in (SHARED / "corpora").glob(f"*/{name}.jsonl")]
    texts = [json.loads(line)["text"] for path in paths for line in path.read_bytes().splitlines()]
    return frozenset(
        run for text in [*texts, *(each.text for each in news.labelled("dev"))] for run in _runs(text)
    )


def _runs(text: str) -> Iterator[int]:
    words = re.findall("[a-z]+", text.lower())
    return map(hash, zip(*(words[start:] for start in range(_RUN)), strict=False))


def _part(document: Document, start: int, end: int) -> Document:
    def moved(spans):
        inside = (each for each in spans if start <= each.start and each.end <= end)
        return [replace(each, start=each.start - start, end=each.end - start) for each in inside]

    bare = moved(replace(each, arguments=tuple(moved(each.arguments))) for each in document.mentions)
    return Document(document.text[start:end], bare, id=f"{document.id}:{start}", extra=document.extra)
