"""TAC's newswire and forum sources, and other XML. Tags become spaces, so offsets index the raw file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from corevent.document import Document
from corevent.formats import registry
from corevent.formats.registry.source import Source
from corevent.io.discovery import part_of, stem_of, thread_of, walk

# The bound on a tag's parts keeps the search linear in a file full of unclosed tags.
_TAG = r"""<[A-Za-z/!?](?:[^<>=]++|=\s*+"[^"]*+"|=\s*+'[^'<]*+'|=){0,200}+>"""
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[|\]\]>|<(script|style)\b[^<>]*+(?<!/)>.*?(?:</\1\s*>|\Z)|&nbsp;|"
    + _TAG
    + r"|<[A-Za-z/!?][^<>]*+>",
    re.DOTALL | re.IGNORECASE,
)
_QUOTE_EDGE = re.compile(r"<(/?)(?:block)?quote\b[^<>]*+(?<!/)>|(</post>)", re.IGNORECASE)
_DOC_ID = re.compile(r"""<doc\s[^<>]*?\bid=["']([^"'<>]+)["']""", re.IGNORECASE)
_FORUM = re.compile(r"<post\s[^<>]*?\bauthor=|<POST>")
_NEWSWIRE = re.compile(r"<DOC[\s>]")
_SOURCE_FOLDERS = ("source", "sources")


def read(source: Source) -> Iterator[Document]:
    raw = source.text()
    ids = _DOC_ID.findall(raw)
    id = document_id(ids[0] if len(ids) == 1 else None, source)
    yield Document(mask(raw, skip_quotes=source.options.skip_quotes), id=id, extra=describe(raw))


def mask(raw: str, *, skip_quotes: bool = False) -> str:
    """Replace tags, comments, scripts and perhaps quoted posts by as many spaces."""
    text = _MARKUP.sub(lambda found: " " * len(found[0]), raw)
    parts, done = [], 0
    for start, end in _quotes(raw) if skip_quotes else ():
        parts += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*parts, text[done:]])


def describe(raw: str) -> dict[str, Any]:
    """Say which of TAC's two genres a source is, if either."""
    if _FORUM.search(raw):
        return {"source_type": "forum"}
    return {"source_type": "newswire"} if _NEWSWIRE.search(raw) else {}


def document_id(declared: str | None, source: Source) -> str:
    """Prefer the id that a file declares, unless its name adds to it: LDC names the parts of a thread so."""
    stem = stem_of(source.path)
    if not declared:
        return source.stem
    return stem if part_of(stem) and thread_of(stem) == thread_of(declared) else declared


def find_source(source: Source, id: str) -> Path | None:
    """Find the source text of a document: in `source_texts`, or where LDC's packages keep it."""
    for place in _places(source.path.absolute().parent, source.options.source_texts):
        if place not in source.shared:
            source.shared[place] = _index(*place)
        for name in (id, id.removesuffix("-kbp"), thread_of(id)):
            if (
                path := source.shared[place].get(name)
            ) is not None and path.absolute() != source.path.absolute():
                return path
    return None


@lru_cache(maxsize=16)
def _places(folder: Path, named: str | None) -> list[tuple[Path, bool]]:
    """List the folders to search, and whether to search each one's subfolders."""
    if named is not None:
        return [(Path(named), True)]
    near = [parent / name for parent in [folder, *folder.parents[:3]] for name in _SOURCE_FOLDERS]
    return [(folder, False), *((place, True) for place in near)]


def _index(folder: Path, deep: bool) -> dict[str, Path]:
    index: dict[str, Path] = {}
    if not folder.is_dir():
        return index
    for path in walk(folder) if deep else sorted(folder.iterdir()):
        named = registry.by_name(path.name)
        if named in ("markup", "webpage", "text", None) and path.is_file():
            index.setdefault(stem_of(path) if named else path.name, path)
    return index


def _quotes(raw: str) -> Iterator[tuple[int, int]]:
    """Find the outermost quotes. One left open, as in a fragment, ends with its post."""
    depth = start = 0
    for edge in _QUOTE_EDGE.finditer(raw):
        if edge[1] == "":
            start = start if depth else edge.start()
            depth += 1
        elif depth and not (depth := 0 if edge[2] else depth - 1):
            yield start, edge.end()
    if depth:
        yield start, len(raw)
