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


def own_output(formats: dict[Path, str], options: ReadOptions, annotations: bool) -> set[Path]:
    """Find our pages and tables of events, and the predictions for texts that other files hold.

    Predictions with no such texts beside them are a corpus like any other.
    """
    unreadable, tables, firsts = set(), set(), {}
    for path, name in formats.items():
        with suppress(CoreventError), closing(Source(path, options)) as source:
            if _is_unreadable(name, source):
                unreadable.add(path)
            elif name == "csv" and _MENTIONS.match(source.head) and (not annotations or _predicted(path)):
                tables.add(path)
            elif name == "jsonl" and _JSONL.match(source.head):
                firsts[path] = _predicted(path)
            elif name in ("bio", "conll") and not annotations:
                firsts[path] = next(_documents(source), None)
    copies = {path: first for path, first in firsts.items() if first}
    ours = unreadable | tables | copies.keys()
    others = {path: name for path, name in formats.items() if path not in ours}
    # A table of mentions holds only some sentences, so it cannot be compared, and is never the better source.
    return unreadable | (tables if others or copies else set()) | _repeating(copies, others, options)


def _is_unreadable(name: str, source: Source) -> bool:
    """Say whether a file is a page of ours, or a table whose rows are events."""
    if name in ("spreadsheet", "parquet"):
        return bool(_SUMMARY.match(",".join([*registry.module(name).first_row(source), ""])))
    return name in _UNREADABLE and bool(_UNREADABLE[name].search(source.head))


def _predicted(path: Path) -> Document | None:
    """Return a file's first document if a model annotated it. A person's mentions have no scores."""
    documents = list(islice(_documents(Source(path, ReadOptions())), _ENOUGH))
    scores = [mention.score for document in documents for mention in document.mentions]
    return documents[0] if scores and None not in scores else None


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
