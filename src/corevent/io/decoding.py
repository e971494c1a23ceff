"""Telling the encoding of some bytes, and whether they are text at all."""

import math
import re

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# In each of them, a character ends after two plain bytes at an even offset.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:..)*[\x00-\x7f]{2}")

# Bytes that cannot be decoded become lone surrogates, so that an error can name their line.
_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_WIDE_WORDS = re.compile(rb"(?:[ -~]\0){4}")
# Read as UTF-16, these pass for Chinese, which itself seldom spells so much.
_PLAIN_WORDS = re.compile(
    rb"[a-z] [a-z]{2,}[ .,][A-Za-z\n]|[a-z]{4}(?:[.!?]?\n|[.!?]\Z)|[ -~]\r\n|[ -~]{3}\n+\Z"
    rb"|[A-Z]{2} [A-Z]{2,} [A-Z]{2}"
)
_DOCUMENT_SIGNATURES = ("%PDF-", "PK\x03\x04", "{\\rtf")


def detect(sample: bytes, *, whole: bool) -> str:
    """Name the encoding of a file, or of a `sample` of it that may end inside a character."""
    from charset_normalizer import from_bytes

    if not whole:
        sample = found[0] if (found := _WHOLE_CHARACTERS.match(sample)) else b""
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    # Not `best()`, which takes some valid UTF-8, such as "£5", for Windows-1252.
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")


def is_mixed(block: bytes, encoding: str) -> bool:
    """Say whether UTF-16 meets another encoding, as when a Windows shell appends to a file. Both would decode."""
    if encoding == "utf_16":
        return bool(_PLAIN_WORDS.search(block))
    return b"\0" in block and bool(_WIDE_WORDS.search(block))


def first_undecoded(text: str) -> int | None:
    """Find the first byte that was not valid in the chosen encoding."""
    found = None if text.isascii() else _UNDECODED.search(text)
    return found.start() if found else None


def is_binary(head: str) -> bool:
    """Say whether a file that begins like this is something other than text."""
    has_nuls = head.count("\0") > max(1, len(head) // 100)
    has_controls = len(_CONTROL.findall(head)) > max(2, len(head) // 20)
    return has_nuls or has_controls or head.startswith(_DOCUMENT_SIGNATURES)
