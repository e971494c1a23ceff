"""TAC's token mode (2014 and 2015), in which a nugget is a set of tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from corevent.document import Document, Span
from corevent.errors import CoreventError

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


def tokens_of(documents: Sequence[Document], *, needed: bool) -> tuple[Tokens, str] | None:
    """Return the tokens, and their text, of the first document that was read with a token table.

    Failing that, where they are `needed`, a text is split into words and punctuation marks.
    """
    for document in documents:
        if table := document.extra.get(TOKENS):
            try:
                return Tokens([(int(start), int(end)) for start, end in table]), document.text
            except (TypeError, ValueError):
                raise CoreventError(
                    f"document {document.id!r}: {TOKENS} must list each token's start and end. "
                    "Mend or remove it."
                ) from None
    if not needed:
        return None
    for document in (document for document in documents if document.has_text):
        return Tokens([word.span() for word in re.finditer(r"\w+|[^\w\s]", document.text)]), document.text
    raise CoreventError(
        f"the 2015 scorers count tokens, and document {documents[0].id!r} came with neither tokens nor text. "
        "Name their folder with --token-tables or --source-texts."
    )


def _nested(first: Span, second: Span) -> bool:
    return (first[0] - second[0]) * (first[1] - second[1]) <= 0
