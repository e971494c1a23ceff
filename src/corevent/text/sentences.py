"""The sentences that users see: in tables, BIO and CoNLL files, and pages."""

import re
from itertools import pairwise

from corevent.document import Span

_BREAK = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*+(?=\s++["'“‘(\[]*+[^\sa-z])|\n[ \t\r]*+\n""")
_ABBREVIATION = re.compile(
    r"\b(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Mt|[JS]r|vs|No|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.\Z"
)


def sentence_spans(text: str) -> list[Span]:
    """Cut a text at blank lines and full stops, and trim the white space off each sentence."""
    ends = [
        found.end()
        for found in _BREAK.finditer(text)
        if not _ABBREVIATION.search(text, max(0, found.end() - 6), found.end())
    ]
    spans = []
    for start, end in pairwise([0, *ends, len(text)]):
        if (sentence := text[start:end]).strip():
            spans.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
    return spans
