"""Rows as a person leaves them: a sentence with no event, a false event struck out, a missed one typed in."""

import re

from corevent.errors import CoreventError
from corevent.io.notes import shorten

_NO_EVENT = ("none", "no event")


def has_mention(cells: dict[str, str]) -> bool:
    """A row with no mention still gives its sentence, which is then a negative example."""
    trigger, type_, start, end = (cells[name].strip().lower() for name in ("trigger", "type", "start", "end"))
    return type_ not in _NO_EVENT and bool(trigger or type_ or start or end)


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
