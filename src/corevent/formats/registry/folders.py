"""Which files a source stands for: which are documents, and which only come with them."""

import re
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from corevent.errors import InputError, warn
from corevent.formats import registry
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.own_output import own_output
from corevent.formats.registry.recognition import recognise
from corevent.formats.registry.source import Source
from corevent.io.discovery import (
    as_path,
    distinct_stems,
    is_folder,
    is_special,
    matching,
    stem_of,
    thread_of,
    walk,
)
from corevent.io.notes import some

_ABOUT = re.compile(r"(?i:readme([-_.].*)?|(licen[cs]e|copying)(\.\w+)?)|(LICEN[CS]E|COPYING)[-_].*")
_ACCESSORY = re.compile(
    r"(annotation|visual|tools|kb_shortcuts)\.conf|ECBplus_coreference_sentences\.csv|.*\.(ag\.xml|apf\.xml\.score)"
    r"|TypeSystem\.xml|INITIAL_CAS\.(xmi|json)|_SUCCESS|_(common_)?metadata"
)
_LDC_FORMATS = {"ere", "ace"}
_CORPUS_FORMATS = {*_LDC_FORMATS, "cat", "casie"}
_UNANNOTATED_FORMATS = {"text", "markup", "webpage"}
_ARTICLE_FILES = {"pdf", "docx", "spreadsheet", "mail"}
_NOTES = {*_UNANNOTATED_FORMATS, *_ARTICLE_FILES, "csv"}
# LDC ships several passes over each document. The best comes first.
_PASSES = ("/timex2norm/", "/adj/", "/fp1/", "/fp2/", ".rich_ere.", ".event_hoppers.", ".event_nuggets.")
_MORE_SUFFIXES = {
    "cat": (".xml",),
    "casie": (".json",),
    "uima": (".json",),
    **dict.fromkeys(["labelstudio", "doccano", "prodigy"], (".jsonl", ".json")),
    "maven": (".jsonl", ".json"),
    "markup": (".txt", ".html", ".htm", ".xhtml"),
}

Formats = dict[Path, str]


class Entry(NamedTuple):
    """A file to read, its format if that is settled, and the id for a document that has none."""

    path: Path
    format: str | None
    stem: str


def list_entries(source: Any, format: str | None, options: ReadOptions, *, annotations: bool) -> list[Entry]:
    """List the files to read, in order, and warn of those in a folder that are passed over."""
    is_one = isinstance(source, str | bytes) or hasattr(source, "read") or not isinstance(source, Iterable)
    found: list[tuple[Path, str | None]] = []
    for path in [each for name in ([source] if is_one else source) for each in matching(as_path(name))]:
        if is_folder(path):
            chosen = _choose(path, list(walk(path)), format, options, annotations)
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


def _choose(
    folder: Path, files: list[Path], format: str | None, options: ReadOptions, annotations: bool
) -> Formats:
    """Pick the files to read, each with its likely format, and warn of those that are passed over."""
    # A browser saves a page's pictures and frames in a folder beside it.
    parts = {path.with_name(f"{path.stem}_files") for path in files if path.suffix in (".html", ".htm")}
    files = [
        path
        for path in files
        if not _ACCESSORY.fullmatch(path.name) and (not parts or parts.isdisjoint(path.parents))
    ]
    candidates = [path for path in files if path.suffix == ".ann" or not _ABOUT.fullmatch(path.name)]
    candidates = [path for path in candidates if not is_special(path)]
    if format is None:
        formats = {path: name for path in candidates if (name := likely_format(path, options))}
    else:
        formats = dict.fromkeys(_of_format(candidates, format), format)
    sources = _source_texts(files, formats)
    formats = {path: name for path, name in formats.items() if path not in sources}
    chosen = _best_passes(formats if format else _documents(formats, annotations))
    passed = [str(path.relative_to(folder)) for path in files if path not in chosen and path not in sources]
    if ours := own_output(chosen, options, annotations):
        chosen = {path: name for path, name in chosen.items() if path not in ours}
        names = sorted(str(path.relative_to(folder)) for path in ours)
        warn(f"{folder}: passed over corevent's own output: {some(names)}.")
        passed += [] if chosen else names
    if not chosen:
        holds = f"only {some(passed)}. Name the files, or their format with --from" if passed else "no files"
        raise InputError(str(folder), f"there is nothing to read in this folder: it holds {holds}.")
    if passed:
        count = f"{len(passed):,} file{'s' * (len(passed) > 1)}"
        more = " --max-files-named lists more." if len(passed) > options.max_files_named else ""
        listed = some(passed, options.max_files_named)
        warn(f"{folder}: passed over {count}: {listed}. To read such a file, name it.{more}")
    return chosen


