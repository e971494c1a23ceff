"""Turning a stream of bytes into text, a block at a time."""

import codecs
import math
import re
from collections.abc import Iterator
from itertools import chain

_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]
_LAST_CHARACTER = re.compile(rb"[\xc0-\xf7][\x80-\xbf]{0,3}\Z")
_UTF8_QUOTE_OR_ACCENT = re.compile(rb"\xe2\x80[\x90-\xa6]|\xc3[\xa0-\xbf]")

# Bytes that cannot be decoded become lone surrogates, so that an error can name their line.
_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_DOCUMENT_SIGNATURES = ("%PDF-", "PK\x03\x04", "{\\rtf")


def decode(blocks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    """Yield the text of some bytes. The encoding is chosen at the first block that is not plain ASCII."""
    for block in blocks:
        if encoding is None and block.isascii() and not _is_wide(block):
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
    has_controls = head.count("\0") > len(head) // 100 or len(_CONTROL.findall(head)) > max(
        2, len(head) // 20
    )
    return has_controls or head.startswith(_DOCUMENT_SIGNATURES)


def _encoding(sample: bytes, *, whole: bool) -> str:
    from charset_normalizer import from_bytes

    # Taking damaged UTF-8 for Windows-1252 would garble its good lines, and hide the bad one.
    wide = _is_wide(sample)
    candidates = _WIDE if wide else _NARROW[:1] if _UTF8_QUOTE_OR_ACCENT.search(sample) else _NARROW
    if not whole:
        sample = sample[: sample.rfind(b" ") & ~1] if wide else _LAST_CHARACTER.sub(b"", sample)
    # The library's own ranking misreads short texts, so the first candidate that fits is taken.
    matches = from_bytes(sample, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    fitting = {match.encoding for match in matches if match.bom or not wide or _is_latin(str(match))}
    return next((name for name in candidates if name in fitting), "utf_8")


def _not_utf8(block: bytes) -> bytes:
    if _UTF8_QUOTE_OR_ACCENT.search(block):
        raise UnicodeError("UTF-8 follows Windows-1252")
    return block


def _is_wide(sample: bytes) -> bool:
    return sample.count(0) > len(sample) // 4 or sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _is_latin(text: str) -> bool:
    return 2 * len(text.encode("ascii", "ignore")) > len(text)
