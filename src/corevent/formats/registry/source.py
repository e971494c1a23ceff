"""What a format's reader is given."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.formats.registry.options import ReadOptions
from corevent.io.source import TextFile
from corevent.values.dates import document_date


@dataclass(eq=False)
class Source(TextFile):
    """One input file, with what the reading of a whole corpus adds to it.

    `shared` lasts as long as the whole reading, for what one file's reader learns and the next can use,
    such as the list of a folder.
    """

    options: ReadOptions
    annotations: bool = True
    shared: dict[Any, Any] = field(default_factory=dict)
    lists_mentions: bool = False
    """Whether the last record that was read has a list of mentions, be it an empty one."""

    def document(
        self, text: str, date: str | None = None, fields: dict[str, Any] | None = None, id: str = ""
    ) -> Document:
        """Make the document of an article, with what the file says of it."""
        day = None
        try:
            day = document_date(date) if date else None
        except CoreventError:
            self.notes.add("dates that could not be understood were not used", self.name)
        extra = {name: value for name, value in (fields or {}).items() if value}
        return Document(text, id=id or self.stem, date=day, extra=extra)

    def open(self, path: Path) -> "Source":
        """Open another file that this one refers to, such as its source text."""
        return replace(self, path=path, stem="")
