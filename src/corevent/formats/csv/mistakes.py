"""The mistakes that `score` lists, as a table with a mistake a row."""

from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from corevent.formats.csv.writing import write_table

_SIDES = ("gold", "predicted")
_FIELDS = ("text", "type", "realis", "start", "end")
COLUMNS = (
    "kind",
    "document",
    "context",
    *(side if name == "text" else f"{side}_{name}" for side in _SIDES for name in _FIELDS),
    "linked",
    "linked_start",
    "linked_context",
)


def write_mistakes(mistakes: Iterable[Mapping[str, Any]], stream: TextIO, name: str) -> None:
    """Write CSV, or TSV if the file's name says so."""
    write_table(map(_row, mistakes), COLUMNS, stream, name)


def _row(mistake: Mapping[str, Any]) -> dict[str, Any]:
    """A link is told from its later mention, and the earlier one is `linked`."""
    *earlier, mention = mistake["gold"] or mistake["predicted"]
    row = {"kind": mistake["kind"], "document": mistake["document"], "context": _context(mention)}
    for side in _SIDES:
        for own in mistake[side][-1:]:
            row |= {side if name == "text" else f"{side}_{name}": own.get(name) for name in _FIELDS}
    for own in earlier:
        row |= {"linked": own["text"], "linked_start": own["start"], "linked_context": _context(own)}
    return row


def _context(mention: Mapping[str, Any]) -> str:
    return " ".join(f"{mention['before']}[{mention['text']}]{mention['after']}".split())
