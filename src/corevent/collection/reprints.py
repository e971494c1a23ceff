"""Which documents are reprints of one text."""

from collections.abc import Iterable

from corevent.document import Document


def sources(documents: Iterable[Document]) -> list[int]:
    """Number each document's source from 0, in order of first appearance. Reprints share a number."""
    numbers: dict[str, int] = {}
    return [numbers.setdefault(" ".join(each.text.lower().split()), len(numbers)) for each in documents]
