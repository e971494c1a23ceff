"""What a format's reader is given."""

from pathlib import Path
from typing import Any

from corevent.formats.registry.options import ReadOptions
from corevent.io.notes import Notes
from corevent.io.source import TextFile


class Source(TextFile):
    """One input file, with what the reading of a whole corpus adds to it.

    `shared` lasts as long as the whole reading, for what one file's reader learns and the next can use,
    such as the list of a folder.
    """

    options: ReadOptions

    def __init__(
        self,
        path: Path,
        options: ReadOptions,
        *,
        stem: str | None = None,
        annotations: bool = True,
        notes: Notes | None = None,
        shared: dict[Any, Any] | None = None,
    ) -> None:
        super().__init__(path, options, stem, notes or Notes())
        self.annotations = annotations
        self.shared = {} if shared is None else shared

    def open(self, path: Path) -> "Source":
        """Open another file that this one refers to, such as its source text."""
        return Source(path, self.options, annotations=self.annotations, notes=self.notes, shared=self.shared)
