"""CoNLL-2012's coreference columns, as the reference scorer reads them.

A line is a token, and its last column opens and closes mentions: `(7`, `7)`, `(7)`. The text is rebuilt with
a space between tokens and a line for each sentence.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from corevent.document import Document, Mention, Span
from corevent.errors import InputError
from corevent.formats.registry.output import Output, named
from corevent.formats.registry.source import Source
from corevent.io.notes import shorten
from corevent.text.tokens import TOKENISED, tokenise

HOLDS = ("text", "chain")

_MARKER = re.compile(r"#\s*(?:(begin)|end) document\b\s*(.*)", re.IGNORECASE)
_NAME = re.compile(r"\((.*)\);?(?: part (\d+))?")
_PART = re.compile(r"(.*); part (0*[1-9]\d{0,8})")
_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
_BRACKETS = re.compile(r"(?:(?:\(\d++\)?|\d++\))\|?)+")
_FILLERS = {"-", "_", "*"}
_WORD_COLUMN = 3


def read(source: Source) -> Iterator[Document | InputError]:
    """Read each block from `#begin document` to `#end document`. A later part's id ends in "; part 001"."""
    header: tuple[int, str] | None = None
    lines: list[tuple[int, str]] = []
    for number, raw in source.lines():
        line = raw.strip()
        if not (marker := _MARKER.fullmatch(line)):
            if header is not None:
                lines.append((number, line))
            elif line and not line.startswith("#"):
                reason = 'this line is in no document. Put "#begin document (ID)" above it.'
                raise source.error(reason, number)
        elif marker[1]:
            if header is not None:
                break
            header, lines = (number, _id(marker[2]) or source.stem), []
        elif header is None:
            raise source.error("this line ends no document. Remove it.", number)
        else:
            yield source.attempt(header[0], _document, header[1], lines, source)
            header = None
    if header is not None:
        raise source.error(f'the document "{shorten(header[1])}" has no "#end document". Add it.', header[0])


def write(documents: Iterable[Document], output: Output) -> None:
    """Write five columns: document, part, token number, word and coreference."""
    for name, document in named(documents, output):
        base, part = found.groups() if (found := _PART.fullmatch(name)) else (name, "000")
        sentences = tokenise(document)
        cells = _cells(document, [token for sentence in sentences for token in sentence], output)
        words = [[document.text[start:end] for start, end in sentence] for sentence in sentences]
        if "\n".join(map(" ".join, words)) != document.text:
            output.lose("the spacing of the text")
        label = re.sub("^#| ", "_", base)
        lines = [f"#begin document ({base}); part {part}"]
        for sentence in words:
            lines += [f"{label}\t{int(part)}\t{n}\t{word}\t{next(cells)}" for n, word in enumerate(sentence)]
            lines.append("")
        output.stream.write("\n".join([*lines, "#end document", ""]))


def _id(name: str) -> str:
    if not (found := _NAME.fullmatch(name)):
        return name
    return f"{found[1]}; part {found[2]}" if (found[2] or "").strip("0") else found[1]


def _document(id: str, lines: Sequence[tuple[int, str]], source: Source) -> Document:
    parts: list[str] = []
    tokens: list[tuple[int, Span, str]] = []
    length, gap = 0, ""
    for number, line in lines:
        if not line:
            gap = "\n" if parts else ""
        elif not line.startswith("#"):
            cells = line.split("\t") if "\t" in line else line.split()
            word = (cells[min(_WORD_COLUMN, len(cells) - 2)].strip() if len(cells) > 1 else "") or "_"
            parts += [gap, word]
            length += len(gap) + len(word)
            tokens.append((number, (length - len(word), length), cells[-1].strip()))
            gap = " "
    mentions = _mentions(tokens, source) if source.annotations else ()
    return Document("".join(parts), mentions, id=id, extra={TOKENISED: True})


def _mentions(tokens: Sequence[tuple[int, Span, str]], source: Source) -> list[Mention]:
    chains: dict[str, int] = {}
    opened: dict[str, list[tuple[int, int]]] = defaultdict(list)
    found: list[tuple[Span, int]] = []
    for number, (start, end), cell in tokens:
        for opens, name, closes in _brackets(cell, source, number):
            chain = chains.setdefault(name, len(chains))
            if opens:
                opened[name].append((number, start))
            if closes:
                if not opened[name]:
                    reason = f'"{shorten(name)})" closes no mention. Open one, or remove it.'
                    raise source.error(reason, number)
                found.append(((opened[name].pop()[1], end), chain))
    for name, starts in opened.items():
        if starts:
            raise source.error(f'"({shorten(name)}" is never closed. Close it, or remove it.', starts[0][0])
    # Like the reference scorer, keep a repeated mention in the chain that appears first.
    kept = dict(sorted(found, reverse=True))
    source.notes.add("mentions that repeat another's span were left out", source.name, len(found) - len(kept))
    return [Mention(*span, chain=chain) for span, chain in sorted(kept.items())]


def _brackets(cell: str, source: Source, line: int) -> list[tuple[str, str, str]]:
    """List a cell's brackets in the reference scorer's order: whole mentions, then starts, then ends."""
    if cell in _FILLERS:
        return []
    if not _BRACKETS.fullmatch(cell):
        fix = 'It must be "-", or chains such as "(7", "7)" or "(7)|(2".'
        raise source.error(f'the last column is "{shorten(cell)}". {fix}', line)
    return sorted(_BRACKET.findall(cell), key=lambda bracket: (not bracket[0], not bracket[2]))


def _cells(document: Document, tokens: Sequence[Span], output: Output) -> Iterator[str]:
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for chain, spans in _chains(document, tokens, output).items():
        for first, last in _nesting(spans, output):
            opening[first].append(f"({chain})" if first == last else f"({chain}")
            if first != last:
                closing[last].append(f"{chain})")
    return ("|".join(opening.get(n, []) + closing.get(n, [])) or "-" for n in range(len(tokens)))


def _chains(document: Document, tokens: Sequence[Span], output: Output) -> dict[int, list[Span]]:
    """Give each chain its mentions, by their first and last tokens."""
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    spare = count(len(document.mentions))
    chains: dict[int, list[Span]] = defaultdict(list)
    seen = set()
    for mention in document.mentions:
        span = bisect_right(ends, mention.start), bisect_left(starts, mention.end) - 1
        if span[0] > span[1]:
            output.lose("mentions of white space alone")
        elif span in seen:
            output.lose("a second mention on one span")
        else:
            if mention.chain is None:
                output.lose("the absence of a chain (each such mention becomes an event of its own)")
            if (starts[span[0]], ends[span[1]]) != (mention.start, mention.end):
                output.lose("spans that are not whole tokens")
            seen.add(span)
            chains[next(spare) if mention.chain is None else mention.chain].append(span)
    return chains


def _nesting(spans: Iterable[Span], output: Output) -> Iterator[Span]:
    """Keep the mentions of a chain that brackets can tell apart: a close pairs with the latest open."""
    around: list[int] = []
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        while around and around[-1] < first:
            around.pop()
        if around and last > around[-1]:
            output.lose("mentions that cross another of their chain")
        else:
            around.append(last)
            yield first, last
