"""What a format's writer is given."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from corevent.document import Document
from corevent.formats.registry.options import WriteOptions


@dataclass
class Output:
    """Where a format writes: a stream, or for brat an empty folder. `name` is the target's, in lower case."""

    name: str
    options: WriteOptions
    stream: TextIO = field(default_factory=io.StringIO)
    folder: Path = field(default_factory=Path)
    lost: dict[str, None] = field(default_factory=dict)

    def lose(self, what: str) -> None:
        """Record something that the format cannot hold, described like "nested mentions"."""
        self.lost[what] = None


def named(documents: Iterable[Document], output: Output) -> Iterator[tuple[str, Document]]:
    """Give each document a name that fits on a line and is its own: the official scorers lose repeats."""
    uses: Counter[str] = Counter()
    for document in documents:
        name = base = " ".join(document.id.split()) or "text"
        if name != document.id:
            output.lose("ids that are empty or hold odd white space")
        while name in uses:
            output.lose("repeated ids (they were numbered)")
            uses[base] += 1
            name = f"{base}-{uses[base]}"
        uses[name] = 1
        yield name, document
