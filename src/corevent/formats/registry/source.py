"""What a format's reader is given."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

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

    def open(self, path: Path) -> "Source":
        """Open another file that this one refers to, such as its source text."""
        return replace(self, path=path, stem="")
