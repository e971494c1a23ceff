"""Model folders: a manifest, the files that it lists with their digests, and a card."""

# os.path answers where pathlib raises: on a name that is too long, a loop of links or an unknown ~user.
# ruff: noqa: PTH111, PTH112, PTH113

import difflib
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, fields
from os import PathLike
from os.path import expanduser, isdir, isfile, realpath
from pathlib import Path, PureWindowsPath
from typing import Any, get_args, get_origin

from corevent import card
from corevent.errors import CoreventError
from corevent.hub import Repository
from corevent.io.atomic import staged_folder
from corevent.model import FORMAT_VERSION, Manifest, Model

EMBEDDED = Path(__file__).parent / "models" / "default"
MANIFEST = "manifest.json"

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_ID_FORM = "a Hugging Face repository is named as owner/name"
_FIX = "Copy, download or train the model again."
# What file managers leave in any folder that they show.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def open_model(source: str | PathLike[str] | None = None, *, revision: str | None = None) -> Model:
    """Read the embedded model (None), a model's folder, or a repository of the Hugging Face Hub."""
    folder = EMBEDDED if source is None else _path(source)
    if isdir(folder):
        if revision is not None:
            raise CoreventError(f"{folder} is a folder, and only a Hugging Face repository has revisions.")
        return _read(str(folder), folder.joinpath)
    if isfile(folder):
        raise CoreventError(f"{folder} is a file, but a model is a folder. Give the one with {MANIFEST}.")
    # "runs/modle" is a slip where runs/ exists, and must not fetch a stranger's repository of that name.
    may_be_repository = isinstance(source, str) and _REPOSITORY.fullmatch(source)
    if may_be_repository and (revision is not None or not isdir(folder.parent)):
        return _read(str(source), Repository(str(source), revision).fetch)
    fix = "for the Hugging Face repository of that name, give a revision" if may_be_repository else _ID_FORM
    raise CoreventError(f"there is no model folder {folder}.{_suggestion(folder)} Check the path; {fix}.")


def check_target(target: str | PathLike[str]) -> None:
    """Refuse a place where `save` would fail or destroy something, so that training need not start."""
    folder = Path(realpath(_path(target)))
    try:
        nearest = next(place for place in (folder, *folder.parents) if place.exists())
        if not nearest.is_dir():
            raise CoreventError(f"cannot save a model as {target}: {nearest} is a file. Name a new folder.")
        if nearest == folder:
            _check_replaceable(folder, str(target))
        with tempfile.TemporaryDirectory(dir=folder.parent if nearest == folder else nearest):
            pass
    except OSError as error:
        raise _unwritable(target, error) from error


def save(model: Model, target: str | PathLike[str]) -> None:
    """Write a model's folder whole or not at all, in place of any earlier model there."""
    check_target(target)
    digests = {name: _digest(name, model.files[name]) for name in sorted(model.files)}
    stored = asdict(model.manifest) | {"files": digests}
    contents = {
        card.NAME: card.markdown(model.manifest).encode(errors="backslashreplace"),
        **model.files,
        MANIFEST: (json.dumps(stored, indent=1) + "\n").encode(),
    }
    try:
        with staged_folder(_path(target), merge=False) as folder:
            for name, content in contents.items():
                path = folder / _inside(name, str(target))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    except OSError as error:
        raise _unwritable(target, error) from error


def _path(given: object) -> Path:
    if not isinstance(given, str | PathLike) or not str(given).strip() or "\0" in str(given):
        raise CoreventError(f"a model is named by the path of its folder, not by {given!r}")
    return Path(expanduser(given))


