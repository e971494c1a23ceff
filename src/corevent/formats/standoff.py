"""Checking stand-off annotations against the text that they point into."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from corevent.document import Mention, Span
from corevent.errors import InputError
from corevent.formats.notes import shorten
from corevent.formats.source import Source

REACH = 3


class Extent(NamedTuple):
    """Where an annotation says that it lies, and what it says is there. `words` may be empty."""

    name: str
    spans: tuple[Span, ...]
    words: str
    line: int | None


def locate(extents: Sequence[Extent], text: str, source: Source, origin: Source) -> list[tuple[Span, ...]]:
    """Return the true spans of the extents that `source` lays on the text of `origin`.

    Tools count characters in several ways. Another way is accepted only if it fits every extent.
    """
    wrong = [extent for extent in extents if not _fits(extent, text)]
    if not wrong:
        return [extent.spans for extent in extents]
    for how, recounted in _recountings(extents, text, origin.had_bom):
        if all(_fits(extent, text) for extent in recounted):
            source.notes.add(f"files whose offsets count {how} were mended", source.name)
            return [extent.spans for extent in recounted]
    mended = {extent: nearby(extent, text) for extent in wrong}
    for extent, spans in mended.items():
        if spans is None or not source.options.mend_offsets:
            raise _mismatch(extent, text, source, origin, is_near=spans is not None)
    source.notes.add("offsets that had slipped were mended", source.name, len(wrong))
    return [mended.get(extent) or extent.spans for extent in extents]


def nearby(extent: Extent, text: str) -> tuple[Span, ...] | None:
    """Find an extent's words where it says, or failing that up to `REACH` characters away."""
    for shift in sorted(range(-REACH, REACH + 1), key=abs):
        spans = tuple((start + shift, end + shift) for start, end in extent.spans)
        if _fits(extent._replace(spans=spans), text):
            return spans
    return None


def mention_at(spans: Sequence[Span], **labels: Any) -> Mention:
    """Make a mention of one span or several."""
    return Mention(min(spans)[0], max(spans)[1], pieces=tuple(spans) if len(spans) > 1 else (), **labels)


def _fits(extent: Extent, text: str) -> bool:
    if not all(0 <= start < end <= len(text) for start, end in extent.spans):
        return False
    found, words = _flat(_slice(extent, text)), _flat(extent.words)
    return not words.strip() or not {words, words.rstrip()}.isdisjoint([found, _flat(html.unescape(found))])


def _slice(extent: Extent, text: str) -> str:
    return " ".join(text[start:end] for start, end in extent.spans)


def _flat(text: str) -> str:
    """Annotation files spell a line break as a space."""
    return re.sub(r"\s+", " ", text)


def _recountings(extents: Sequence[Extent], text: str, had_bom: bool) -> Iterator[tuple[str, list[Extent]]]:
    returns = [found.start() - index for index, found in enumerate(re.finditer("\r\n", text))]
    wide = [found.start() + index for index, found in enumerate(re.finditer("[\U00010000-\U0010ffff]", text))]
    for how, places, step in (
        ("a CRLF as one character", returns, 1),
        ("UTF-16 units", wide, -1),
        ("the byte-order mark", [-1] * had_bom, -1),
    ):
        if places:
            yield how, [_moved(extent, places, step) for extent in extents]


def _moved(extent: Extent, places: list[int], step: int) -> Extent:
    """Move each offset by one step for each of the places before it."""
    spans = [
        (start + step * bisect_left(places, start), end + step * bisect_left(places, end))
        for start, end in extent.spans
    ]
    return extent._replace(spans=tuple(spans))


def _mismatch(extent: Extent, text: str, source: Source, origin: Source, *, is_near: bool) -> InputError:
    offsets = ";".join(f"{start}-{end}" for start, end in extent.spans)
    if any(start >= end for start, end in extent.spans):
        return source.error(f"{extent.name} runs {offsets}, but must end after it starts.", extent.line)
    if max(end for _, end in extent.spans) > len(text):
        found = f"it runs {offsets} and {origin.path.name} has {len(text):,} characters"
    else:
        found = f'characters {offsets} of {origin.path.name} are "{shorten(_slice(extent, text))}"'
    cure = "The words are close by: --mend-offsets moves it there." if is_near else "Correct the offsets."
    return source.error(
        f'{extent.name} says "{shorten(extent.words)}", but {found}. '
        f"The text may have been edited, or saved with other line ends, after it was annotated. {cure}",
        extent.line,
    )
