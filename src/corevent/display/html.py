"""Documents as one self-contained page, and as a notebook's output."""

import base64
import hashlib
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TextIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from corevent.display.layout import Notes, Side, rows
from corevent.display.safe import printable
from corevent.display.wording import counted, meaning, summary
from corevent.document import Document, label_key
from corevent.document.extra import users_own
from corevent.text.tokens import TOKENISED, TOKENS

_TEMPLATES = Path(__file__).parent / "templates"
_SCRIPTS = ("events.js", "page.js", "navigation.js")
_CHUNK = 1 << 20
# How much of a document the index and its heading tell.
_OPENING, _TOP_TYPES, _FIELDS, _FIELD_LENGTH = 90, 3, 6, 120

Compared = tuple[tuple[Document, Document], tuple[Notes, Notes, Counter[str]]]
"""Gold and its prediction, then the notes on each and the count of mistakes by kind."""
_Shown = tuple[Sequence[Side], Counter[str]]
"""The sides of a document, and the mistakes between them by kind."""


def write_page(documents: Iterable[Document], stream: TextIO) -> None:
    """Write a page that shows these documents, with an index when there are several."""
    _write((([Side(document)], Counter()) for document in documents), [""], stream)


def write_comparison(compared: Iterable[Compared], stream: TextIO) -> None:
    """Write a page with each gold document beside its prediction, and the mistakes marked."""
    _write(map(_side_by_side, compared), ["Gold", "Predicted"], stream)


def _side_by_side(compared: Compared) -> _Shown:
    (gold, predicted), (on_gold, on_predicted, mistakes) = compared
    left = Side(gold, "Gold", on_gold)
    return [left, Side(predicted, "Predicted", on_predicted, like=left)], mistakes


def notebook_html(document: Document) -> str:
    """Show a document inside another page. It has no ids, and styles nothing outside itself."""
    article = Markup(_article([Side(document)], anchor=None))
    return _environment().get_template("notebook.html").render(article=article)


@dataclass
class _Index:
    """What the top of the page says of the documents below it. Labels are counted by their keys."""

    names: Sequence[str]
    entries: list[dict[str, Any]] = field(default_factory=list)
    types: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    realis: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)
    spellings: dict[str, str] = field(default_factory=dict)
    scored: bool = False
    salient: bool = False
    has_arguments: bool = False

    def add(self, sides: Sequence[Side], mistakes: Counter[str]) -> None:
        for side in sides:
            for mention in side.document.mentions:
                self.types[self._key(mention.type)][side.name] += 1
                self.realis[self._key(mention.realis)] += 1
                self.scored |= mention.score is not None
                self.salient |= mention.salience is not None
                self.has_arguments |= bool(mention.arguments)
        self.mistakes += mistakes
        document = sides[0].document
        self.entries.append(
            {
                "id": document.id,
                "opening": document.text[:_OPENING],
                "events": len(document.chains),
                "mistakes": mistakes.total(),
                "types": Counter(_key(m.type) for m in document.mentions if m.type).most_common(_TOP_TYPES),
            }
        )

    def commonest_types(self) -> list[tuple[str, Counter[str]]]:
        return sorted(self.types.items(), key=lambda item: (not item[0], -item[1].total(), item[0]))

    def most_of_a_type(self) -> int:
        return max((counts.total() for counts in self.types.values()), default=0)

    def _key(self, label: str | None) -> str:
        self.spellings.setdefault(_key(label), label or "none")
        return _key(label)


def _write(documents: Iterable[_Shown], names: Sequence[str], stream: TextIO) -> None:
    index = _Index(names)
    # The index comes first but is known last, so the documents wait on disk rather than in memory.
    with tempfile.TemporaryFile("w+", encoding="ascii", errors="xmlcharrefreplace", newline="") as body:
        for number, (sides, mistakes) in enumerate(documents):
            index.add(sides, mistakes)
            body.write(_article(sides, anchor=f"d{number}"))
        body.seek(0)
        chunks = map(Markup, iter(partial(body.read, _CHUNK), ""))
        for part in _environment().get_template("page.html").generate(index=index, articles=chunks):
            # With character references the page is right whatever encoding the stream has.
            stream.write(part.encode("ascii", "xmlcharrefreplace").decode())


def _article(sides: Sequence[Side], *, anchor: str | None) -> str:
    fields = _fields(sides[0].document)
    short = dict([field for field in fields.items() if len(field[1]) <= _FIELD_LENGTH][:_FIELDS])
    more = {name: value for name, value in fields.items() if name not in short}
    template = _environment().get_template("article.html")
    return template.render(sides=sides, rows=rows(sides), anchor=anchor, fields=short, more=more)


def _fields(document: Document) -> dict[str, str]:
    given = {"date": document.date, "story": document.story, **users_own(document)}
    hidden = (TOKENISED, TOKENS)
    spelt = {
        str(name): _spelt(value) for name, value in given.items() if name not in hidden and value is not None
    }
    return {name: value for name, value in spelt.items() if value}


def _spelt(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return str(value)


def _key(label: str | None) -> str:
    """Labels are compared as TAC does, but one with no ASCII letter must not pass for no label."""
    return "" if label is None else label_key(label) or label.encode(errors="backslashreplace").hex()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        key=_key, counted=counted, summary=summary, meaning=meaning, thousands="{:,}".format
    )
    script = "".join((_TEMPLATES / name).read_text(encoding="ascii") for name in _SCRIPTS)
    environment.globals.update(
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return environment
