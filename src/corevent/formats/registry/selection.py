"""Keeping only the mentions of some types or realis."""

from collections.abc import Iterable, Iterator
from typing import Any

from corevent.document import Document, Mention, label_key
from corevent.formats.registry.layers import NULL_TYPE
from corevent.formats.registry.options import WriteOptions
from corevent.io.notes import some, warn


def select(documents: Iterable[Document], **options: Any) -> Iterator[Document]:
    """Yield every document, with only the mentions that `only_type` and `only_realis` admit.

    Labels are compared as TAC does, and "Event" stands for the null type.
    """
    chosen = WriteOptions.of(options)
    return _selected(documents, chosen) if chosen.only_type or chosen.only_realis else iter(documents)


def _selected(documents: Iterable[Document], options: WriteOptions) -> Iterator[Document]:
    types, realis = set(map(label_key, options.only_type)), set(map(label_key, options.only_realis))
    seen: set[str] = set()
    for document in documents:
        seen.update(map(_type, document.mentions))
        yield document.with_mentions(
            mention
            for mention in document.mentions
            if (not types or label_key(_type(mention)) in types)
            and (not realis or label_key(mention.realis or "") in realis)
        )
    seen.discard("")
    if unmatched := [label for label in options.only_type if label_key(label) not in map(label_key, seen)]:
        found = some(sorted(seen), 20) or "none"
        warn(f"no mention has the type {' or '.join(unmatched)}. The types found were: {found}")


def _type(mention: Mention) -> str:
    return mention.type or (NULL_TYPE if mention.typed else "")
