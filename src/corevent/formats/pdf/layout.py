"""From the lines of printed pages back to paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

# A page's number, or what a browser prints around a page: its address, and the hour before its title.
_FURNITURE = re.compile(
    r"(?i)(?:[a-z]+:\S+ |.*\bpage |\W*)\d{1,4}(?: ?(?:/|of) ?\d+)?[ \]–—-]*"
    r"|[\d/.-]{6,10}, \d\d?:\d\d\b.*"
)
_ITEM = re.compile(r"[•◦▪●■‣*\uf0b7] ?|\d{1,2}[.)] ")
_ENDED = re.compile(r"""[.!?:…]["'”’)\]]*$""")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_KEEP_HYPHEN = {"all", "anti", "cross", "half", "high", "long", "low", "non", "self", "short", "well", "year"}
_NEIGHBOURS = 5


class Line(NamedTuple):
    """A printed line and its place, in points from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    in_margin: bool


def rejoin(pages: list[list[Line]]) -> str:
    """Join lines into paragraphs, across columns and pages too, with a blank line between paragraphs."""
    lines = list(_body(pages))
    words = {word for line in lines for word in _WORD.findall(line.text.rstrip("-").lower())}
    whole = {word for line in lines for word in _WORD.findall(" ".join(line.text.lower().split()[1:-1]))}
    spacing = _usual_spacing(lines)
    parts = [line.text for line in lines[:1]]
    for index, (above, line) in enumerate(pairwise(lines)):
        if _begins_paragraph(above, line, lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS], spacing):
            parts.append("\n\n")
        elif not re.search(r"\w[-\xad]$", above.text[-2:]):
            parts.append(" ")
        elif above.text[-1] == "\xad" or _is_one_word(above.text, line.text, words, whole):
            parts[-1] = parts[-1][:-1]
        parts.append(line.text)
    return "".join(parts).replace("\xad", "")


def _body(pages: list[list[Line]]) -> Iterator[Line]:
    """Leave out page numbers, and lines that stand at one height in the margins of most pages."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    edges = [{*page[:2], *page[-2:]} for page in pages]
    counts = Counter(each for edge in edges for each in set(map(key, edge)))
    for page, edge in zip(pages, edges, strict=True):
        for line in page:
            is_running = counts[key(line)] > max(1, len(pages) / 3) and not _ENDED.search(line.text)
            if not (line in edge and line.in_margin and (is_running or _FURNITURE.fullmatch(line.text))):
                yield line


def _usual_spacing(lines: list[Line]) -> float:
    """Measure the step from line to line inside a sentence, in line heights."""
    steps = Counter(
        round((above.bottom - line.bottom) / line.height, 1)
        for above, line in pairwise(lines)
        if above.bottom > line.bottom and line.text[0].islower()
    )
    return steps.most_common(1)[0][0] if steps else 1.3


def _begins_paragraph(above: Line, line: Line, near: list[Line], spacing: float) -> bool:
    step, has_ended = (above.bottom - line.bottom) / line.height, bool(_ENDED.search(above.text[-9:]))
    if line.text[0].islower() and not has_ended:
        return False
    if step > 1.2 * spacing or not 0.85 < above.height / line.height < 1.15:
        return True
    if _ITEM.match(line.text) and (has_ended or not line.text[0].isdigit()):
        return True
    if has_ended and step > 0 and line.left - above.left > 0.7 * line.height:
        return True
    # A line that left room for the next word was ended on purpose. Without a full stop, it takes more room.
    edge = max(other.right for other in near if other.left < above.right or other is above)
    word = (line.right - line.left) * (len(line.text.partition(" ")[0]) + 1) / len(line.text)
    return edge - above.right > 1.2 * word + (line.height if has_ended else (edge - above.left) / 4)


def _is_one_word(above: str, below: str, words: set[str], whole: set[str]) -> bool:
    """Tell "at-tacked" from "rebel-held" by the document's other words."""
    first, second = _WORD.findall(above.rpartition(" ")[2].lower()), _WORD.match(below)
    if not (first and second and below[0].islower() and above[-2].isalpha()):
        return False
    head, tail = first[-1], second[0].lower()
    if head + tail in words:
        return True
    is_compound = f"{head}-{tail}" in words or "-" in head + tail or head in _KEEP_HYPHEN
    return not (is_compound or any(len(half) > 3 and half in whole for half in (head, tail)))
