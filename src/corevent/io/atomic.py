"""Files and folders that appear whole or not at all."""

import errno
import os
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden file to write, which takes the place of `path` if the block ends without an error."""
    partial = _hidden(path)
    partial.touch(exist_ok=False)
    try:
        _keep_mode(partial, path)  # At once, or a private file's new content would be open to others.
        yield partial
        put_in_place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def put_in_place(finished: Path, path: Path) -> None:
    """Rename a finished file to `path`, once it has reached the disk."""
    _sync(finished)
    _keep_mode(finished, path)
    finished.replace(path)


@contextmanager
def staged_folder(path: Path, *, merge: bool) -> Iterator[Path]:
    """Give a hidden folder to fill, which becomes `path`. With `merge`, the other files of `path` stay."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    into = merge and path.is_dir()
    scratch = _hidden(path / "corevent" if into else path)
    stage = scratch / "new"
    try:
        stage.mkdir(parents=True)
        yield stage
        # A merged folder may hold a whole corpus, too many files to wait for one by one.
        for file in () if merge else filter(Path.is_file, stage.rglob("*")):
            _sync(file)
        targets = {file: path / file.name for file in sorted(stage.iterdir())} if into else {stage: path}
        _move(targets, scratch)
        shutil.rmtree(scratch, ignore_errors=True)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        with suppress(OSError):  # It stays if it holds an old file that could not be put back.
            scratch.rmdir()


def remove_leftovers(path: Path) -> None:
    """Remove the hidden files and folders that killed writers of `path` left. No other may be at work."""
    for place in (path, path / "corevent"):
        pattern = re.compile(rf"\.{re.escape(_label(place))}\.[0-9a-f]{{8}}\.partial")
        with suppress(OSError):
            for left in [each for each in place.parent.iterdir() if pattern.fullmatch(each.name)]:
                if left.is_dir():
                    shutil.rmtree(left)
                else:
                    left.unlink()


def _move(targets: Mapping[Path, Path], scratch: Path) -> None:
    """Move files or folders. If one cannot be moved, or the user interrupts, put back what was there."""
    with ExitStack() as undo:
        for number, (new, target) in enumerate(targets.items()):
            if target.is_dir() and not new.is_dir():
                raise IsADirectoryError(errno.EISDIR, f"{new.name} is a folder")
            old = scratch / str(number)
            undo.callback(_restore, new, target, old)
            with suppress(FileNotFoundError):
                target.rename(old)
            new.rename(target)
        undo.pop_all()


def _restore(new: Path, target: Path, old: Path) -> None:
    if not new.exists():
        target.rename(new)
    if os.path.lexists(old):
        old.rename(target)


def _keep_mode(new: Path, old: Path) -> None:
    if old.exists():
        shutil.copymode(old, new)


def _sync(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())


def _hidden(path: Path) -> Path:
    return path.with_name(f".{_label(path)}.{os.urandom(4).hex()}.partial")


def _label(path: Path) -> str:
    """A name that is short enough to add to, and still this file's alone."""
    name = path.name
    return name if len(name) <= 50 else f"{name[:42]}{zlib.crc32(os.fsencode(name)):08x}"
