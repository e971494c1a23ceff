"""Checking the names that users give, and finding the files under them."""

import glob
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from corevent.errors import CoreventError, InputError

STANDARD_STREAM = Path("-")

_NOT_CONTENT = re.compile(r"\..*|__MACOSX|.*\.partial")
_ADDED = re.compile(r"(?:-kbp)?(?:_(\d{1,9})-(\d{1,9}))?(?:-kbp)?$")
_COMPOUND_SUFFIXES = (".rich_ere", ".event_hoppers", ".event_nuggets", ".apf", ".mpdf", ".cmp")


def as_path(given: Any) -> Path:
    """Check that something names a file."""
    name = os.fspath(given) if isinstance(given, PathLike) else given
    if not isinstance(name, str) or not name or "\0" in name:
        raise CoreventError(f"expected the name of a file or folder, not {repr(given)[:80]}")
    return Path(name).expanduser() if name.startswith("~/") else Path(name)


def matching(path: Path) -> list[Path]:
    """Expand a pattern such as `*.txt` on Windows, whose shells leave that to the program."""
    if sys.platform != "win32" or not {"*", "?"} & set(str(path)):
        return [path]
    return sorted(map(Path, glob.glob(str(path).replace("[", "[[]")))) or [path]  # noqa: PTH207


def is_special(path: Path) -> bool:
    """Say whether this is a pipe, a socket or a device, on which a reader could wait for ever."""
    return not path.is_file() and path.exists()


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


def is_folder(path: Path) -> bool:
    """Tell a folder from a file, and refuse a name that is neither."""
    if path == STANDARD_STREAM:
        return False
    try:
        path.stat()
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        problem = "there is no such file or folder" if missing else error.strerror
        raise InputError(str(path)[:300], f"{problem}. Check the name.") from None
    return path.is_dir()


def identity(path: Path, stream: Any) -> tuple[int, int] | None:
    """Tell which file or folder a name stands for, or for "-" the `stream`. None for a pipe or the like."""
    try:
        found = os.fstat(stream.fileno()) if path == STANDARD_STREAM else path.stat()
    except (OSError, AttributeError, ValueError):
        return None
    is_stored = stat.S_ISREG(found.st_mode) or stat.S_ISDIR(found.st_mode)
    # Some file systems number no files.
    return (found.st_dev, found.st_ino or hash(path.resolve())) if is_stored else None


def stem_of(path: Path) -> str:
    """A file's name without the endings that name its format."""
    if path == STANDARD_STREAM:
        return "stdin"
    bare = Path(path.stem) if path.suffix.lower() == ".gz" else path
    inner = Path(bare.stem)
    is_compound = inner.suffix.lower() in _COMPOUND_SUFFIXES and bare.suffix != ".ann"
    return inner.stem if is_compound else bare.stem


def thread_of(id: str) -> str:
    """Take off what LDC adds to the id of a source: `_START-END` for a part of it, and `-kbp`."""
    return _ADDED.sub("", id)


def part_of(id: str) -> tuple[int, int] | None:
    """Read the two offsets in the id of a part of a source."""
    found = _ADDED.search(id)
    return (int(found[1]), int(found[2])) if found and found[1] else None


def distinct_stems(files: list[Path]) -> list[str]:
    """Tell files of one stem apart by their folders, and failing that by their endings."""
    stems = [stem_of(path) for path in files]
    for with_suffix in (False, True):
        counts = Counter(stems)
        alike = [index for index, stem in enumerate(stems) if counts[stem] > 1]
        paths = {index: Path(os.path.abspath(files[index])) for index in alike}  # noqa: PTH100
        root = os.path.commonpath([path.parent for path in paths.values()] or [Path()])
        for index, path in paths.items():
            named = path if with_suffix else path.with_name(stem_of(path))
            stems[index] = named.relative_to(root).as_posix()
    return stems
