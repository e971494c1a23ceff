"""Warnings that are counted over a whole corpus, and given once."""

import re
from collections import Counter
from collections.abc import Sequence

from corevent.errors import CoreventError, warn


class Notes:
    """What was corrected or left out while reading."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def add(self, what: str, place: str, count: int = 1) -> None:
        """Count something, described like "mentions with no token were left out"."""
        if count:
            self._counts[what] += count
            self._first.setdefault(what, place)

    def withdraw(self, what: str) -> None:
        """Forget something that later files have explained."""
        self._counts.pop(what, None)

    def flush(self) -> None:
        """Give one warning for each kind."""
        for what, count in self._counts.items():
            first = "first " if count > 1 else ""
            warn(f"{what}: {count:,} ({first}in {self._first[what]})")
        self._counts.clear()


class UnreadableFiles:
    """The files that a run passes over. Each is warned of once, though it have an error on every line."""

    def __init__(self) -> None:
        self.count = 0
        self._last = ""

    def add(self, error: str) -> bool:
        """Take note of an error, and say whether its file is new."""
        file = re.split(r', (?:line \d|row \d|sheet ")', error)[0]
        if is_new := file != self._last:
            warn(f"skipped {error}")
            self.count, self._last = self.count + 1, file
        return is_new

    def check(self, documents: int) -> None:
        """Keep a run that read nothing from replacing an earlier output."""
        if self.count and not documents:
            raise CoreventError("none of the files could be read.")


def some(names: Sequence[str], most: int = 5) -> str:
    """List the first few names, and count the rest."""
    listed = ", ".join(shorten(name, 80) for name in names[:most])
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"


def shorten(text: str, most: int = 60) -> str:
    """Make some of a user's text fit in a message: short, and with no control characters."""
    cut = text if len(text) <= most else text[: most - 1] + "…"
    return cut if cut.isprintable() else repr(cut)[1:-1]
