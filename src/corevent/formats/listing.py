"""Which files a source stands for."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from corevent.errors import CoreventError, InputError
from corevent.formats import registry
from corevent.formats.folders import choose, text_beside
from corevent.formats.options import ReadOptions
from corevent.formats.source import STANDARD_STREAM, stem_of

_NOT_CONTENT = re.compile(r"\..*|__MACOSX|.*\.partial")


class Entry(NamedTuple):
    """A file to read, its format if that is settled, and the id for a document that has none."""

    path: Path
    format: str | None
    stem: str


def as_path(given: Any) -> Path:
    """Check that something names a file."""
    name = os.fspath(given) if isinstance(given, PathLike) else given
    if not isinstance(name, str) or not name or "\0" in name:
        raise CoreventError(f"expected the name of a file or folder, not {repr(given)[:80]}")
    return Path(name).expanduser() if name.startswith("~/") else Path(name)


def list_entries(source: Any, format: str | None, options: ReadOptions, *, annotations: bool) -> list[Entry]:
    """List the files to read, in order, and warn of those in a folder that are passed over."""
    several = (
        isinstance(source, Iterable) and not isinstance(source, str | bytes) and not hasattr(source, "read")
    )
    found: list[tuple[Path, str | None]] = []
    for path in map(as_path, source if several else [source]):
        if _is_folder(path):
            chosen = choose(path, list(walk(path)), format, options, annotations)
            found += [_settled(file, format) for file in chosen]
        else:
            found.append(_settled(path, format))
    # `corpus/*` names both files of each brat pair.
    pairs = {text_beside(path) for path, name in found if name == "brat"}
    return _with_stems([item for item in found if item[0] not in pairs])


def walk(folder: Path) -> Iterator[Path]:
    """Yield the files under a folder in the order of their names, but no hidden ones."""
    visited = set()
    for root, folders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        if (real := os.path.realpath(root)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _NOT_CONTENT.fullmatch(name))
        yield from (Path(root, name) for name in sorted(names) if not name.startswith((".", "~$")))


def _refuse(error: OSError) -> None:
    raise InputError(error.filename, f"cannot list it: {error.strerror}. Check its name and permissions.")


def _is_folder(path: Path) -> bool:
    if path == STANDARD_STREAM:
        return False
    try:
        path.stat()
    except OSError as error:
        problem = (
            "there is no such file or folder" if isinstance(error, FileNotFoundError) else error.strerror
        )
        raise InputError(str(path)[:300], f"{problem}. Check the name.") from None
    return path.is_dir()


def _settled(path: Path, format: str | None) -> tuple[Path, str | None]:
    """Settle the format where the caller or a brat name gives it. Otherwise the content has a say."""
    named = registry.by_name(path.name)
    if format == "brat" and named == "text":
        return path.with_suffix(".ann"), "brat"
    return path, format or ("brat" if named == "brat" else None)


def _with_stems(found: list[tuple[Path, str | None]]) -> list[Entry]:
    """Tell files of one stem apart by their folders, and failing that by their endings."""
    stems = [stem_of(path) for path, _ in found]
    for with_suffix in (False, True):
        counts = Counter(stems)
        alike = [index for index, stem in enumerate(stems) if counts[stem] > 1]
        paths = {index: Path(os.path.abspath(found[index][0])) for index in alike}  # noqa: PTH100
        root = os.path.commonpath([path.parent for path in paths.values()] or [Path()])
        for index, path in paths.items():
            stems[index] = (
                (path if with_suffix else path.with_name(stem_of(path))).relative_to(root).as_posix()
            )
    return [Entry(path, format, stem) for (path, format), stem in zip(found, stems, strict=True)]
