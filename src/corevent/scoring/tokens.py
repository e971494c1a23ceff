"""TAC's token mode (2014 and 2015), in which a nugget is a set of tokens."""

import re
from collections.abc import Sequence

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.text.tokens import TOKENS, Tokens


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
                    "Correct or remove it."
                ) from None
    if not needed:
        return None
    for document in (document for document in documents if document.has_text):
        return Tokens([word.span() for word in re.finditer(r"\w+|[^\w\s]", document.text)]), document.text
    raise CoreventError(
        f"the 2015 scorers count tokens, and document {documents[0].id!r} came with neither tokens nor text. "
        "Name their folder with --token-tables or --source-texts."
    )
