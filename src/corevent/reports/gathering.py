"""Bringing raw, extracted and linked documents alike to the state that the table is made from."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corevent import batch, formats
from corevent.batch.job import skipped_errors
from corevent.collection.linking import link
from corevent.document import Document
from corevent.errors import InputError, warn
from corevent.extractor import Extractor, load
from corevent.io.notes import UnreadableFiles
from corevent.model import DEFINED


@dataclass
class Gathered:
    """Documents that have their events, those still to be extracted, and how many records were skipped."""

    extracted: list[Document] = field(default_factory=list)
    raw: list[Document] = field(default_factory=list)
    skipped: int = 0


def gather(records: formats.Records, *, on_error: str, all_raw: bool) -> Gathered:
    """Read the records. Those that `on_error` passes over are warned of."""
    gathered, unreadable = Gathered(), UnreadableFiles()
    for record in records:
        if not isinstance(record, InputError):
            is_raw = all_raw or not (record.mentions or records.lists_mentions)
            (gathered.raw if is_raw else gathered.extracted).append(record)
        elif isinstance(record, skipped_errors(on_error, records)):
            if on_error == "skip":
                warn(f"skipped {record}", stacklevel=3)
            gathered.skipped += on_error == "skip" or unreadable.add(str(record))
        else:
            raise record
    unreadable.check(len(gathered.raw) + len(gathered.extracted))
    return gathered


def news_extractor(model: str | None = None, *, types: str | None = None, **options: Any) -> Extractor:
    """Load a model with its `news` types, where it has them and no others were asked for or defined."""
    extractor = load(model, types=types, **options)
    if types is None and "news" in extractor.manifest.types and extractor.types != DEFINED:
        extractor.types = "news"
    return extractor


def extract(documents: list[Document], extractor: Extractor, **options: Any) -> list[Document]:
    """Find the events with as many workers as `corevent extract` uses, which takes its texts from a file."""
    found: list[Document] = []
    with tempfile.TemporaryDirectory(prefix="corevent-") as folder:
        formats.write(documents, texts := Path(folder, "texts.jsonl"))
        # The limits were applied when the user's files were read.
        options |= dict.fromkeys(["max_document_length", "max_line_length"], 1 << 40)
        batch.run(extractor, texts, found.append, allow_repeated_ids=True, **options)
    return found


def linked(documents: list[Document]) -> list[Document]:
    """Link the documents, unless that was done: ids that were given out stay as they are."""
    if all(any(mention.event for mention in each.mentions) for each in documents if each.mentions):
        return documents
    return link(documents)
