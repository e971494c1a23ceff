"""A book, annotated block by block, so that the heads' arrays never hold more than one block.

A block is read after the book's opening and the text just before it. The mentions that are found there
again tell which earlier events the block's chains continue.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from corevent.document import Document, Mention, Relation
from corevent.systems import Request

# Longer than any article or chapter, which is therefore read whole.
BLOCK_CHARACTERS = 200_000
# About as far as the linker looks in a text that is read whole: the first 24 mentions, and the last 56.
_OPENING_CHARACTERS, _CONTEXT_CHARACTERS = 1_500, 3_500
_BREAKS = ("\n\n", "\r\n\r\n", ".\n", ". ", "\n", " ")


@dataclass(frozen=True)
class _Block:
    """The text from `start` to `stop`, after the first `opening` characters and those from `context` on."""

    opening: int
    context: int
    start: int
    stop: int

    @property
    def shift(self) -> int:
        """How much further on a character after the opening lies in the book."""
        return self.context - self.opening

    def parts(self) -> list[tuple[int, int, int]]:
        """Give each part's start, stop and shift."""
        return [(0, self.opening, 0), (self.context, self.stop, self.shift)]


def is_long(document: Document) -> bool:
    """Say whether a document takes more than one block."""
    return len(document.text) > BLOCK_CHARACTERS


def annotate_in_blocks(
    document: Document, request: Request, annotate: Callable[[Document], Document]
) -> Document:
    """Answer a request for a long document, with a function that answers it for a short one."""
    given = document.mentions if request.keep_mentions else ()
    order = sorted(range(len(given)), key=lambda index: given[index].start)
    starts = [given[index].start for index in order]
    book, answered = _Book(), []
    for block in _blocks(document.text):
        text, mentions = "", []
        for start, stop, shift in block.parts():
            inside = order[bisect_left(starts, start) : bisect_left(starts, stop)]
            text += document.text[start:stop]
            mentions += [_question(given[index], stop, shift) for index in inside]
            answered += [index for index in inside if given[index].start >= block.start]
        book.add(block, annotate(Document(text, mentions, id=document.id, date=document.date)))
    found, relations = book.finished(), book.relations
    if request.keep_mentions:
        found = [found[row] for row in sorted(range(len(found)), key=answered.__getitem__)]
        relations = relations and [
            replace(each, source=answered[each.source], target=answered[each.target]) for each in relations
        ]
    return request.answer(document, found, relations)


class _Book:
    """The mentions and relations of the blocks so far."""

    def __init__(self) -> None:
        self.mentions: list[Mention] = []
        self.relations: list[Relation] | None = None
        self._chains = count()
        # By start and type, which tells the two mentions of a double tag apart.
        self._opening: dict[tuple[int, str | None], int] = {}
        self._latest: dict[tuple[int, str | None], int] = {}
        self._salience: dict[int | None, float] = {}

    def add(self, block: _Block, found: Document) -> None:
        known, first = self._opening | self._latest, len(self.mentions)
        rows: dict[int, int] = {}
        chains: dict[int | None, int | None] = {}
        own = []
        for index, mention in enumerate(found.mentions):
            start = mention.start + block.shift * (mention.start >= block.opening)
            if start >= block.start:
                own.append(index)
            elif (row := known.get((start, mention.type))) is not None:
                rows[index], chains[mention.chain] = row, self.mentions[row].chain
        continued = set(chains.values())
        shared: dict[Any, Any] = {}
        for index in own:
            mention, rows[index] = found.mentions[index], len(self.mentions)
            if mention.chain not in chains:
                chains[mention.chain] = next(self._chains)
            self.mentions.append(_in_book(mention, block, chains[mention.chain], shared))
        for row in rows.values():
            chain, salience = self.mentions[row].chain, self.mentions[row].salience
            if chain in continued and salience is not None:
                self._salience[chain] = max(salience, self._salience.get(chain, 0))
        self._latest = {(m.start, m.type): row for row, m in enumerate(self.mentions[first:], first)}
        if not block.start:
            self._opening = {key: row for key, row in self._latest.items() if key[0] < _OPENING_CHARACTERS}
        if found.relations is not None:
            self._relate(found.relations, rows, first)

    def finished(self) -> list[Mention]:
        """Give each event that spans blocks one salience: its best."""
        for row, mention in enumerate(self.mentions):
            if (best := self._salience.get(mention.chain, mention.salience)) != mention.salience:
                self.mentions[row] = replace(mention, salience=best)
        return self.mentions

    def _relate(self, found: tuple[Relation, ...], rows: dict[int, int], first: int) -> None:
        """Keep the relations that touch the block's own mentions."""
        self.relations = self.relations or []
        for relation in found:
            if relation.source in rows and relation.target in rows:
                source, target = rows[relation.source], rows[relation.target]
                if (
                    max(source, target) >= first
                    and self.mentions[source].chain != self.mentions[target].chain
                ):
                    self.relations.append(replace(relation, source=source, target=target))


def _blocks(text: str) -> Iterator[_Block]:
    opening, stop = _break_before(text, _OPENING_CHARACTERS, _OPENING_CHARACTERS // 2), 0
    while (start := stop) < len(text):
        stop = _break_before(text, start + BLOCK_CHARACTERS, BLOCK_CHARACTERS // 10)
        if start:
            yield _Block(opening, _break_before(text, start - _CONTEXT_CHARACTERS, 500), start, stop)
        else:
            yield _Block(0, 0, 0, stop)


def _break_before(text: str, limit: int, reach: int) -> int:
    """Find the end of a paragraph, or else of a sentence, line or word, within reach before the limit."""
    if limit >= len(text):
        return len(text)
    ends = (place + len(mark) for mark in _BREAKS if (place := text.rfind(mark, limit - reach, limit)) >= 0)
    return next(ends, limit)


def _question(given: Mention, stop: int, shift: int) -> Mention:
    """Move a given mention's span and labels into a block. `Request.answer` restores what is cut off."""
    pieces = tuple((start - shift, end - shift) for start, end in given.pieces if given.end <= stop)
    start, end = given.start - shift, min(given.end, stop) - shift
    return Mention(start, end, pieces=pieces, type=given.type, typed=given.typed, realis=given.realis)


def _in_book(mention: Mention, block: _Block, chain: int | None, shared: dict[Any, Any]) -> Mention:
    """Move a mention to its place. Equal offsets and words become one object, which `shared` holds."""
    shift = block.shift

    def one(value: Any) -> Any:
        return shared.setdefault(value, value)

    arguments = mention.arguments and tuple(
        replace(each, start=one(each.start + shift), end=one(each.end + shift), text=one(each.text))
        for each in mention.arguments
        if each.start >= block.opening
    )
    pieces = tuple((start + shift, end + shift) for start, end in mention.pieces)
    start, end = mention.start + shift, mention.end + shift
    return replace(
        mention, start=start, end=end, text=one(mention.text), pieces=pieces, chain=chain, arguments=arguments
    )
