"""Users' text, made safe to show."""

import re

# Controls but tab and line feed, the marks that reorder text, line separators, and unpaired surrogates.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str, *, encoding: str = "utf-8") -> str:
    r"""Spell out, as `\x1b`, each character that a terminal would obey or that `encoding` lacks.

    Tabs and line breaks stay. Hand the result to Rich inside a `Text`, so that it is not read as markup.
    """
    spelt = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    return spelt.encode(encoding, "backslashreplace").decode(encoding)


def one_line(text: str, *, encoding: str = "utf-8") -> str:
    """Make a name or a label printable on a single line."""
    return " ".join(printable(text, encoding=encoding).split())
