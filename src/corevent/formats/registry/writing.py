"""Writing documents to a file, a folder or standard output."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TextIO, cast

from corevent.document import DefaultId, Document
from corevent.errors import CoreventError, warn
from corevent.formats import registry
from corevent.formats.registry.layers import LAYERS, TEXT_MISSING
from corevent.formats.registry.options import WriteOptions
from corevent.formats.registry.output import Output
from corevent.formats.registry.selection import select
from corevent.io.atomic import staged_folder
from corevent.io.discovery import STANDARD_STREAM, as_path, identity
from corevent.io.notes import Notes, shorten, some
from corevent.io.output import is_device, text_stream
from corevent.io.seen import SeenIds

# The other formats number repeated ids themselves, or do not need them.
_REPEATED = {
    "jsonl": "documents repeat an id, so reading them back needs --allow-repeated-ids",
    "csv": "documents repeat an id, so their rows cannot be told apart",
}
_SURROGATE = re.compile("[\ud800-\udfff]")


def write(
    documents: Iterable[Document],
    target: str | PathLike[str] | TextIO,
    *,
    format: str | None = None,
    **options: Any,
) -> None:
    """Write documents, one at a time, to a file, a folder (brat), an open text stream, or "-" (standard output).

    The format follows from the target's name unless `format` gives it. A stream gets JSONL by default, and is
    left open. `options` are the fields of `WriteOptions`. A file appears whole or not at all, and what the
    format cannot hold is warned of once.
    """
    chosen = WriteOptions.of(options)
    if not isinstance(target, str | PathLike) and hasattr(target, "write"):
        _write_stream(documents, target, format or "jsonl", options)
        return
    target = cast("str | PathLike[str]", target)
    name = check_target(target, format=format)
    check_rows(name, chosen.rows)
    writer, path = registry.module(name), as_path(target)
    output = Output(path.name.lower() + (".tsv" if str(format).lower() == "tsv" else ""), chosen)
    watched = _watch(select(_distinct(_checked(documents), name), **options), name, output)
    try:
        if name == "brat":
            with staged_folder(path, merge=True) as folder:
                writer.write(watched, replace(output, folder=folder))
                written = {file.name for file in folder.iterdir()}
            if earlier := sorted(file.name for file in path.glob("*.ann") if file.name not in written):
                warn(f"{path} also holds earlier documents, which were left there: {some(earlier)}")
        else:
            # In a JSON string, the backslash form of a lone surrogate is its proper escape.
            with text_stream(path, errors="backslashreplace" if name == "jsonl" else "replace") as stream:
                writer.write(watched, replace(output, stream=stream))
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise CoreventError(f"{path}: cannot write it: {reason}. It was left as it was.") from error
    _warn_of_losses(name, output)


def _write_stream(
    documents: Iterable[Document], stream: TextIO, format: str, options: dict[str, Any]
) -> None:
    name = registry.usual_name(format, "write")
    check_rows(name, options.get("rows"))
    if name == "brat":
        raise CoreventError("brat is written as a folder of files. Name a folder, not a stream.")
    try:
        stream.write("")
    except (TypeError, ValueError) as error:
        raise CoreventError(
            f'write needs a text stream that is open for writing, as from open(name, "w"): {error}'
        ) from None
    output = Output("-.tsv" if format.lower() == "tsv" else "-", WriteOptions.of(options), stream)
    registry.module(name).write(
        _watch(select(_distinct(_checked(documents), name), **options), name, output), output
    )
    _warn_of_losses(name, output)


def _warn_of_losses(name: str, output: Output) -> None:
    if output.lost:
        warn(
            f"{name} cannot hold {_either(list(output.lost))}. Write JSONL to keep everything.", stacklevel=3
        )


def check_target(
    target: str | PathLike[str], *, format: str | None = None, inputs: Iterable[str | PathLike[str]] = ()
) -> str:
    """Make sure that `write` can write here without replacing one of `inputs`, and name the format."""
    path = as_path(target)
    try:
        name = _format_of(path, os.fspath(target)) if format is None else registry.usual_name(format, "write")
        problem = _folder_problem(path) if name == "brat" else _file_problem(path)
        problem = problem or _overwriting(path, inputs)
    except OSError as error:
        problem = f"cannot write it: {error.strerror}. Choose another place."
    if problem is not None:
        raise CoreventError(f"{'standard output' if path == STANDARD_STREAM else path}: {problem}")
    return name


def check_rows(format: str | None, rows: str | None) -> None:
    """Refuse a choice of rows for an output that has none."""
    if format != "csv" and rows not in (None, WriteOptions.rows):
        raise CoreventError(
            f"--rows {rows} is only for a table. End the output's name in .csv or .tsv, or pass --to csv."
        )


def _format_of(path: Path, typed: str) -> str:
    if path.name.lower().removesuffix(".gz").endswith((".html", ".htm")):
        return "html"
    if (name := registry.by_name(path.name)) in registry.WRITABLE and name != "brat":
        return name
    if is_device(path):
        return "jsonl"
    if (path / "annotation.conf").exists() or typed.endswith(("/", os.sep)):
        return "brat"
    raise CoreventError(
        f"{path}: the name does not say which format to write. End it in .jsonl, .csv, .tsv, .html, .tbf, "
        ".conll, .bio, or / for a brat folder; or name the format with --to."
    )


def _file_problem(path: Path) -> str | None:
    if is_device(path):
        return None
    folder = path.resolve().parent
    if path.is_dir():
        return "this is a folder. Name a file inside it."
    if not folder.is_dir():
        return f"there is no folder {path.parent}. Make it first."
    if not os.access(folder, os.W_OK | os.X_OK) or (path.exists() and not os.access(path, os.W_OK)):
        return "there is no permission to write here. Choose another place."
    return None


def _folder_problem(path: Path) -> str | None:
    nearest = next((place for place in [path, *path.absolute().parents] if place.exists()), path)
    if is_device(path) or not nearest.is_dir():
        return "brat is written as a folder of files. Name a folder with -o."
    if not os.access(nearest, os.W_OK | os.X_OK):
        return "there is no permission to write here. Choose another place."
    return None


def _overwriting(path: Path, inputs: Iterable[str | PathLike[str]]) -> str | None:
    """Compare the files themselves: a link, or the shell's < or >, gives one a second name."""
    if (target := identity(path, sys.stdout)) is None:
        return None
    for given in map(Path, inputs):
        is_piped = given == STANDARD_STREAM
        if identity(given, sys.stdin) == target or (
            not is_piped and path.resolve() == given.resolve().parent
        ):
            name = "the file on standard input" if is_piped else f"the input {given}"
            return f"writing here would replace {name}. Choose another name for the output."
    return None


