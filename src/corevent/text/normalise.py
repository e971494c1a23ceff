"""Text as it really arrives, made plain for the model, with a way back to the original offsets.

PDFs split words at line ends and use ligatures. Web pages have entities, soft hyphens and zero-width
characters. Posts have styled letters, and addresses whose parts look like events.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corevent.text import hyphenation

Offsets = NDArray[np.int64]

ADDRESS = "@"
"""The one word that stands for a handle, a URL or a mail address."""

_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});")
_ODD = re.compile(
    # Invisible characters. A soft hyphen that was shown takes its line end with it.
    r"\xad[ \t]{0,8}\r?\n[ \t]{0,40}|[\xad\u200b-\u200f\u2060\ufeff]"
    # Ligatures; then letter-like, circled, full-width, mathematical and squared letters.
    r"|[\ufb00-\ufb06\u2102\u210a-\u210e\u2110-\u2113\u2115\u2119-\u211d\u2124\u2128\u212c\u212d\u212f-\u2134"
    r"\u24b6-\u24e9\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7ff\U0001f130-\U0001f149]"
)
_DOMAIN = r"(?:[\w-]{1,63}\.){1,8}"
_ADDRESS = re.compile(
    r"(?<![\w@])(?:"
    rf"(?:(?:https?|ftp)://|www\.|{_DOMAIN}(?:com|org|net|gov|edu|int|info|io|co|uk|au|ca|ly|tv)/)"
    r"""[^\s<>"“”]*[^\s<>"“”.,;:!?'’)\]]"""
    rf"|\w[\w.+%-]{{0,63}}@{_DOMAIN}[A-Za-z]{{2,}}"
    rf"|@(?=\d*[^\W\d])\w+(?:@{_DOMAIN}[A-Za-z]{{2,}})?)",
    re.IGNORECASE,
)
_ADDRESS_SIGN = re.compile(r"\.(?:[a-z]{2,4}/|(?<=www\.))", re.IGNORECASE)


@dataclass(frozen=True)
class Normalised:
    """A text made plain, and the edits that made it."""

    text: str
    passes: tuple[Offsets, ...] = ()
    """For each pass, a row an edit: its start and end after the pass, and before it."""

    def original(self, starts: Offsets, ends: Offsets) -> tuple[Offsets, Offsets]:
        """Carry spans back to the original text. One that touches a replacement covers all that was replaced."""
        for edits in reversed(self.passes):
            _, end, old_start, old_end = edits[edits[:, 0].searchsorted(starts, "right") - 1].T
            starts = np.where(starts < end, old_start, starts - end + old_end)
            _, end, _, old_end = edits[edits[:, 0].searchsorted(ends) - 1].T
            ends = np.maximum(ends - end, 0) + old_end
        return starts, ends

    def rewritten(self, pattern: re.Pattern[str], rewrite: Callable[[re.Match[str]], str]) -> "Normalised":
        """Make one more pass, which replaces each match."""
        # The first row changes nothing, and lets every offset find an edit before it.
        edits, done, shift = [(0, 0, 0, 0)], 0, 0
        parts: list[str] = []
        for match in pattern.finditer(self.text):
            if (new := rewrite(match)) != match[0]:
                start, end = match.span()
                parts += self.text[done:start], new
                edits.append((start + shift, start + shift + len(new), start, end))
                done, shift = end, shift + len(new) - (end - start)
        if not parts:
            return self
        return Normalised("".join(parts) + self.text[done:], (*self.passes, np.array(edits, np.int64)))


def normalise(text: str) -> Normalised:
    """Make a text plain. Each pass is made only if a quick look finds its sign."""
    done = Normalised(text)
    if "&" in text:
        done = done.rewritten(_ENTITY, _character)
    if not done.text.isascii():
        done = done.rewritten(_ODD, _plain)
    if "@" in done.text or "://" in done.text or _ADDRESS_SIGN.search(done.text):
        done = done.rewritten(_ADDRESS, lambda _: ADDRESS)
    if "-" in done.text or "‐" in done.text:
        done = done.rewritten(
            hyphenation.BREAK, lambda match: "" if hyphenation.splits_word(match) else match[0]
        )
    return done


def _character(match: re.Match[str]) -> str:
    import html.entities

    name = match[1]
    return html.unescape(f"&{name};") if name[0] == "#" else html.entities.html5.get(f"{name};", match[0])


def _plain(match: re.Match[str]) -> str:
    return "" if unicodedata.category(match[0][0]) == "Cf" else unicodedata.normalize("NFKC", match[0])
