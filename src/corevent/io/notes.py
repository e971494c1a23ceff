"""Warnings that are counted over a whole corpus, and given once."""

from collections import Counter
from collections.abc import Sequence

from corevent.errors import warn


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


def some(names: Sequence[str], most: int = 5) -> str:
    """List the first few names, and count the rest."""
    listed = ", ".join(shorten(name, 80) for name in names[:most])
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"


def shorten(text: str, most: int = 60) -> str:
    """Make some of a user's text fit in a message: short, and with no control characters."""
    cut = text if len(text) <= most else text[: most - 1] + "…"
    return cut if cut.isprintable() else repr(cut)[1:-1]
