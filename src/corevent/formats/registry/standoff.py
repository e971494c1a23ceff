"""Checking stand-off annotations against the text that they point into."""

from collections.abc import Iterable, Sequence
from typing import Any

from corevent.document import Argument, Mention, Span
from corevent.errors import CoreventError, InputError
from corevent.formats.registry.source import Source
from corevent.io.notes import shorten
from corevent.io.source import TextFile
from corevent.text.offsets import REACH, Extent, covered, fits, nearby, recountings
from corevent.values.dates import document_date


def locate(extents: Sequence[Extent], text: str, source: TextFile, origin: Source) -> list[tuple[Span, ...]]:
    """Return the true spans of the extents that `source` lays on the text of `origin`.

    Tools count characters in several ways. Another way is accepted only if it fits every extent.
    """
    wrong = [extent for extent in extents if not fits(extent, text)]
    if not wrong:
        return [extent.spans for extent in extents]
    for how, recounted in recountings(extents, text, origin.had_bom):
        if all(fits(extent, text) for extent in recounted):
            source.notes.add(f"files whose offsets count {how} were corrected", source.name)
            return [extent.spans for extent in recounted]
    corrected = {extent: nearby(extent, text) for extent in wrong}
    for extent, spans in corrected.items():
        if spans is None or not origin.options.mend_offsets:
            raise _mismatch(extent, text, source, origin, is_near=spans is not None)
    source.notes.add("offsets that had slipped were corrected", source.name, len(wrong))
    return [corrected.get(extent) or extent.spans for extent in extents]


def locate_arguments(
    extents: Iterable[Extent], text: str, source: Source, *, had_bom: bool = False
) -> dict[Extent, tuple[Span, ...]]:
    """Return the true spans of the arguments that can be found. One that cannot is no reason to refuse a file."""
    stated = best = list(dict.fromkeys(extents))
    if not all(fits(extent, text) for extent in stated):
        countings = [stated, *(recounted for _, recounted in recountings(stated, text, had_bom))]
        best = max(countings, key=lambda counted: sum(fits(extent, text) for extent in counted))
    found = {}
    for extent, counted in zip(stated, best, strict=True):
        if (spans := nearby(counted, text)) is None:
            source.notes.add(
                f"arguments more than {REACH} characters from their words were left out", source.name
            )
        else:
            source.notes.add(
                "arguments' offsets that had slipped were corrected", source.name, spans != counted.spans
            )
            found[extent] = spans
    return found


def argument_at(role: str, spans: Sequence[Span], *, value: str | None = None, **extra: Any) -> Argument:
    """Make an argument of one span or several. What a file leaves empty is not kept."""
    extra["pieces"] = [list(span) for span in spans] if len(spans) > 1 else None
    stated = {name: each for name, each in extra.items() if each}
    return Argument(
        role,
        min(spans)[0],
        max(end for _, end in spans),
        value=value if value and value.strip() else None,
        extra=stated,
    )


def stated_date(written: object, source: Source) -> str | None:
    """Read the date that a corpus gives its document. One that cannot be read is no reason to refuse it."""
    try:
        return document_date(str(written).replace("_", "-")) if written else None
    except CoreventError:
        source.notes.add("dates that do not name one day were left out", source.name)
        return None


def mention_at(spans: Sequence[Span], **labels: Any) -> Mention:
    """Make a mention of one span or several."""
    return Mention(min(spans)[0], max(spans)[1], pieces=tuple(spans) if len(spans) > 1 else (), **labels)


def _mismatch(extent: Extent, text: str, source: TextFile, origin: Source, *, is_near: bool) -> InputError:
    offsets = ";".join(f"{start}-{end}" for start, end in extent.spans)
    if any(start >= end for start, end in extent.spans):
        return source.error(f"{extent.name} runs {offsets}, but must end after it starts.", extent.line)
    if max(end for _, end in extent.spans) > len(text):
        found = f"it runs {offsets} and {origin.path.name} has {len(text):,} characters"
    else:
        found = f'characters {offsets} of {origin.path.name} are "{shorten(covered(extent, text))}"'
    fix = "The words are close by: --mend-offsets moves it there." if is_near else "Correct the offsets."
    return source.error(
        f'{extent.name} says "{shorten(extent.words)}", but {found}. '
        f"The text may have been edited, or saved with other line ends, after it was annotated. {fix}",
        extent.line,
    )
