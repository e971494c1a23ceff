"""Recognising what corevent wrote into a folder, so that the next run does not take it for articles."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.formats import registry
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.recognition import recognise
from corevent.formats.registry.source import Source
from corevent.io.discovery import stem_of

# The headers of the table of events and of the report. Spreadsheets save them with other separators.
_SUMMARY = re.compile(r"\A\W*(?:id\W+triggers\W+type\W+realis|event\W+story\W+date\W+type\W+realis\W+what)\W")
_UNREADABLE = {"csv": _SUMMARY, "webpage": re.compile(r'<body class="corevent\b')}
_MENTIONS = re.compile(r"\W*id\W+trigger\W+type\W+realis\W")
_JSONL = re.compile(r'\{"id": "(?:[^"\\]|\\.)*+", "text": ')
_ONE_A_FILE = {"text", "markup", "webpage", "pdf", "docx"}
_ENOUGH = 20


def is_summary(header: list[str]) -> bool:
    """Say whether a table's rows are events, from which no document can be had."""
    return _SUMMARY.match(",".join([*header, ""])) is not None


def own_output(formats: dict[Path, str], options: ReadOptions, annotations: bool) -> set[Path]:
    """Find our pages and tables of events, and the predictions for texts that other files hold.

    Predictions with no such texts beside them are a corpus like any other.
    """
    unreadable, tables, copies = set(), set(), {}
    for path, name in formats.items():
        with suppress(CoreventError), closing(Source(path, options)) as source:
            if name in ("spreadsheet", "parquet"):
                unreadable |= {path} if is_summary(registry.module(name).first_row(source)) else set()
            elif name in _UNREADABLE and _UNREADABLE[name].search(source.head):
                unreadable.add(path)
            elif name == "csv" and _MENTIONS.match(source.head):
                tables.add(path)
            elif (name == "jsonl" and _JSONL.match(source.head)) or (
                name in ("bio", "conll") and not annotations
            ):
                copies[path] = name
    others = {
        path: name
        for path, name in formats.items()
        if not (path in unreadable or path in tables or path in copies)
    }
    if not others and not (tables and copies):
        return unreadable
    # A table of mentions holds only some sentences, so it cannot be compared, and is never the better source.
    tables = {path for path in tables if not annotations or _first_predicted(path, "csv", options)}
    firsts = {path: first for path in copies if (first := _first_predicted(path, copies[path], options))}
    return unreadable | tables | _repeating(firsts, others, options)


def _first_predicted(path: Path, name: str, options: ReadOptions) -> Document | None:
    """Return a file's first document, unless a person annotated it: then its mentions have no scores."""
    usual = ReadOptions(encoding=options.encoding)
    documents = list(islice(_documents(Source(path, usual, annotations=name in ("jsonl", "csv"))), _ENOUGH))
    is_gold = any(mention.score is None for each in documents for mention in each.mentions)
    return None if is_gold and name in ("jsonl", "csv") else next(iter(documents), None)


def _repeating(firsts: dict[Path, Document], others: dict[Path, str], options: ReadOptions) -> set[Path]:
    """Find the files whose first text is in another file too."""
    waiting = {path: _letters(document) for path, document in firsts.items()}
    ids = {document.id.rpartition("/")[2] for document in firsts.values()}
    for path, name in others.items():
        if waiting and (name not in _ONE_A_FILE or {stem_of(path), path.name} & ids):
            for letters in map(_letters, _documents(Source(path, options, annotations=False))):
                if not (waiting := {each: first for each, first in waiting.items() if first != letters}):
                    break
    return firsts.keys() - waiting.keys()


def _documents(source: Source) -> Iterator[Document]:
    with suppress(CoreventError), closing(source):
        records = registry.module(recognise(source)).read(source)
        yield from (record for record in records if isinstance(record, Document))


def _letters(document: Document) -> str:
    return "".join(document.text.split())
