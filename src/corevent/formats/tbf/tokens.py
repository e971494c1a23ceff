"""TAC's token tables (2014 and 2015): a file a document, with a token's id, string and offsets a row."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from corevent.document import Span
from corevent.errors import CoreventError, InputError
from corevent.formats.registry.source import Source
from corevent.io.discovery import as_path, walk
from corevent.io.notes import shorten


class Token(NamedTuple):
    start: int
    end: int
    id: str
    string: str


class TokenTable:
    """The tokens of one document, in the order of the text."""

    def __init__(self, name: str, tokens: Iterable[Token]) -> None:
        self.name = name
        self.tokens = sorted(tokens)
        self._places = {token.id: place for place, token in enumerate(self.tokens)}

    def pieces(self, ids: Iterable[str]) -> list[Span]:
        """Turn token ids into character spans, one for each run of neighbours."""
        try:
            places = {self._places[name.strip()] for name in ids}
        except KeyError as error:
            raise CoreventError(
                f'there is no token "{shorten(error.args[0])}" in {self.name}. '
                "Check the id; if the spans are character offsets, leave out --token-tables."
            ) from None
        pieces: list[Span] = []
        for place in sorted(places):
            start, end, _, _ = self.tokens[place]
            if place - 1 in places:
                start, end = pieces[-1][0], max(end, pieces.pop()[1])
            pieces.append((start, end))
        return pieces


class TokenTables:
    """A folder of token tables."""

    def __init__(self, folder: str, open: Callable[[Path], Source]) -> None:
        self._open = open
        self._paths: dict[str, Path] = {}
        for path in walk(as_path(folder)):
            if (name := path.name.removesuffix(".gz")).lower().endswith(".tab"):
                self._paths[name[: -len(".tab")]] = path
        if not self._paths:
            raise InputError(
                folder, "there are no token tables here. Name the folder of the DOCUMENT.tab files."
            )

    def path_of(self, document: str) -> Path | None:
        return self._paths.get(document) or self._paths.get(f"{document}.txt")

    def of(self, document: str) -> TokenTable | None:
        """Read a document's table, if it has one."""
        path = self.path_of(document)
        return None if path is None else _read(self._open(path))


def _read(source: Source) -> TokenTable:
    tokens: dict[str, Token] = {}
    for number, line in source.lines():
        cells = line.split("\t")
        if len(cells) >= 4 and all(cell.strip().isdecimal() and len(cell) < 20 for cell in cells[2:4]):
            token = Token(int(cells[2]), int(cells[3]), cells[0].strip(), cells[1].strip(" "))
            if tokens.setdefault(token.id, token) is not token:
                raise source.error(f'the token id "{shorten(token.id)}" is repeated. Rename one.', number)
        elif line.strip() and (tokens or line.rstrip('" \t')[-1:].isdecimal()):  # Or else it is the header.
            reason = "a token needs an id, a string, a start and an end, with tabs between."
            raise source.error(reason, number)
    # Older tables give a token's last character, newer ones the character after it.
    slack = [token.end - token.start - len(token.string) for token in tokens.values()]
    shift = int(slack.count(-1) > slack.count(0))
    table = TokenTable(source.name, (token._replace(end=token.end + shift) for token in tokens.values()))
    if empty := [token.id for token in table.tokens if token.end <= token.start]:
        raise source.error(f'the token "{shorten(empty[0])}" has no characters. Correct its offsets.')
    return table