def _read(place: str, locate: Callable[[str], Path]) -> Model:
    def content(name: str, fix: str) -> bytes:
        try:
            return locate(name).read_bytes()
        except FileNotFoundError:
            raise CoreventError(f"{place} has no {name}. {fix}") from None
        except OSError as error:
            raise CoreventError(f"{place}: cannot read {name}: {error.strerror}. {_FIX}") from error

    stored = content(MANIFEST, "It is not a corevent model: give a folder that `corevent train` wrote.")
    manifest, digests = _parse(stored, place)
    files = {name: content(name, f"The model is incomplete. {_FIX}") for name in digests}
    for name, digest in digests.items():
        if digest is not None and digest != _digest(name, files[name]):
            raise CoreventError(
                f"{place}: {name} is damaged: its digest is not the one in {MANIFEST}. {_FIX}"
            )
    return Model(manifest, files)


def _parse(content: bytes, place: str) -> tuple[Manifest, dict[str, str | None]]:
    """Check a manifest, and return it with the digests of its files."""
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise CoreventError(f"{place}: {MANIFEST} is damaged: {error}. {_FIX}") from error
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if type(version) is not int or version < 1:
        raise CoreventError(f"{place} is not a corevent model: its {MANIFEST} has no valid format_version.")
    if version > FORMAT_VERSION:
        raise CoreventError(
            f"{place} is a model of format {version}, and this corevent reads up to format {FORMAT_VERSION}. "
            "Install a newer corevent."
        )
    # Unknown keys are passed over, so that a later release can add facts without a new format.
    kinds = {field.name: field.type for field in fields(Manifest) if field.name in stored}
    for name, kind in (kinds | {"system": str, "files": dict[str, str | None]}).items():
        if not _is(stored.get(name), kind):
            raise CoreventError(f'{place}: {MANIFEST} is damaged: "{name}" is missing or malformed. {_FIX}')
    digests = {_inside(name, place): digest for name, digest in stored["files"].items()}
    return Manifest(**{name: stored[name] for name in kinds}), digests


def _is(value: Any, kind: Any) -> bool:
    """Say whether a JSON value is of a type such as `dict[str, list[str]]`."""
    container = get_origin(kind)
    if container in (dict, list):
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, container) and all(_is(item, get_args(kind)[-1]) for item in items)
    return kind is Any or isinstance(value, int | float if kind is float else kind)


def _inside(name: str, place: str) -> str:
    """Return a file's name, provided that it stays in its folder on every operating system."""
    if PureWindowsPath(name).drive or {"\\", "\0"} & set(name) or {"", ".", ".."} & set(name.split("/")):
        raise CoreventError(f"{place}: the file name {name!r} does not lie inside the model's folder.")
    return name


def _digest(name: str, content: bytes) -> str | None:
    """The card has no digest, so that its author can edit it."""
    return None if name == card.NAME else hashlib.sha256(content).hexdigest()


def _suggestion(folder: Path) -> str:
    with suppress(OSError):
        for name in difflib.get_close_matches(folder.name, [path.name for path in folder.parent.iterdir()]):
            if isfile(folder.parent / name / MANIFEST):
                return f" Did you mean {folder.parent / name}?"
    return ""


def _check_replaceable(folder: Path, place: str) -> None:
    try:
        _, digests = _parse((folder / MANIFEST).read_bytes(), place)
        own = {Path(name) for name in (MANIFEST, card.NAME, *digests)}
    except (CoreventError, FileNotFoundError):
        own = set()
    own |= {parent for path in own for parent in path.parents}
    for path in folder.rglob("*"):
        if path.name not in _LITTER and path.relative_to(folder) not in own:
            raise CoreventError(
                f"{place} holds {path.relative_to(folder)}, which is no part of a corevent model, and saving "
                "replaces the whole folder. Name a new folder, or move what it holds."
            )
    if folder == Path.cwd() or os.path.ismount(folder):
        raise CoreventError(
            f"saving replaces the whole folder, and {place} is the working folder or a mounted drive. "
            "Name a new folder inside it."
        )


def _unwritable(folder: str | PathLike[str], error: OSError) -> CoreventError:
    return CoreventError(f"cannot save a model as {folder}: {error.strerror}. Name another folder.")