def text_beside(annotations: Path) -> Path:
    """Name the text of a brat pair."""
    stem = re.sub(r"(?i)\.ann(\.gz)?$", "", annotations.name)
    names = [annotations.with_name(stem + suffix) for suffix in (".txt", ".txt.gz", ".TXT")]
    return next((path for path in names if path.exists()), names[0])


def likely_format(path: Path, options: ReadOptions) -> str | None:
    """Go by the name where it is enough, so that listing a million texts opens none of them."""
    named = registry.by_name(path.name)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in ("", ".xml", ".json") or named in _CORPUS_FORMATS:
        return named
    try:
        with closing(Source(path, options)) as source:
            return recognise(source) if path.is_file() else None
    except InputError:
        return named


def _of_format(files: list[Path], format: str) -> list[Path]:
    """Take the files that are named as the format's are, or all if none is."""
    suffixes = registry.FORMATS[format].suffixes + _MORE_SUFFIXES.get(format, ())
    fitting = [path for path in files if path.name.lower().removesuffix(".gz").endswith(suffixes)]
    return fitting if fitting or format == "brat" else files


def _source_texts(files: list[Path], formats: Formats) -> set[Path]:
    """Find the files that are read through an annotation file, and are no documents of their own."""
    texts = {text_beside(path) for path, name in formats.items() if name == "brat"}
    ldc = {path for path, name in formats.items() if name in _LDC_FORMATS}
    stems = {
        stem
        for path in ldc
        for stem in (stem_of(path), stem_of(path).removesuffix("-kbp"), thread_of(stem_of(path)))
    }
    return texts | {path for path in files if stems and stem_of(path) in stems and path not in ldc}


def _documents(formats: Formats, annotations: bool) -> Formats:
    names = list(formats.values())
    if 2 * sum(name in _CORPUS_FORMATS for name in names) > len(names):
        # A published corpus: its other files are notes and lists.
        return {path: name for path, name in formats.items() if name not in _NOTES}
    if "tbf" in names and _UNANNOTATED_FORMATS & set(names):
        # A nugget file and its sources are the same documents twice.
        unwanted = _UNANNOTATED_FORMATS if annotations else {"tbf"}
        return {path: name for path, name in formats.items() if name not in unwanted}
    if annotations and {"brat", "tbf", "conll", "bio"} & set(names):
        # Guidelines and the like, which would be taken for texts that have no events.
        formats = {path: name for path, name in formats.items() if name not in _ARTICLE_FILES}
    # Among brat pairs, a text that nobody annotated would be taken for one that has no events.
    annotated = {path.parent for path, name in formats.items() if name == "brat" and annotations}
    return {path: name for path, name in formats.items() if name != "text" or path.parent not in annotated}


def _best_passes(formats: Formats) -> Formats:
    ranks = {
        path: next((rank for rank, mark in enumerate(_PASSES) if mark in f"/{path.as_posix()}"), 0)
        for path, name in formats.items()
        if name in _LDC_FORMATS
    }
    best = {stem_of(path): ranks[path] for path in sorted(ranks, key=ranks.__getitem__, reverse=True)}
    worse = {path for path, rank in ranks.items() if rank != best[stem_of(path)]}
    return {path: name for path, name in formats.items() if path not in worse}
