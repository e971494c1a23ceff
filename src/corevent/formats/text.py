"""Plain text: a document a file."""

from collections.abc import Iterator

from corevent.document import Document
from corevent.formats.registry.source import Source


def read(source: Source) -> Iterator[Document]:
    yield Document(source.text(), id=source.stem)