def _either(things: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(things[:-1]), things[-1]]))


def _checked(documents: Any) -> Iterator[Document]:
    for document in documents if isinstance(documents, Iterable) else [documents]:
        if not isinstance(document, Document):
            raise CoreventError(f"write takes corevent.Document objects, not {type(document).__name__}")
        yield document


def _distinct(documents: Iterable[Document], format: str) -> Iterator[Document]:
    """Number the ids that nobody chose, where they repeat. A user's own are kept, and warned of."""
    repeats, kept = 0, Notes()
    with closing(SeenIds()) as seen:
        for document in documents:
            id = document.id
            while not (is_new := seen.add(id)) and isinstance(document.id, DefaultId):
                repeats += 1
                id = f"{document.id}-{repeats}"
            if not is_new and format in _REPEATED:
                kept.add(_REPEATED[format], f'"{shorten(id)}"')
            yield document if id == document.id else replace(document, id=id)
    kept.flush()


def _watch(documents: Iterable[Document], name: str, output: Output) -> Iterator[Document]:
    """Pass documents on, noting the layers that they have and the format lacks."""
    lacking = [layer for key, layer in LAYERS.items() if key not in registry.module(name).HOLDS]
    textless = 0
    for document in documents:
        textless += name != "tbf" and bool(document.extra.get(TEXT_MISSING))
        for what, is_in in lacking:
            if what not in output.lost and is_in(document):
                output.lose(what)
        if lacking and not document.text.isascii() and _SURROGATE.search(document.text):
            output.lose("halves of surrogate pairs (written as ?)")
        yield document
    if textless:
        warn(
            f"documents that came without their texts were written with only their triggers: {textless:,}. "
            "Name the folder of texts with --source-texts."
        )
