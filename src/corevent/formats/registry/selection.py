"""Keeping only the mentions of some types or realis."""

from collections.abc import Iterable, Iterator
from typing import Any

from corevent.document import Document, label_key
from corevent.errors import warn
from corevent.formats.registry.layers import type_label
from corevent.formats.registry.options import WriteOptions
from corevent.io.notes import some


def select(documents: Iterable[Document], **options: Any) -> Iterator[Document]:
    """Yield every document, with only the mentions that `only_type` and `only_realis` admit.

    Labels are compared as TAC does, and "Event" stands for the null type.
    """
    chosen = WriteOptions.of(options)
    return _select_and_warn(documents, chosen) if chosen.only_type or chosen.only_realis else iter(documents)


def selected(document: Document, options: WriteOptions) -> Document:
    """Return one document with only the mentions that the filters admit."""
    types, realis = set(map(label_key, options.only_type)), set(map(label_key, options.only_realis))
    if not (types or realis):
        return document
    return document.with_mentions(
        mention
        for mention in document.mentions
        if (not types or label_key(type_label(mention)) in types)
        and (not realis or label_key(mention.realis or "") in realis)
    )


def _select_and_warn(documents: Iterable[Document], options: WriteOptions) -> Iterator[Document]:
    seen: set[str] = set()
    for document in documents:
        seen.update(filter(None, map(type_label, document.mentions)))
        yield selected(document, options)
    if unmatched := [label for label in options.only_type if label_key(label) not in map(label_key, seen)]:
        found = some(sorted(seen), 20) or "none"
        warn(f"no mention has the type {' or '.join(unmatched)}. The types found were: {found}")
