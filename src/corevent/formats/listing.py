"""Which files a source stands for."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from corevent.errors import CoreventError, InputError
from corevent.formats import registry
from corevent.formats.notes import some, warn
from corevent.formats.options import ReadOptions
from corevent.formats.recognition import recognise
from corevent.formats.source import STANDARD_STREAM, Source, stem_of

_ABOUT = re.compile(r"(?i:readme([-_.].*)?|(licen[cs]e|copying)(\.\w+)?)|(LICEN[CS]E|COPYING)[-_].*")
_NOT_CONTENT = re.compile(r"\..*|__MACOSX|.*\.partial")
_BRAT_SETTINGS = {"annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf"}
# A published corpus comes with source texts, lists and tables that are not documents of their own.
_CORPUS_FORMATS = {"ere", "ace", "cat", "casie", "tbf"}
_LOOSE_FORMATS = {"text", "markup", "csv"}
_CORPUS_PARTS = re.compile(r"ECBplus_coreference_sentences\.csv|.*\.tab")
_VERSIONS = ("/timex2norm/", "/adj/", "/fp1/", "/fp2/", ".rich_ere.", ".event_hoppers.", ".event_nuggets.")
_OTHER_SUFFIXES = {"cat": (".xml",), "casie": (".json",), "maven": (".jsonl", ".json")}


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
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser fails on a name such as "~draft.txt")


def list_entries(source: Any, format: str | None, options: ReadOptions, *, annotations: bool) -> list[Entry]:
    """List the files to read, in order, and warn of those in a folder that are passed over."""
    several = (
        isinstance(source, Iterable) and not isinstance(source, str | bytes) and not hasattr(source, "read")
    )
    found: list[tuple[Path, str | None]] = []
    for path in map(as_path, source if several else [source]):
        if _is_folder(path):
            found += _in_folder(path, format, options, annotations)
        else:
            found.append(_named_file(path, format))
    # `corpus/*` names both files of each brat pair.
    pairs = {text_beside(path) for path, name in found if name == "brat"}
    return _with_stems([item for item in found if item[0] not in pairs])


def text_beside(annotations: Path) -> Path:
    """Name the text of a brat pair."""
    stem = re.sub(r"(?i)\.ann(\.gz)?$", "", annotations.name)
    names = [annotations.with_name(stem + suffix) for suffix in (".txt", ".txt.gz", ".TXT")]
    return next((path for path in names if path.exists()), names[0])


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


def _named_file(path: Path, format: str | None) -> tuple[Path, str | None]:
    named = registry.by_name(path.name)
    if format == "brat" and named == "text":
        return path.with_suffix(".ann"), "brat"
    return path, format or ("brat" if named == "brat" else None)


def _in_folder(
    folder: Path, format: str | None, options: ReadOptions, annotations: bool
) -> list[tuple[Path, str | None]]:
    files = [path for path in walk(folder) if path.name not in _BRAT_SETTINGS]
    candidates = [path for path in files if path.suffix == ".ann" or not _ABOUT.fullmatch(path.name)]
    if format is None:
        chosen = _documents({path: _format_in_folder(path, options) for path in candidates}, annotations)
    else:
        chosen = dict.fromkeys(_of_format(candidates, format), format)
    chosen = _best_versions(chosen, folder)
    stems = {stem_of(path) for path, name in chosen.items() if name in _CORPUS_FORMATS or name == "brat"}
    passed = [
        str(path.relative_to(folder))
        for path in files
        if path not in chosen
        and stem_of(path) not in stems
        and not (stems and _CORPUS_PARTS.fullmatch(path.name))
    ]
    if not chosen:
        holds = f"only {some(passed)}. Name their format with --from" if passed else "no files"
        raise InputError(str(folder), f"there is nothing to read in this folder: it holds {holds}.")
    if passed:
        count = (
            "1 file that is not a document"
            if len(passed) == 1
            else f"{len(passed):,} files that are not documents"
        )
        warn(f"{folder}: passed over {count}: {some(passed)}. To read such a file, name it.")
    return [(path, format or (name if name == "brat" else None)) for path, name in chosen.items()]


def _format_in_folder(path: Path, options: ReadOptions) -> str | None:
    """Go by the name where it can, so that listing a million texts opens none of them."""
    named = registry.by_name(path.name)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in ("", ".xml", ".json") or named in _CORPUS_FORMATS:
        return named
    try:
        with closing(Source(path, options)) as source:
            return recognise(source) if path.is_file() else None
    except InputError:
        return named


def _documents(formats: dict[Path, str | None], annotations: bool) -> dict[Path, str]:
    present = set(formats.values())
    if present & _CORPUS_FORMATS:
        unwanted = _LOOSE_FORMATS
    else:
        # A text that nobody annotated would be read as one that has no events.
        unwanted = {"text"} if "brat" in present and annotations else set()
    paired = {path.with_name(stem_of(path)) for path, name in formats.items() if name == "brat"}
    return {
        path: name
        for path, name in formats.items()
        if name is not None
        and name not in unwanted
        and not (paired and name == "text" and path.with_name(stem_of(path)) in paired)
    }


def _best_versions(formats: dict[Path, str], folder: Path) -> dict[Path, str]:
    """LDC ships several passes over each document. Keep the last."""
    ranks = {
        path: next((rank for rank, mark in enumerate(_VERSIONS) if mark in f"/{path.as_posix()}"), 0)
        for path, name in formats.items()
        if name in ("ere", "ace")
    }
    best = {stem_of(path): ranks[path] for path in sorted(ranks, key=ranks.__getitem__, reverse=True)}
    earlier = {path for path, rank in ranks.items() if rank > best[stem_of(path)]}
    if earlier:
        names = some([str(path.relative_to(folder)) for path in sorted(earlier)], 3)
        warn(f"{folder}: passed over earlier annotations of the same documents: {names}")
    return {path: name for path, name in formats.items() if path not in earlier}


def _of_format(files: list[Path], format: str) -> list[Path]:
    suffixes = registry.FORMATS[format].suffixes or _OTHER_SUFFIXES[format]
    fitting = [path for path in files if path.name.lower().removesuffix(".gz").endswith(suffixes)]
    if format == "markup":
        fitting = [path for path in files if registry.by_name(path.name) in ("markup", "text")]
    return fitting if fitting or format == "brat" else files


def _with_stems(found: list[tuple[Path, str | None]]) -> list[Entry]:
    """Tell files of one stem apart by their folders, and failing that by their endings."""
    stems = [stem_of(path) for path, _ in found]
    for with_suffix in (False, True):
        counts = Counter(stems)
        alike = [index for index, stem in enumerate(stems) if counts[stem] > 1]
        paths = {index: Path(os.path.abspath(found[index][0])) for index in alike}  # noqa: PTH100
        root = os.path.commonpath([path.parent for path in paths.values()] or ["."])
        for index, path in paths.items():
            stems[index] = (
                (path if with_suffix else path.with_name(stem_of(path))).relative_to(root).as_posix()
            )
    return [Entry(path, format, stem) for (path, format), stem in zip(found, stems, strict=True)]
