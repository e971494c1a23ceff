"""Tokens, for the formats that are laid out by them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from corevent.document import Document, Span
from corevent.text.sentences import sentence_spans

# In `Document.extra`: the text is a sentence a line, with spaces between its tokens.
TOKENISED = "tokenised"
# In `Document.extra`: the start and end of each token of a TAC token table.
TOKENS = "tac_tokens"

_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|\w[\w\u0300-\u036f]*(?:(?:[-'’]|(?<=\d)[.,:](?=\d))\w+)*|\.\.\.|\S")
_CLOSING = re.compile(r"[.,:;?!)\]%”’]|\.\.\.|''|n't|'(?:s|m|d|ve|ll|re)", re.IGNORECASE)
_OPENING = {"``", "$", "“", "‘", "(", "["}


class Tokens:
    """The tokens of one text, in order."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = spans
        self._starts = [start for start, _ in spans]
        self._reach = list(accumulate((end for _, end in spans), max))

    def covered(self, pieces: Sequence[Span]) -> list[int]:
        """Number the tokens that hold a piece or lie in one, as EvmEval's converter does."""
        return sorted(
            {
                index
                for start, end in pieces
                for index in range(bisect_right(self._reach, start), bisect_left(self._starts, end))
                if _nested((start, end), self.spans[index])
            }
        )


def tokenise(document: Document) -> list[list[Span]]:
    """Cut a document into sentences of tokens, so that mentions begin and end with tokens.

    A text that came as tokens keeps them.
    """
    text = document.text
    if document.extra.get(TOKENISED) is True:
        lines = [line.span() for line in re.finditer(r"\S.*", text)]
        return [[token.span() for token in re.compile(r"\S+").finditer(text, *line)] for line in lines]
    edges = sorted({edge for mention in document.mentions for span in mention.spans for edge in span})
    return [
        [piece for token in _TOKEN.finditer(text, *sentence) for piece in _cut(token.span(), edges)]
        for sentence in sentence_spans(text)
    ]


def join_tokens(tokens: Iterable[str]) -> tuple[str, list[Span]]:
    """Make a text of tokens, spaced about as people type, and say where each lies."""
    parts: list[str] = []
    spans: list[Span] = []
    length = 0
    for token in map(str.strip, tokens):
        if token and parts and parts[-1] not in _OPENING and not _CLOSING.fullmatch(token):
            parts.append(" ")
            length += 1
        parts += [token] if token else []
        spans.append((length, length + len(token)))
        length += len(token)
    return "".join(parts), spans


def join_sentences(sentences: Iterable[tuple[str, list[Span]]]) -> tuple[str, list[list[Span]]]:
    """Join sentences with spaces, and move the spans of their tokens along."""
    parts, tokens, length = [], [], 0
    for sentence, spans in sentences:
        parts.append(sentence)
        tokens.append([(length + start, length + end) for start, end in spans])
        length += len(sentence) + 1
    return " ".join(parts), tokens


def _cut(token: Span, edges: list[int]) -> Iterator[Span]:
    start, end = token
    return pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])


def _nested(first: Span, second: Span) -> bool:
    return (first[0] - second[0]) * (first[1] - second[1]) <= 0
