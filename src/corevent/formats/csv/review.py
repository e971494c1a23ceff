"""Rows as a person leaves them: a sentence with no event, a false event struck out, a missed one typed in."""

import re
from collections.abc import Iterable

from corevent.document import Span
from corevent.errors import CoreventError
from corevent.io.notes import shorten

NO_EVENT = ("none", "no event")
_WIDEST_GAP = 4  # a blank line, on Windows


def is_sentence_row(cells: dict[str, str]) -> bool:
    return not any(cells[name].strip() for name in ("trigger", "type", "start", "end"))


def has_mention(cells: dict[str, str], has_triggers: bool) -> bool:
    """A row with no mention still gives its sentence, which is then a negative example."""
    type_ = cells["type"].strip().lower()
    is_cleared = has_triggers and not cells["trigger"] and not type_
    return not (type_ in NO_EVENT or is_cleared or is_sentence_row(cells))


def reviewed(sentences: Iterable[Span]) -> list[Span]:
    """Join the sentences of a table into regions. A wide gap is a sentence that was left out."""
    regions: list[Span] = []
    for start, end in sorted(sentences):
        if regions and start - regions[-1][1] <= _WIDEST_GAP:
            regions[-1] = regions[-1][0], max(end, regions[-1][1])
        elif start < end:
            regions.append((start * (start > _WIDEST_GAP), end))
    return regions


def with_offsets(cells: dict[str, str], sentence_start: int) -> dict[str, str]:
    """Find a trigger that was typed in with no offsets."""
    if cells["start"].strip() or cells["end"].strip():
        return cells
    if not (words := cells["trigger"].split()):
        raise CoreventError("the row has a type and no trigger. Type the trigger's words, or empty the type.")
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)"
    found = list(re.finditer(pattern, cells["sentence"])) or list(
        re.finditer(f"(?i){pattern}", cells["sentence"])
    )
    spans = [(sentence_start + each.start(), sentence_start + each.end()) for each in found]
    trigger = f'the trigger "{shorten(" ".join(words))}"'
    if not spans:
        raise CoreventError(f"{trigger} is not in the row's sentence. Type it as it is there.")
    if len(spans) > 1:
        choices = ", or ".join(f"{start} and {end}" for start, end in spans[:5])
        raise CoreventError(
            f"{trigger} is in the sentence {len(spans)} times. Fill in start and end: {choices}."
        )
    return cells | {"trigger": found[0][0], "start": str(spans[0][0]), "end": str(spans[0][1])}
