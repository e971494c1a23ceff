"""The table as one page that works offline, with a timeline and a map."""

import base64
import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

from corevent.collection.extents import period
from corevent.collection.table import COLUMNS, Row, kinds
from corevent.collection.table.accounts import Account, Article, Claim, walk
from corevent.errors import CoreventError
from corevent.io.output import text_stream

_FOLDER = Path(__file__).parent
_SCRIPTS = ("data.js", "table.js", "timeline.js", "map.js", "detail.js", "app.js")
# A browser holds the whole page in memory, with the text of every article.
MOST_EVENTS = 200_000


def write(
    rows: Sequence[Row], path: Path, *, documents: int, everything: bool, advice: Sequence[str]
) -> None:
    """Users' text is only ever in the page's JSON, which the script puts into text nodes."""
    if len(rows) > MOST_EVENTS:
        raise CoreventError(
            f"{path}: {len(rows):,} events are more than the {MOST_EVENTS:,} that a page holds. "
            "Write .parquet or .csv, or choose some with --only-type."
        )
    details = _Details(rows)
    table = {
        "columns": list(COLUMNS),
        "rows": [list(row.cells.values()) for row in rows],
        "periods": {
            when.value: [str(when.first), str(when.last)]
            for when in filter(None, (period(row.cells["date"]) for row in rows))
        },
        "families": {row.cells["type"] or "": kinds.family(row.cells["type"]) for row in rows},
        "stories": _story_titles(rows),
        "documents": documents,
        "everything": everything,
        "advice": advice,
    }
    script = '"use strict";\n' + "".join(map(_read, _SCRIPTS))
    has_countries = any(row.cells["country"] for row in rows)
    page = Template(_read("page.html")).substitute(
        style=_read("page.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        table=_embedded(table),
        details=_embedded({"events": list(map(details.of, rows)), "articles": details.articles}),
        outlines=_read("outlines.json") if has_countries else "null",
    )
    with text_stream(path, errors="backslashreplace") as stream:
        stream.write(page)


class _Details:
    """What the page shows of a chosen event. Articles and events are named by their positions."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.articles: list[dict[str, Any]] = []
        self._articles: dict[Article, int] = {}
        self._rows = {row.cells["event"]: number for number, row in enumerate(rows)}

    def of(self, row: Row) -> dict[str, Any]:
        def is_left_out(account: Account) -> bool:
            return account.event not in self._rows

        # Order is transitive, so it passes through the events that the table leaves out.
        earlier = [
            each for own in row.accounts for each in walk(own, lambda a: a.earlier, through=is_left_out)
        ]
        return {
            "mentions": [
                self._claim(Claim(own, each)) for own in row.accounts for each in own.chain.mentions
            ],
            "taken": {column: self._claim(claim) for column, claim in row.taken.items()},
            "claims": {
                column: [[value, self._claim(claim)] for value, claim in claims]
                for column, claims in row.claims.items()
                if claims
            },
            "earlier": self._events([each for each in earlier if not is_left_out(each)]),
            "causes": self._events([each for own in row.accounts for each in own.causes]),
            "effects": self._events([each for own in row.accounts for each in own.effects]),
        }

    def _events(self, accounts: Sequence[Account]) -> list[Any]:
        """Name each event by its row, or by a mention if it has no row."""
        distinct = {account.event: account for account in accounts}
        return [
            self._rows[event] if event in self._rows else self._claim(Claim(each, each.chain[0]))
            for event, each in distinct.items()
        ]

    def _claim(self, claim: Claim) -> list[Any]:
        """Give the article, the sentence's span, and each marked span with its role. A trigger has none."""
        arguments = claim.arguments or claim.mention.arguments or ()
        marks = [*claim.mention.spans, *((each.start, each.end, each.role) for each in arguments)]
        return [self._article(claim.account.article), *claim.sentence, marks]

    def _article(self, article: Article) -> int:
        if article not in self._articles:
            self._articles[article] = len(self.articles)
            document = article.document
            self.articles.append(
                {
                    "id": document.id,
                    "date": document.date,
                    "title": article.title,
                    "url": article.field("url", "link"),
                    "credit": article.field("credit", "source"),
                    "source": article.source,
                    "text": document.text,
                }
            )
        return self._articles[article]


def _story_titles(rows: Sequence[Row]) -> dict[str, str]:
    """Name a story by the headline of the earliest article on its most reported event."""
    stories: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.cells["story"] is not None:
            stories[row.cells["story"]].append(row)
    leading = {story: max(own, key=lambda row: row.cells["articles"]) for story, own in stories.items()}
    return {story: row.accounts[0].article.title for story, row in leading.items()}


def _embedded(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
