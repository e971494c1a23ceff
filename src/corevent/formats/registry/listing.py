"""Which files a source stands for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from corevent.formats import registry
from corevent.formats.registry.folders import choose, text_beside
from corevent.formats.registry.options import ReadOptions
from corevent.io.discovery import as_path, distinct_stems, is_folder, walk


class Entry(NamedTuple):
    """A file to read, its format if that is settled, and the id for a document that has none."""

    path: Path
    format: str | None
    stem: str


def list_entries(source: Any, format: str | None, options: ReadOptions, *, annotations: bool) -> list[Entry]:
    """List the files to read, in order, and warn of those in a folder that are passed over."""
    several = (
        isinstance(source, Iterable) and not isinstance(source, str | bytes) and not hasattr(source, "read")
    )
    found: list[tuple[Path, str | None]] = []
    for path in map(as_path, source if several else [source]):
        if is_folder(path):
            chosen = choose(path, list(walk(path)), format, options, annotations)
            found += [_settled(file, format) for file in chosen]
        else:
            found.append(_settled(path, format))
    # `corpus/*` names both files of each brat pair.
    pairs = {text_beside(path) for path, name in found if name == "brat"}
    found = [item for item in found if item[0] not in pairs]
    stems = distinct_stems([path for path, _ in found])
    return [Entry(*item, stem) for item, stem in zip(found, stems, strict=True)]


def _settled(path: Path, format: str | None) -> tuple[Path, str | None]:
    """Settle the format where the caller or a brat name gives it. Otherwise the content has a say."""
    named = registry.by_name(path.name)
    if format == "brat" and named == "text":
        return path.with_suffix(".ann"), "brat"
    return path, format or ("brat" if named == "brat" else None)
