"""Turning a stream of bytes into text, a block at a time."""

import codecs
import math
import re
from collections.abc import Iterator
from itertools import chain

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# In each of them, a character ends after two plain bytes at an even offset.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:..)*[\x00-\x7f]{2}")
# Any bytes pass for Windows-1252, so UTF-8 with one stray byte would be garbled in silence.
_SURELY_UTF8 = re.compile(rb"\xe2\x80[\x90-\xa6]|\xc3[\xa0-\xbf]|\xef\xbb\xbf")  # quote, accent, mark

# Bytes that cannot be decoded become lone surrogates, so that an error can name their line.
_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_DOCUMENT_SIGNATURES = ("%PDF-", "PK\x03\x04", "{\\rtf")


def decode(blocks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    """Yield the text of some bytes. The encoding is chosen at the first block that is not plain ASCII."""
    for block in blocks:
        if encoding is None and block.isascii():
            yield block.decode("ascii")
            continue
        following = next(blocks, b"")
        chosen = encoding or _encoding(block + following, whole=not following)
        rest = map(_not_utf8, blocks) if encoding is None and chosen == "cp1252" else blocks
        yield from codecs.iterdecode(chain([block, following], rest), chosen, "surrogateescape")


def first_undecoded(text: str) -> int | None:
    """Find the first byte that was not valid in the chosen encoding."""
    found = None if text.isascii() else _UNDECODED.search(text)
    return found.start() if found else None


def is_binary(head: str) -> bool:
    """Say whether a file that begins like this is something other than text."""
    has_nuls = head.count("\0") > max(1, len(head) // 100)
    has_controls = len(_CONTROL.findall(head)) > max(2, len(head) // 20)
    return has_nuls or has_controls or head.startswith(_DOCUMENT_SIGNATURES)


def _encoding(sample: bytes, *, whole: bool) -> str:
    from charset_normalizer import from_bytes

    candidates = _ENCODINGS[:2] if _SURELY_UTF8.search(sample) else _ENCODINGS
    if not whole:
        sample = found[0] if (found := _WHOLE_CHARACTERS.match(sample)) else b""
    matches = from_bytes(sample, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    # The library's own ranking misreads texts of a few words.
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")


def _not_utf8(block: bytes) -> bytes:
    if _SURELY_UTF8.search(block):
        raise UnicodeError("UTF-8 follows Windows-1252")
    return block
