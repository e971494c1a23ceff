"""The finished work of a run, kept beside its output until that is whole.

The folder `OUTPUT.partial` holds two files, which only grow. `documents` has the output so far, as
JSONL. `log` has a JSON line that describes the job, then one for each chunk, with the length and
checksum of its output. Resuming keeps the chunks that check out, so nothing depends on when the
run died or on what had reached the disk, and the run never waits for the disk.
"""

import json
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from corevent.batch.chunks import Finished
from corevent.errors import CoreventError, warn
from corevent.io.atomic import put_in_place, remove_leftovers

FORMAT_VERSION = 1

# Minutes of work: more than a forgotten flag should cost.
_PRECIOUS_BYTES = 100_000_000
_OWN_FILES = {"log", "documents", ".DS_Store"}
_KEPT = ("records", "digest", "counts", "skipped", "onnxruntime")


class Journal:
    """Holds the folder for one run. `job` is JSON: by name, everything that the output depends on.

    When its `with` block ends, the folder is removed, unless an error leaves finished work in it.
    """

    def __init__(self, output: Path, job: dict[str, Any]) -> None:
        self.output = output
        self.folder = output.with_name(output.name + ".partial")
        self._job = json.loads(json.dumps(job))
        with self._disk():
            self.folder.mkdir(parents=True, exist_ok=True)
            if others := sorted({path.name for path in self.folder.iterdir()} - _OWN_FILES):
                raise CoreventError(
                    f"{self.folder} is where unfinished work is kept, but it holds {others[0]}. Move it away."
                )
            self._log = (self.folder / "log").open("a+b")
            self._lock()
            self._documents = (self.folder / "documents").open("a+b")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            remove_leftovers(self.output)
        for file in (self._documents, self._log):
            with suppress(OSError):  # On a full disk, closing tries the failed write again.
                file.close()
        with suppress(OSError):
            if failure is None or not (self.folder / "documents").stat().st_size:
                shutil.rmtree(self.folder)

    def replay(self, is_same_model: Callable[[object], bool]) -> Iterator[Finished]:
        """Yield the chunks that an earlier run of this job finished, then drop whatever follows them.

        `is_same_model` judges a fingerprint that is not this job's.
        """
        self._log.seek(0)
        self._documents.seek(0)
        header = _entry(self._log.readline())
        if header is None:
            self._begin()
            return
        self._check(header, is_same_model)
        while True:
            ends = self._log.tell(), self._documents.tell()
            if (finished := self._next_finished()) is None:
                break
            yield finished
        self._truncate(*ends)

    def restart(self) -> None:
        """Begin anew, in place of any earlier run that is quick to do again."""
        if self._documents.tell() > _PRECIOUS_BYTES:
            raise CoreventError(
                f"{self.folder} holds {self._documents.tell() / 1e6:,.0f} MB of an unfinished run. "
                "Add --resume to continue it, or delete that folder to start afresh."
            )
        if self._documents.tell():
            message = f"starting afresh, since --resume was not given: the work in {self.folder} is dropped."
            warn(message, stacklevel=3)
        self._begin()

    def add(self, finished: Finished) -> None:
        """Keep a chunk's output."""
        entry = {name: getattr(finished, name) for name in _KEPT}
        self._note(
            entry | {"bytes": len(finished.lines), "crc32": zlib.crc32(finished.lines)}, finished.lines
        )

    def lines(self) -> Iterator[bytes]:
        """Read the output back."""
        self._documents.seek(0)
        return iter(self._documents)

    def become_output(self) -> None:
        """Rename the documents to the output, which is all that is left to do when that is plain JSONL."""
        with self._disk():
            self._documents.close()
            put_in_place(self.folder / "documents", self.output)

    def refusal(self, changed: str) -> CoreventError:
        """Make the error for a job that is not the one that was interrupted."""
        return CoreventError(
            f"cannot resume from {self.folder}: {changed} changed since that run began. "
            "Undo the change, or delete that folder to start afresh."
        )

    @contextmanager
    def _disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CoreventError(
                f"{self.output}: cannot keep its unfinished work in {self.folder.name}: {error.strerror}. "
                "Make room there, or choose another output."
            ) from error

    def _lock(self) -> None:
        try:
            self._log.seek(0)
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(self._log.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                os.lockf(self._log.fileno(), os.F_TLOCK, 0)
        except (BlockingIOError, PermissionError):
            self._log.close()
            raise CoreventError(
                f"another run is writing {self.output}. Wait for it, or choose another output."
            ) from None
        except OSError:
            pass  # Some network file systems have no locks.

    def _check(self, header: dict[str, Any], is_same_model: Callable[[object], bool]) -> None:
        if header.get("format_version") != FORMAT_VERSION or not isinstance(header.get("job"), dict):
            raise self.refusal("the version of corevent")
        then, now = header["job"], self._job
        changed = [name for name in now | then if then.get(name) != now.get(name)]
        if changed and not (changed == ["the model"] and is_same_model(then.get("the model"))):
            raise self.refusal(" and ".join(changed))

    def _next_finished(self) -> Finished | None:
        entry = _entry(self._log.readline())
        if entry is not None:
            with suppress(KeyError, TypeError, ValueError):
                length, checksum = entry.pop("bytes"), entry.pop("crc32")
                lines = self._documents.read(length)
                if (len(lines), zlib.crc32(lines)) == (length, checksum):
                    return Finished(**entry)
        return None

    def _begin(self) -> None:
        self._truncate(0, 0)
        self._note({"format_version": FORMAT_VERSION, "job": self._job})

    def _truncate(self, log: int, documents: int) -> None:
        for file, end in ((self._log, log), (self._documents, documents)):
            file.truncate(end)
            file.seek(0, os.SEEK_END)

    def _note(self, entry: dict[str, Any], lines: bytes = b"") -> None:
        """Add some output, and then the entry that vouches for it."""
        with self._disk():
            for file, content in ((self._documents, lines), (self._log, json.dumps(entry).encode() + b"\n")):
                file.write(content)
                file.flush()


def _entry(line: bytes) -> dict[str, Any] | None:
    """Parse a line of the log, unless it was cut short."""
    with suppress(ValueError):
        if line.endswith(b"\n") and isinstance(entry := json.loads(line), dict):
            return entry
    return None
