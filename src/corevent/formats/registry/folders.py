"""Which of a folder's files are documents, and which only come with them."""

import re
from contextlib import closing
from pathlib import Path

from corevent.errors import InputError
from corevent.formats import registry
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.recognition import recognise
from corevent.formats.registry.source import Source
from corevent.io.discovery import stem_of
from corevent.io.notes import some, warn

_ABOUT = re.compile(r"(?i:readme([-_.].*)?|(licen[cs]e|copying)(\.\w+)?)|(LICEN[CS]E|COPYING)[-_].*")
_ACCESSORY = re.compile(
    r"(annotation|visual|tools|kb_shortcuts)\.conf|ECBplus_coreference_sentences\.csv|.*\.(ag\.xml|apf\.xml\.score)"
)
_CORPUS_FORMATS = {"ere", "ace", "cat", "casie"}
_UNANNOTATED_FORMATS = {"text", "markup"}
# LDC ships several passes over each document. The best comes first.
_PASSES = ("/timex2norm/", "/adj/", "/fp1/", "/fp2/", ".rich_ere.", ".event_hoppers.", ".event_nuggets.")
_MORE_SUFFIXES = {"cat": (".xml",), "casie": (".json",), "maven": (".jsonl", ".json"), "markup": (".txt",)}

Formats = dict[Path, str]


def choose(
    folder: Path, files: list[Path], format: str | None, options: ReadOptions, annotations: bool
) -> Formats:
    """Pick the files to read, each with its likely format, and warn of those that are passed over."""
    files = [path for path in files if not _ACCESSORY.fullmatch(path.name)]
    candidates = [path for path in files if path.suffix == ".ann" or not _ABOUT.fullmatch(path.name)]
    if format is None:
        formats = {path: name for path in candidates if (name := likely_format(path, options))}
    else:
        formats = dict.fromkeys(_of_format(candidates, format), format)
    sources = _source_texts(files, formats)
    formats = {path: name for path, name in formats.items() if path not in sources}
    chosen = _best_passes(formats if format else _documents(formats, annotations))
    passed = [str(path.relative_to(folder)) for path in files if path not in chosen and path not in sources]
    if not chosen:
        holds = f"only {some(passed)}. Name the files, or their format with --from" if passed else "no files"
        raise InputError(str(folder), f"there is nothing to read in this folder: it holds {holds}.")
    if passed:
        count = f"{len(passed):,} file{'s' * (len(passed) > 1)}"
        warn(f"{folder}: passed over {count}: {some(passed)}. To read such a file, name it.")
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
    if stems := {stem_of(path) for path, name in formats.items() if name in ("ere", "ace")}:
        texts |= {
            path for path in files if stem_of(path) in stems and formats.get(path) not in ("ere", "ace")
        }
    return texts


def _documents(formats: Formats, annotations: bool) -> Formats:
    names = list(formats.values())
    if 2 * sum(name in _CORPUS_FORMATS for name in names) > len(names):
        # A published corpus: its other files are notes and lists.
        return {path: name for path, name in formats.items() if name not in ("text", "markup", "csv")}
    if "tbf" in names and _UNANNOTATED_FORMATS & set(names):
        # A nugget file and its sources are the same documents twice.
        unwanted = _UNANNOTATED_FORMATS if annotations else {"tbf"}
        return {path: name for path, name in formats.items() if name not in unwanted}
    # Among brat pairs, a text that nobody annotated would be taken for one that has no events.
    annotated = {path.parent for path, name in formats.items() if name == "brat" and annotations}
    return {path: name for path, name in formats.items() if name != "text" or path.parent not in annotated}


def _best_passes(formats: Formats) -> Formats:
    ranks = {
        path: next((rank for rank, mark in enumerate(_PASSES) if mark in f"/{path.as_posix()}"), 0)
        for path, name in formats.items()
        if name in ("ere", "ace")
    }
    best = {stem_of(path): ranks[path] for path in sorted(ranks, key=ranks.__getitem__, reverse=True)}
    return {
        path: name
        for path, name in formats.items()
        if path not in ranks or ranks[path] == best[stem_of(path)]
    }
