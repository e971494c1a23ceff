"""The sentences that users see: in tables, BIO and CoNLL files, and pages."""

import re
from itertools import pairwise

from corevent.document import Span
from corevent.text.words import paragraph_starts

_BREAK = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*+(?=\s++["'“‘(\[]*+[^\sa-z])|\n[ \t\r]*+\n""")
_ITEM = re.compile(
    r"^[ \t]*+(?:[•◦▪‣●○■►➢✓\uf0b7]|(?:[-+*·–]|#{1,6}|\(?\d\d?[.)]|\(?(?:[a-h]|[ivx]{1,4})\))(?=[ \t]))",
    re.MULTILINE,
)
_HEADING = re.compile(r"^#{1,6}[ \t].*", re.MULTILINE)
_OTHER_LINE_ENDS = re.compile("\r(?![\r\n])|[\v\f\x85\u2028\u2029]")
_ABBREVIATION = re.compile(
    r"\b(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Mt|[JS]r|vs|No|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.\Z"
)


def sentence_spans(text: str) -> list[Span]:
    """Cut a text at full stops and before paragraphs and list items, and trim the white space off each sentence."""
    text = _OTHER_LINE_ENDS.sub("\n", text)
    items = list(_ITEM.finditer(text))
    ends = {
        found.end()
        for found in _BREAK.finditer(text)
        if not _ABBREVIATION.search(text, max(0, found.end() - 6), found.end())
    }
    # The full stop of an item's number ends nothing.
    ends -= {item.end() for item in items}
    ends |= {*paragraph_starts(text), *(item.start() for item in items)}
    ends |= {heading.end() for heading in _HEADING.finditer(text)}
    spans = []
    for start, end in pairwise([0, *sorted(ends), len(text)]):
        if (sentence := text[start:end]).strip():
            spans.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
    return spans
