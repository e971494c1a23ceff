"""Model folders: a manifest, the files that it lists with their digests, and a card."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable
from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any, get_args, get_origin

from corevent import card
from corevent.errors import CoreventError
from corevent.model import FORMAT_VERSION, Manifest, Model

EMBEDDED = Path(__file__).parent / "models" / "default"
MANIFEST = "manifest.json"

_MEND = "Copy, download or train the model again."
# What file managers leave in any folder that they show.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def open_model(source: str | PathLike[str] | None = None, *, revision: str | None = None) -> Model:
    """Read the embedded model, a model's folder, or a repository of the Hugging Face Hub."""
    folder = EMBEDDED if source is None else _path(source)
    if os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        if revision is not None:
            raise CoreventError(f"{folder} is a folder, and only a Hugging Face repository has revisions.")
        return _read(str(folder), folder.joinpath)
    if os.path.isfile(folder):  # noqa: PTH113
        raise CoreventError(
            f"{folder} is a file, but a model is a folder. Give the one that holds {MANIFEST}."
        )
    raise CoreventError(f"there is no model folder {folder}.")


def check_target(target: str | PathLike[str]) -> None:
    """Refuse a place where `save` would fail or destroy something, so that training need not start."""
    folder = _path(target)
    try:
        nearest = next(place for place in (folder, *folder.resolve().parents) if place.exists())
        if not nearest.is_dir():
            raise CoreventError(f"cannot save a model as {folder}: {nearest} is a file. Name a new folder.")
        if nearest == folder and (others := _other_things(folder)):
            raise CoreventError(
                f"{folder} holds {others[0]}, which is no part of a corevent model, and saving replaces the "
                "whole folder. Name a new folder, or move what it holds."
            )
        with tempfile.TemporaryDirectory(dir=folder.resolve().parent if nearest == folder else nearest):
            pass
    except OSError as error:
        raise _unwritable(folder, error) from error


def save(model: Model, target: str | PathLike[str]) -> None:
    """Write a model's folder whole or not at all, in place of any earlier model there."""
    check_target(target)
    folder = _path(target).resolve()
    digests = {name: _digest(name, model.files[name]) for name in sorted(model.files)}
    stored = asdict(model.manifest) | {"files": digests}
    contents = {
        card.NAME: card.markdown(model.manifest).encode(errors="backslashreplace"),
        **model.files,
        MANIFEST: (json.dumps(stored, indent=1) + "\n").encode(),
    }
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".corevent-", dir=folder.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            for name, content in contents.items():
                _write(new / _inside(name, str(target)), content)
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            except BaseException:
                if old.exists() and not folder.exists():
                    old.rename(folder)
                raise
    except OSError as error:
        raise _unwritable(target, error) from error


def _path(given: object) -> Path:
    if not isinstance(given, str | PathLike) or not str(given).strip() or "\0" in str(given):
        raise CoreventError(f"a model is named by the path of its folder, not by {given!r}")
    return Path(os.path.expanduser(given))  # noqa: PTH111 - Path.expanduser raises on an unknown user


def _read(place: str, locate: Callable[[str], Path]) -> Model:
    def content(name: str, cure: str) -> bytes:
        try:
            return locate(name).read_bytes()
        except FileNotFoundError:
            raise CoreventError(f"{place} has no {name}. {cure}") from None
        except OSError as error:
            raise CoreventError(f"{place}: cannot read {name}: {error.strerror}. {_MEND}") from error

    stored = content(MANIFEST, "It is not a corevent model: give a folder that `corevent train` wrote.")
    manifest, digests = _parse(stored, place)
    files = {name: content(name, f"The model is incomplete. {_MEND}") for name in digests}
    for name, digest in digests.items():
        if digest is not None and digest != _digest(name, files[name]):
            raise CoreventError(
                f"{place}: {name} is damaged: its digest is not the one in {MANIFEST}. {_MEND}"
            )
    return Model(manifest, files)


def _parse(content: bytes, place: str) -> tuple[Manifest, dict[str, str | None]]:
    """Check a manifest, and return it with the digests of its files."""
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise CoreventError(f"{place}: {MANIFEST} is damaged: {error}. {_MEND}") from error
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
            raise CoreventError(f'{place}: {MANIFEST} is damaged: "{name}" is missing or malformed. {_MEND}')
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


def _other_things(folder: Path) -> list[str]:
    """List what a folder holds besides a model."""
    try:
        _, digests = _parse((folder / MANIFEST).read_bytes(), str(folder))
        own = {MANIFEST, card.NAME, *digests}
    except (CoreventError, FileNotFoundError):
        own = set()
    held = (path for path in folder.rglob("*") if path.name not in _LITTER)
    own |= {parent.as_posix() for name in own for parent in Path(name).parents}
    other = next((name for path in held if (name := path.relative_to(folder).as_posix()) not in own), None)
    return [other] if other else []


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _unwritable(folder: str | PathLike[str], error: OSError) -> CoreventError:
    return CoreventError(f"cannot save a model as {folder}: {error.strerror}. Name another folder.")
