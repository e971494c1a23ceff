"""Recognising what corevent wrote into a folder, so that the next run does not take it for articles."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.formats import registry
from corevent.formats.registry.graph import LAYERS_KEY
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.recognition import recognise
from corevent.formats.registry.source import Source
from corevent.io.discovery import stem_of
from corevent.io.fields import find_keys
from corevent.io.json_records import read_records

# The headers of the tables of events and of mistakes, and of the report. Spreadsheets save them with other separators.
_SUMMARY = re.compile(
    r"\A\W*(?:id\W+triggers\W+type\W+realis|event\W+story\W+date\W+type\W+realis\W+what|kind\W+document\W+context\W+gold)\W"
)
_UNREADABLE = {
    "csv": _SUMMARY,
    "webpage": re.compile(r'<body class="corevent\b|<meta name="generator" content="corevent"'),
}
_MENTIONS = re.compile(r"\W*id\W+trigger\W+type\W+realis\W")
_JSON = re.compile(r'(?:\[\n\{"data": )?\{"id": "(?:[^"\\]|\\.)*+", "text": ')
_ONE_A_FILE = {"text", "markup", "webpage", "pdf", "docx"}
_ENOUGH = 20


def own_output(formats: dict[Path, str], options: ReadOptions, annotations: bool) -> set[Path]:
    """Find our pages and tables of events, and the predictions for texts that other files hold.

    Predictions with no such texts beside them are a corpus like any other. Where annotations are wanted,
    only scores tell them from gold.
    """
    unreadable, tables, firsts = set(), set(), {}
    has_texts = not annotations and any(name != "brat" for name in formats.values())
    for path, name in formats.items():
        with suppress(CoreventError), closing(Source(path, options)) as source:
            if _is_unreadable(name, source):
                unreadable.add(path)
            elif name == "csv" and _MENTIONS.match(source.head) and (not annotations or _predicted(path)):
                tables.add(path)
            elif name == "jsonl" and _JSON.match(source.head):
                firsts[path] = _predicted(path) if annotations else _first_of_ours(path)
            elif name in ("bio", "conll", "brat") and has_texts:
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
    scores = _scores(documents := _opening(path))
    return documents[0] if scores and None not in scores else None


def _first_of_ours(path: Path) -> Document | None:
    """Return a JSON file's first document if it is marked as ours, or lists mentions and none is a person's."""
    with closing(Source(path, ReadOptions())) as source:
        first = next(read_records(source, lambda record, _: record), None)
    if not isinstance(first, dict):
        return None
    documents = _opening(path)
    is_marked = any(find_keys(first, within + LAYERS_KEY) for within in ("", "data."))
    return (
        documents[0]
        if documents and (is_marked or ("mentions" in first and None not in _scores(documents)))
        else None
    )


def _opening(path: Path) -> list[Document]:
    return list(islice(_documents(Source(path, ReadOptions())), _ENOUGH))


def _scores(documents: list[Document]) -> list[float | None]:
    return [mention.score for document in documents for mention in document.mentions]


def _repeating(firsts: dict[Path, Document], others: dict[Path, str], options: ReadOptions) -> set[Path]:
    """Find the files whose first text is in another file too."""
    unseen = set(map(_letters, firsts.values()))
    ids = {unquote(document.id).rpartition("/")[2] for document in firsts.values()}
    for path, name in others.items():
        if unseen and (name not in _ONE_A_FILE or {stem_of(path), path.name} & ids):
            for letters in map(_letters, _documents(Source(path, options, annotations=False))):
                unseen.discard(letters)
                if not unseen:
                    break
    return {path for path, document in firsts.items() if _letters(document) not in unseen}


def _documents(source: Source) -> Iterator[Document]:
    with suppress(CoreventError), closing(source):
        records = registry.module(recognise(source)).read(source)
        yield from (record for record in records if isinstance(record, Document))


def _letters(document: Document) -> str:
    return "".join(document.text.split())
