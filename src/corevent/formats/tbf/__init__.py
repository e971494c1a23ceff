"""TBF, the file of TAC KBP's event nuggets and their coreference.

It holds no text. Where the source document is not found, a document gets a stand-in for it: the words that
the file or its token table gives, at their offsets, and blanks between. Such a document can be scored and
written, and is marked so that nothing takes it for prose.
"""

import html
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from corevent.document import Document, Mention, Span
from corevent.errors import CoreventError, InputError
from corevent.formats import markup
from corevent.formats.registry.layers import TEXT_MISSING, read_type
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import mention_at
from corevent.formats.tbf.blocks import Block, Row, blocks, chains, relations
from corevent.formats.tbf.tokens import TokenTable, TokenTables
from corevent.formats.tbf.writing import HOLDS, STATED, write
from corevent.io.notes import shorten
from corevent.text.tokens import TOKENS

__all__ = ["HOLDS", "companions", "read", "write"]

_PIECE = re.compile(r"\s*(\d{1,18})\s*,\s*(\d{1,18})\s*")
_CONFIDENCE = re.compile(r"0(\.\d*)?|1(\.0*)?")
_UNKNOWN = "_"


def read(source: Source) -> Iterator[Document | InputError]:
    """Read each document, with its source text where that is found."""
    folder, tables = source.options.token_tables, _tables(source)
    for block in blocks(source):
        source.line = block.line
        table = tables.of(block.id) if tables else None
        if tables and table is None and block.rows:
            # A run may hold documents that were never evaluated, and so never tokenised.
            place = f'{source.name}, document "{shorten(block.id)}"'
            source.notes.add(f"documents with no token table in {folder} were left out", place)
            continue
        yield block.error or source.attempt(block.line, _document, block, table, source)


def companions(source: Source) -> Iterator[Path | None]:
    tables = _tables(source)
    for block in blocks(source):
        yield markup.find_source(source, block.id)
        yield tables.path_of(block.id) if tables else None


def _tables(source: Source) -> TokenTables | None:
    folder = source.options.token_tables
    if folder is not None and TokenTables not in source.shared:
        source.shared[TokenTables] = TokenTables(folder, source.open)
    return source.shared.get(TokenTables)


def _document(block: Block, table: TokenTable | None, source: Source) -> Document:
    rows = list(block.rows.values())
    pieces = [_pieces(row, table, source) for row in rows]
    extra: dict[str, Any] = {TOKENS: [[token.start, token.end] for token in table.tokens]} if table else {}
    path = markup.find_source(source, block.id)
    if path is not None:
        raw = source.open(path).text()
        text = markup.mask(raw, skip_quotes=source.options.skip_quotes)
        extra |= markup.describe(raw)
        for row, spans in zip(rows, pieces, strict=True):
            _check_text(row, spans, raw, source, path.name)
    elif source.options.source_texts is not None:
        raise CoreventError(
            f'the text of "{shorten(block.id)}" is not in {source.options.source_texts}. '
            "Add it, or leave out --source-texts."
        )
    elif not source.annotations:
        raise CoreventError(
            f'"{shorten(block.id)}" came without its text. Name the folder of source texts with --source-texts.'
        )
    else:
        text = _stand_in(rows, pieces, table, source)
        extra[TEXT_MISSING] = True
    numbers = chains(block, source)
    places = [(spans[0][0], spans[-1][1]) for spans in pieces]
    order = sorted(zip(places, range(len(rows)), numbers.values(), strict=True))
    # Numbering the chains as `Document` will saves it from copying every mention.
    renumbered = {chain: n for n, chain in enumerate(dict.fromkeys(chain for _, _, chain in order))}
    mentions = [
        _mention(row, spans, renumbered[chain], text, keep_stated=path is None)
        for row, spans, chain in zip(rows, pieces, numbers.values(), strict=True)
    ]
    return Document(text, mentions, id=block.id, extra=extra, relations=relations(block, source))


def _pieces(row: Row, table: TokenTable | None, source: Source) -> list[Span]:
    """Read a span's pieces, in the order of the text."""
    if table is not None:
        with source.at(row.line):
            return table.pieces(row.span.split(","))
    pieces = []
    for piece in row.span.split(";"):
        if not (found := _PIECE.fullmatch(piece)):
            raise source.error(
                f'"{shorten(row.span)}" is not a span such as 40,46 or 71,75;80,83. '
                "If it lists tokens, name the folder of their tables with --token-tables.",
                row.line,
            )
        pieces.append((int(found[1]), int(found[2])))
    pieces.sort()
    reach = 0
    for start, end in pieces:
        if not reach <= start < end:
            problem = "pieces that overlap" if start < end else "an end that is not after its start"
            raise source.error(f"the span {shorten(row.span)} has {problem}. Correct it.", row.line)
        reach = end
    return pieces


def _mention(row: Row, pieces: list[Span], chain: int, text: str, *, keep_stated: bool) -> Mention:
    words = " ".join([text[start:end] for start, end in pieces])
    return mention_at(
        pieces,
        text=words,
        **read_type(row.type),
        realis=row.realis if read_type(row.realis)["typed"] else None,
        chain=chain,
        score=float(row.confidence) if row.confidence and _CONFIDENCE.fullmatch(row.confidence) else None,
        extra={STATED: row.text} if keep_stated and words != row.text else {},
    )


def _check_text(row: Row, pieces: Sequence[Span], raw: str, source: Source, name: str) -> None:
    found = " ".join([raw[start:end] for start, end in pieces])
    if pieces[-1][1] > len(raw) or (row.text.strip() and _letters(found) != _letters(row.text)):
        raise source.error(
            f'the nugget says "{shorten(row.text)}", but {shorten(row.span)} of {name} '
            f'is "{shorten(found)}". The text may have been saved with other line ends. '
            "If the spans are token ids, pass --token-tables.",
            row.line,
        )


def _letters(text: str) -> str:
    return "".join(html.unescape(text).split())


def _stand_in(
    rows: Sequence[Row], pieces: Sequence[list[Span]], table: TokenTable | None, source: Source
) -> str:
    if table is not None:
        words = [(token.start, token.end, token.string) for token in table.tokens]
    else:
        words = [word for row, spans in zip(rows, pieces, strict=True) for word in _placed(row.text, spans)]
    parts, done = [], 0
    for start, end, word in sorted(words):
        if end > source.options.max_document_length:
            raise source.too_long(f"a text with the offset {end:,}", "max_document_length", source.line)
        if end > done:
            fitting = word if len(word) == end - start else _UNKNOWN * (end - start)
            parts += [" " * (start - done), fitting[max(0, done - start) :]]
            done = end
    return "".join(parts)


def _placed(stated: str, pieces: Sequence[Span]) -> Iterator[tuple[int, int, str]]:
    """Share a nugget's stated text out among its pieces, if it is as long as they are."""
    fits, offset = len(stated) == sum(end - start + 1 for start, end in pieces) - 1, 0
    for start, end in pieces:
        yield start, end, stated[offset : offset + end - start] if fits else ""
        offset += end - start + 1
