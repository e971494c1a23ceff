"""A token a line, with its BIO tag in the last column. `-DOCSTART-` lines part the documents."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from corevent.document import Document, Mention, Span
from corevent.formats.registry.layers import read_type, spell_type
from corevent.formats.registry.output import Output
from corevent.formats.registry.source import Source
from corevent.io.fields import percent_escape
from corevent.io.notes import shorten
from corevent.text.tokens import TOKENISED, tokenise

HOLDS = ("text", "type")

_START = "-DOCSTART-"
_TAG = re.compile(r"O|[BIESLU](?:-.+)?")

Row = tuple[list[str], int]


def read(source: Source) -> Iterator[Document]:
    id, first, is_alone = None, None, True
    sentences: list[list[Row]] = [[]]
    for number, line in source.lines():
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()
        if not any(cells):
            sentences.append([])
        elif cells[0].split()[0] == _START:
            if any(sentences) or id is not None:
                yield _document(source, f"{source.stem}:{first}" if id is None else id, sentences)
                is_alone = False
            id, first, sentences = _named(cells), number, [[]]
        elif not line.startswith("#") or (len(cells) > 1 and _TAG.fullmatch(cells[-1])):
            first = first or number
            sentences[-1].append((cells, number))
    if any(sentences) or id is not None:
        unnamed = source.stem if is_alone else f"{source.stem}:{first}"
        yield _document(source, unnamed if id is None else id, sentences)


def write(documents: Iterable[Document], output: Output) -> None:
    for document in documents:
        sentences = tokenise(document)
        tags = iter(_tags(document, [token for sentence in sentences for token in sentence], output))
        words = [[document.text[start:end] for start, end in sentence] for sentence in sentences]
        if "\n".join(map(" ".join, words)) != document.text:
            output.lose("the spacing of the text")
        id = percent_escape(r"[\s%]|^O\Z|^-", document.id)
        output.stream.write(f"{_START}\t{id}\tO\n\n")
        for sentence in words:
            output.stream.write("".join(f"{word}\t{next(tags)}\n" for word in sentence) + "\n")


def _named(cells: list[str]) -> str | None:
    """Read the id that we write between the marker and its tag. Others fill that column with -X- or O."""
    return unquote(cells[1]) if len(cells) == 3 and cells[1] not in ("-X-", "O") else None


def _document(source: Source, id: str, sentences: list[list[Row]]) -> Document:
    sentences = [sentence for sentence in sentences if sentence]
    is_numbered = all(len(cells) > 2 and cells[0].isdecimal() for rows in sentences for cells, _ in rows)
    lines, length = [], 0
    mentions: list[Mention] = []
    for rows in sentences:
        words = [cells[is_numbered] for cells, _ in rows]
        if source.annotations:
            mentions += _mentions(source, rows, words, length)
        lines.append(" ".join(words))
        length += len(lines[-1]) + 1
    return Document("\n".join(lines), mentions, id=id, extra={TOKENISED: True})


def _mentions(source: Source, rows: list[Row], words: list[str], start: int) -> list[Mention]:
    """Read BIO, and also IOB1, where I may open a mention, and BIOES."""
    found: list[tuple[int, int, str]] = []
    open_label = None
    for (cells, number), word in zip(rows, words, strict=True):
        if len(cells) < 2 or not _TAG.fullmatch(tag := cells[-1]):
            found_line = shorten(" ".join(cells))
            raise source.error(f'"{found_line}" must be a token, then a tag such as O or B-Attack.', number)
        end = start + len(word)
        if tag[0] in "IEL" and tag[2:] == open_label:
            found[-1] = found[-1][0], end, tag[2:]
        elif tag != "O":
            found.append((start, end, tag[2:]))
        open_label = tag[2:] if tag[0] in "BI" else None
        start = end + 1
    return [Mention(start, end, **read_type(label)) for start, end, label in found]


def _tags(document: Document, tokens: list[Span], output: Output) -> list[str]:
    """Tag each token. Where mentions overlap, the shortest is kept."""
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    tags = ["O"] * len(tokens)
    for mention in sorted(document.mentions, key=lambda mention: mention.end - mention.start):
        first, after = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
        if first >= after or any(tags[index] != "O" for index in range(first, after)):
            output.lose("mentions that overlap or have no token")
            continue
        label = spell_type(mention, output)
        tags[first:after] = [f"B-{label}"] + [f"I-{label}"] * (after - first - 1)
    return tags
