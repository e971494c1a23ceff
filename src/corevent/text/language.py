"""Noticing text that is not English, in which the models invent events."""

import re

from corevent.document import Document
from corevent.errors import warn

_SAMPLE = 3000
# On less, names decide: "José María Aznar met Jacques Chirac" passes for Spanish.
_LEAST_LATIN_LETTERS = 32
_LEAST_ENGLISH_PERCENT = 30
_ONLY_ENGLISH = (" the ", " and ", " that ", " with ", " said ")
_NOT_LETTERS = re.compile(r"https?://\S+|[@#]\w+|[\W\d_]+")
_LATIN = re.compile("[A-Za-zÀ-ɏḀ-ỿ]")


def is_foreign(text: str) -> bool:
    """Say whether a text is clearly in another language. A short or doubtful one is not."""
    if len(text) > _SAMPLE:  # Its beginning may be an abstract or a menu.
        text = " ".join(
            text[start : start + _SAMPLE // 3] for start in range(0, len(text), len(text) // 3 + 1)
        )
    # Most texts are settled here, at a hundredth of the cost. English has three times as many.
    if 200 * sum(map(text.count, _ONLY_ENGLISH)) > max(len(text), 400):
        return False
    import pycld2

    words = _NOT_LETTERS.sub(" ", text)
    letters, latin = len(words) - words.count(" "), _LATIN.subn("", words)[1]
    if 4 * latin < letters:
        return letters >= 4
    if latin < _LEAST_LATIN_LETTERS or _is_mostly_names(words):
        return False
    is_reliable, _, languages = pycld2.detect(words, isPlainText=True)
    english = sum(percent for _, code, percent, _ in languages if code in ("en", "sco"))
    return is_reliable and english < _LEAST_ENGLISH_PERCENT


def _is_mostly_names(words: str) -> bool:
    plain = sum(len(word) for word in words.split() if not word.istitle())
    return plain < _LEAST_LATIN_LETTERS // 3


class ForeignTexts:
    """Counts the documents that are not English, to warn of them once."""

    def __init__(self) -> None:
        self._count = 0
        self._first = ""

    def add(self, document: Document) -> None:
        if is_foreign(document.text):
            self._first = self._first if self._count else document.id
            self._count += 1

    def warn(self) -> None:
        if self._count:
            first = f"{self._first!r:.80}"
            which = (
                f"1 document ({first}) is"
                if self._count == 1
                else f"{self._count:,} documents (first {first}) are"
            )
            warn(f"{which} not English. corevent reads only English, so the events found there mean little.")
