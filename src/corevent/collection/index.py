"""The file that keeps stories and events from one run to the next."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path

import numpy as np

from corevent.collection.articles import ENTRY, Article
from corevent.collection.neighbours import BLOCK, NEIGHBOURS, key_terms
from corevent.collection.resolution import Earlier, Links, resolve
from corevent.collection.weights import Weights
from corevent.errors import CoreventError, InputError

FORMAT_VERSION = 1
_APPLICATION = int.from_bytes(b"crev")
# Long enough for another program's look-up, and too short to seem hung behind its run.
_WAIT_SECONDS = 1.0
_SCHEMA = (
    "CREATE TABLE documents (number INTEGER PRIMARY KEY, key TEXT UNIQUE, day INTEGER, story TEXT, events TEXT,"
    " terms BLOB, content BLOB)",
    "CREATE TABLE postings (term INTEGER, day INTEGER, document INTEGER, PRIMARY KEY (term, day, document))"
    " WITHOUT ROWID",
    "CREATE TABLE merged (id TEXT PRIMARY KEY, current TEXT) WITHOUT ROWID",
    "CREATE INDEX merged_into ON merged (current)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_NEAR = (
    "SELECT * FROM (SELECT document FROM postings WHERE term = :term AND day <= :day"
    " ORDER BY day DESC, document DESC LIMIT :count)"
    " UNION ALL SELECT * FROM (SELECT document FROM postings WHERE term = :term AND day > :day"
    " ORDER BY day, document LIMIT :count)"
)


class Index:
    """An open index. Get one from `opened`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute
        self._many = connection.executemany

    def add(self, articles: Iterable[Article], weights: Weights) -> None:
        """Link the articles that are new to one another and to those like them here, and keep them."""
        new = [article for article in articles if self._number(article.key) is None]
        held = [self._article(number) for number in {n for each in new for n in self._near(each, weights)}]
        earlier = Earlier({each.key: self.links(each.key) for each in held}, self._age)
        found = list(resolve([*new, *held], weights, earlier))
        for article, links in sorted(found, key=lambda both: (both[0].day, both[0].key)):
            row = article.key, article.day, *links, article.entries.tobytes(), article.packed
            number = self._sql("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
            terms = key_terms(article, weights.lexicon)[0].tolist()
            self._many(
                "INSERT INTO postings VALUES (?, ?, ?)", [(term, article.day, number) for term in terms]
            )
        self._many("UPDATE merged SET current = :current WHERE current = :id", _rows(earlier.merged))
        self._many("INSERT INTO merged VALUES (:id, :current)", _rows(earlier.merged))

    def links(self, key: str) -> Links:
        """Return the ids that an article's story and events have now."""
        story, events = self._given(key)
        return Links(self._current(story), " ".join(map(self._current, events.split())))

    def current(self, id: str) -> str:
        """Return the id that a story or event has now, or refuse one that this index never gave."""
        key = _key_in(id)
        if self._number(key) is None or id not in " ".join(self._given(key)).split():
            raise CoreventError(f"the index has no story or event {id!r}")
        return self._current(id)

    def _current(self, id: str) -> str:
        return (self._sql("SELECT current FROM merged WHERE id = ?", (id,)).fetchone() or (id,))[0]

    def _given(self, key: str) -> Links:
        return Links(*self._sql("SELECT story, events FROM documents WHERE key = ?", (key,)).fetchone())

    def _number(self, key: str) -> int | None:
        return (self._sql("SELECT number FROM documents WHERE key = ?", (key,)).fetchone() or (None,))[0]

    def _age(self, id: str) -> int:
        return self._number(_key_in(id)) or 0

    def _article(self, number: int) -> Article:
        query = "SELECT key, day, terms, content FROM documents WHERE number = ?"
        key, day, terms, content = self._sql(query, (number,)).fetchone()
        return Article(key, day, np.frombuffer(terms, ENTRY), content)

    def _near(self, article: Article, weights: Weights) -> list[int]:
        """Find the documents that share most key terms with this one, among those nearest in time for each term."""
        shared: dict[int, float] = defaultdict(float)
        for term, weight in zip(
            *(each.tolist() for each in key_terms(article, weights.lexicon)), strict=True
        ):
            for (number,) in self._sql(_NEAR, {"term": term, "day": article.day, "count": BLOCK}):
                shared[number] += weight
        return sorted(shared, key=lambda number: -shared[number])[:NEIGHBOURS]


@contextmanager
def opened(path: str | PathLike[str], *, write: bool) -> Iterator[Index]:
    """Open an index for one transaction: all that is added is kept, or none of it. Writing makes the file."""
    file = Path(path).expanduser().absolute()
    if not write and not file.is_file():
        raise InputError(str(path), "there is no such index. `corevent link --index` makes one.")
    try:
        with closing(sqlite3.connect(file, _WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _prepare(connection, str(path))
            yield Index(connection)
            connection.execute("COMMIT" if write else "ROLLBACK")
    except sqlite3.DatabaseError as error:
        reasons = {
            "SQLITE_BUSY": "another run is using this index. Try again when it has finished.",
            "SQLITE_NOTADB": _FOREIGN,
            "SQLITE_CANTOPEN": "the index cannot be opened. Name a file in a folder that exists.",
        }
        reason = reasons.get(getattr(error, "sqlite_errorname", ""), f"the index cannot be used: {error}")
        raise InputError(str(path), reason) from error


_FOREIGN = "this is not an index of corevent's. Name a file that `corevent link --index` made, or a new one."


def _prepare(connection: sqlite3.Connection, path: str) -> None:
    application, version, tables = (
        connection.execute(query).fetchone()[0]
        for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
    )
    if not application and not tables:
        for statement in _SCHEMA:
            connection.execute(statement)
    elif application != _APPLICATION:
        raise InputError(path, _FOREIGN)
    elif version != FORMAT_VERSION:
        raise InputError(path, f"this index has format {version}, not {FORMAT_VERSION}. Upgrade corevent.")


def _key_in(id: str) -> str:
    """An id holds the key of the document that it was first given to."""
    return id.partition("-")[2].partition("-")[0]


def _rows(merged: dict[str, str]) -> list[dict[str, str]]:
    return [{"id": id, "current": current} for id, current in merged.items()]
