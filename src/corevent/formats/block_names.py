"""Names for documents in formats that give each a header line."""

from collections import Counter
from collections.abc import Iterable, Iterator

from corevent.document import Document
from corevent.formats.output import Output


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
