"""What a format's reader is given."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from corevent.document import Document
from corevent.formats.registry.options import ReadOptions
from corevent.io.source import TextFile


@dataclass(eq=False)
class Source(TextFile):
    """One input file, with what the reading of a whole corpus adds to it.

    `shared` lasts as long as the whole reading, for what one file's reader learns and the next can use,
    such as the list of a folder.
    """

    options: ReadOptions
    annotations: bool = True
    shared: dict[Any, Any] = field(default_factory=dict)

    def document(
        self, text: str, date: str | None = None, fields: dict[str, Any] | None = None, id: str = ""
    ) -> Document:
        """Make the document of an article, with what the file says of it."""
        return Document(
            text, id=id or self.stem, extra={name: value for name, value in (fields or {}).items() if value}
        )

    def open(self, path: Path) -> "Source":
        """Open another file that this one refers to, such as its source text."""
        return replace(self, path=path, stem="")
