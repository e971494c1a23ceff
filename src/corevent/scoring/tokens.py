"""TAC's token mode (2014 and 2015), in which a nugget is a set of tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from corevent.document import Document, Span

TOKENS = "tac_tokens"
"""The key of `Document.extra` under which the TBF reader keeps the start and end of each token."""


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


def words(document: Document) -> list[Span]:
    """Split a text that has no token table into words and punctuation marks."""
    return [match.span() for match in re.finditer(r"\w+|[^\w\s]", document.text)]


def _nested(first: Span, second: Span) -> bool:
    return (first[0] - second[0]) * (first[1] - second[1]) <= 0
