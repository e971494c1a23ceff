"""PDF: a document a file, with its paragraphs rejoined."""

import re
from collections.abc import Iterator
from contextlib import closing
from threading import Lock
from typing import Any

from corevent.document import Document
from corevent.formats.pdf.layout import Line, rejoin
from corevent.formats.registry.source import Source

# PDFium marks a hyphen at the end of a line with one of these, in place of the line end.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHENS}](?:[^\r\n{_HYPHENS}]*[^\s{_HYPHENS}])?[{_HYPHENS}]?")
_SPELT = str.maketrans(
    dict.fromkeys(_HYPHENS, "-")
    | {"\0": "\ufffd", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
)
# PDFium crashes if two threads use it, even on different files.
_PDFIUM = Lock()


def read(source: Source) -> Iterator[Document]:
    pages, length = [], 0
    with source.binary("a PDF") as file, _PDFIUM, closing(_open(file, source)) as pdf:
        for number in range(len(pdf)):
            with closing(pdf[number]) as page:
                pages.append(list(_lines(page)))
            if (
                length := length + sum(len(line.text) for line in pages[-1])
            ) > source.options.max_document_length:
                raise source.too_long("the document", "max_document_length")
    if not any(pages):
        raise source.error("the PDF holds no text, so it is probably a scan. Run OCR on it first.")
    source.notes.add("pages of PDFs hold no text, and may be scans", source.name, pages.count([]))
    yield source.document(rejoin(pages))


def _open(file: Any, source: Source) -> Any:
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise source.error("the PDF has a password. Save a copy without one.") from None
        raise


def _lines(page: Any) -> Iterator[Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    _, floor, _, ceiling = page.get_bbox()
    with closing(page.get_textpage()) as text:
        # One by one, since the places in `get_text_range` are not those of the boxes.
        codes = [FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars())]
        for found in _LINE.finditer("".join(chr(code if code < 0x110000 else 0) for code in codes)):
            # A ligature, a bullet or a footnote's mark has another height than its line.
            places = (found.start() + (len(found[0]) - 1) * part // 4 for part in range(5))
            boxes = [text.get_charbox(place, loose=True) for place in places]
            left, right = boxes[0][0], boxes[-1][2]
            _, bottom, _, top = sorted(boxes, key=lambda box: box[3] - box[1])[3]
            words = found[0].translate(_SPELT).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            in_margin = min(bottom - floor, ceiling - top) < (ceiling - floor) / 10
            yield Line(" ".join(words.split()), left, right, bottom, max(top - bottom, 1), in_margin)
