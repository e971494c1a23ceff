"""Remembering the ids of a corpus of any size."""

from typing import Any

_IN_MEMORY = 200_000


class SeenIds:
    """A set of ids. Past a few hundred thousand, the rest are kept in a temporary file."""

    def __init__(self) -> None:
        self._first: set[str] = set()
        self._rest: Any = None

    def add(self, id: str) -> bool:
        """Remember an id, and say whether it is new."""
        if id in self._first:
            return False
        if len(self._first) < _IN_MEMORY:
            self._first.add(id)
            return True
        if self._rest is None:
            import sqlite3

            self._rest = sqlite3.connect("", check_same_thread=False)
            self._rest.execute("CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID")
        key = id.encode("utf-8", "surrogatepass")
        return self._rest.execute("INSERT OR IGNORE INTO ids VALUES (?)", (key,)).rowcount == 1

    def close(self) -> None:
        if self._rest is not None:
            self._rest.close()
