"""What brat has no line for, kept in an annotation's note: values, salience, and spans that cross lines."""

import json
import re
from collections.abc import Iterable
from typing import Any

from corevent.document import Span
from corevent.errors import CoreventError

# An annotation's words stand on one line of a file whose columns are parted by tabs.
_FRAGMENT = re.compile("[^\t-\r\x1c-\x1e\x85\u2028\u2029]+")


def fragments(spans: Iterable[Span], text: str) -> tuple[Span, ...]:
    """Cut spans at their line breaks and tabs, as brat demands."""
    return tuple(found.span() for start, end in spans for found in _FRAGMENT.finditer(text, start, end))


def spell_note(target: str, fields: dict[str, Any]) -> str | None:
    """Spell the fields that have a value, as the line of a note without its id."""
    stated = {name: value for name, value in fields.items() if value is not None}
    return f"AnnotatorNotes {target}\t{json.dumps({'corevent': stated}, default=str)}" if stated else None


def noted_spans(note: dict[str, Any], spans: tuple[Span, ...], text: str) -> tuple[Span, ...]:
    """Undo `fragments`, unless the annotation was moved since."""
    try:
        whole = tuple((start, end) for start, end in note.get("spans", ()))
        return whole if fragments(whole, text) == spans else spans
    except (TypeError, ValueError):
        raise CoreventError('the "spans" of its note must be pairs of offsets. Remove the note.') from None
