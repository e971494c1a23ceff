"""What a corpus run has done, counted as its chunks come in."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corevent.batch.chunks import Finished
from corevent.errors import CoreventError, warn
from corevent.io.notes import UnreadableFiles


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The counts of a corpus run, so far or at its end. They include the work that it resumed."""

    documents: int = 0
    words: int = 0
    mentions: int = 0
    events: int = 0
    skipped: int = 0
    """The bad records that were passed over, or with `on_error="skip-files"` the files."""
    skipped_file: Path | None = None
    """Where they are listed, if there are any."""
    resumed: int = 0
    """The documents that an earlier run had finished."""
    seconds: float = 0.0
    words_per_second: float = 0.0
    """The speed of this run alone."""
    share: float | None = None
    """How much of the input is done, from 0 to 1. None while that is unknown, as for a pipe."""


class Tally:
    """Adds up finished chunks, lists their skipped records in a file, and reports progress.

    With `by_file`, what was skipped is whole files, which are named in warnings instead.
    """

    def __init__(
        self, skipped_file: Path, on_progress: Callable[[Summary], None] | None, *, by_file: bool = False
    ) -> None:
        self._unreadable = UnreadableFiles() if by_file else None
        self._skipped_file = skipped_file
        self._on_progress = on_progress
        self._counts: Counter[str] = Counter()
        self._resumed: Counter[str] = Counter()
        self._versions: set[str] = set()
        self._share: float | None = None
        self._began = self._working_since = time.monotonic()

    def add(self, finished: Finished, *, resumed: bool = False) -> None:
        skipped = len(finished.skipped)
        if self._unreadable is not None:
            skipped = sum(map(self._unreadable.add, finished.skipped))
        elif skipped:
            self._list(finished.skipped)
        self._counts.update(finished.counts, skipped=skipped)
        self._share = finished.share
        if finished.onnxruntime and finished.onnxruntime not in self._versions:
            self._versions.add(finished.onnxruntime)
            if len(self._versions) > 1:
                warn(
                    f"this run's documents come from onnxruntime {' and '.join(sorted(self._versions))}, "
                    "which may differ on a few mentions in a hundred. For uniform output, use one version."
                )
        if resumed:
            self._resumed = self._counts.copy()
            self._working_since = time.monotonic()
        self.report()

    def check_any_read(self) -> None:
        if self._unreadable is not None:
            self._unreadable.check(self._counts["documents"])

    def report(self) -> None:
        if self._on_progress is not None:
            self._on_progress(self.summary())

    def summary(self) -> Summary:
        now = time.monotonic()
        return Summary(
            **self._counts,
            skipped_file=self._skipped_file if self._is_listed else None,
            resumed=self._resumed["documents"],
            seconds=now - self._began,
            words_per_second=(self._counts["words"] - self._resumed["words"])
            / max(now - self._working_since, 1e-6),
            share=self._share,
        )

    def drop_stale_list(self) -> None:
        """Remove an earlier run's list, which would be taken for this one's."""
        if not self._is_listed:
            with suppress(OSError):
                self._skipped_file.unlink()

    @property
    def _is_listed(self) -> bool:
        return self._unreadable is None and self._counts["skipped"] > 0

    def _list(self, skipped: list[str]) -> None:
        mode = "a" if self._counts["skipped"] else "w"
        try:
            with self._skipped_file.open(mode, encoding="utf-8", errors="backslashreplace") as file:
                file.writelines(" ".join(reason.splitlines()) + "\n" for reason in skipped)
        except OSError as error:
            raise CoreventError(
                f"{self._skipped_file}: cannot list the skipped records there: {error.strerror}."
            ) from error
