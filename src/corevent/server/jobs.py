"""What a worker does for a request, from the bytes that came to the text that goes back."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl

from corevent.display.html import write_page
from corevent.document import Document
from corevent.errors import CoreventError, warn
from corevent.extractor import Extractor
from corevent.formats.jsonl import from_record, to_line
from corevent.io.fields import find_field
from corevent.io.notes import shorten, some
from corevent.values.dates import document_date


def extract(extractor: Extractor, body: bytes, options: dict[str, Any]) -> str:
    """Answer a document with the line that `corevent extract` writes, and a list with a list."""
    given = parse_json(body)
    is_list = isinstance(given, list)
    annotations = bool(options.get("keep_mentions") or options.get("keep_labels"))
    documents = []
    for place, record in enumerate(given if is_list else [given]):
        with located(f"document {place}: " if is_list else ""):
            documents.append(_document(record, str(place), annotations))
    lines = [to_line(document).rstrip("\n") for document in extractor.pipe(documents, **options)]
    return "[" + ",\n".join(lines) + "]\n" if is_list else lines[0] + "\n"


def view(extractor: Extractor, body: bytes) -> str:
    """Answer the form at `/` with a page of events."""
    try:
        form = dict(parse_qsl(body.decode(), max_num_fields=10))
    except ValueError:
        raise CoreventError("the body must be the form of the page at /.") from None
    # A browser sends each line break of a form as CRLF.
    if not (text := form.get("text", "").replace("\r\n", "\n")).strip():
        raise CoreventError("there is no text. Paste some, and try again.")
    document = Document(text, id="your text", date=document_date(form["date"]) if "date" in form else None)
    page = io.StringIO()
    write_page([extractor(document, types=form.get("types"))], page)
    return page.getvalue()


def parse_json(body: bytes) -> Any:
    """As in a file, NaN is read as null."""
    try:
        return json.loads(body, parse_constant=lambda _: None)
    except UnicodeError:
        raise CoreventError("the body is not UTF-8.") from None
    except ValueError as error:
        raise CoreventError(
            f'the body is not valid JSON ({error}). Send one object such as {{"text": "..."}}, or a list of them.'
        ) from None


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say which item of a request an error is about."""
    try:
        yield
    except CoreventError as error:
        raise CoreventError(f"{place}{error}") from None


def _document(record: Any, id: str, annotations: bool) -> Document:
    if not isinstance(record, dict):
        shown = shorten(json.dumps(record))
        raise CoreventError(f'a document must be a JSON object, such as {{"text": "..."}}, not {shown}')
    if find_field(record, "text") is None:
        raise CoreventError(f'there is no "text" key. The keys are: {some(list(record)) or "none"}.')
    document = from_record(record, id, annotations=annotations)
    for name in ("types", "threshold"):
        if name in record:
            warn(f'a document\'s "{name}" is only passed through. For the option, use /extract?{name}=...')
    if document.date is None and record.get("date"):
        try:
            document_date(record["date"])
        except CoreventError as error:
            warn(f"a date was not used: {error}")
    return document
