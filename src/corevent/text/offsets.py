"""Finding an annotation's words in a text whose characters another tool counted."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corevent.document import Span

REACH = 3


class Extent(NamedTuple):
    """Where an annotation says that it lies, and what it says is there. `words` may be empty."""

    name: str
    spans: tuple[Span, ...]
    words: str
    line: int | None


def nearby(extent: Extent, text: str) -> tuple[Span, ...] | None:
    """Find an extent's words where it says, or failing that up to `REACH` characters away."""
    for shift in sorted(range(-REACH, REACH + 1), key=abs):
        spans = tuple((start + shift, end + shift) for start, end in extent.spans)
        if fits(extent._replace(spans=spans), text):
            return spans
    return None


def fits(extent: Extent, text: str) -> bool:
    """Say whether the text has an extent's words at its offsets."""
    if not all(0 <= start < end <= len(text) for start, end in extent.spans):
        return False
    found, words = _flat(covered(extent, text)), _flat(extent.words)
    return not words.strip() or not {words, words.rstrip()}.isdisjoint([found, _flat(html.unescape(found))])


def covered(extent: Extent, text: str) -> str:
    return " ".join(text[start:end] for start, end in extent.spans)


def _flat(text: str) -> str:
    """Annotation files spell a line break as a space."""
    return re.sub(r"\s+", " ", text)


def recountings(extents: Sequence[Extent], text: str, had_bom: bool) -> Iterator[tuple[str, list[Extent]]]:
    """Yield each other way in which a tool may have counted, with the extents as they would then be."""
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
