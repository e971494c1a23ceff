"""The table of place names that `recipes/gazetteer.py` builds from GeoNames.

The file is a line of JSON, which gives each block's first key and its offset, and then the blocks. A block is a few
dozen rows of tab-separated text, sorted by key and compressed with zlib. Opening the table therefore parses only
that line, and a look-up inflates one block. The packages that it is built from take seconds and hundreds of
megabytes to load.
"""

import json
import re
import unicodedata
import zlib
from bisect import bisect_right
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("gazetteer.bin")
COUNTRY, PROVINCE, DISTRICT, TOWN = range(4)
# How a key stands to its place. A WORD is a name that is also an ordinary word, such as Police or Reading.
NAME, ALIAS, WORD, ABBREVIATION, DEMONYM = "", "a", "w", "b", "d"
# Words for a kind of area, which a name may have or lack.
AREA_WORDS = (
    "province|state|region|governorate|oblast|krai|prefecture|district|county|department|territory|division"
    "|municipality|parish|borough|canton|emirate"
)

_LETTERS = str.maketrans(
    {"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae", "ð": "d", "þ": "th", "ħ": "h", "ə": "e", "&": " and "}
)
_SHORT = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}


class Entry(NamedTuple):
    """One place that a key can mean."""

    name: str
    level: int
    # The country, province and district that it is or lies in, as far as known: ("US",), ("US", "US.4", "US.4.17").
    areas: tuple[str, ...]
    latitude: float
    longitude: float
    size: float  # log10 of its population, and more for a capital
    usage: str

    def contains(self, other: "Entry") -> bool:
        return self.level < other.level and self.areas[-1] in other.areas


def key_of(name: str) -> str:
    """Spell a name without its case, accents and punctuation."""
    name = name.casefold()
    if not name.isascii() or "&" in name:
        name = unicodedata.normalize("NFKD", name).translate(_LETTERS)
    words = re.sub(r"[.'’‘`ʻʼʿʾ\u0300-\u036f]", "", name).replace("-", " ").split()
    return " ".join(_SHORT.get(word, word) for word in words)


def capital_key(country: str) -> str:
    return f"capital:{country}"


@lru_cache(maxsize=1 << 14)
def look_up(key: str) -> tuple[Entry, ...]:
    """Return the places of a key, a country first and then by size."""
    firsts, offsets, blocks = _table()
    block = max(bisect_right(firsts, key) - 1, 0)
    rows = zlib.decompress(blocks[offsets[block] : offsets[block + 1]]).decode()
    start = rows.find(f"\n{key}\n")
    if start < 0 or not key:
        return ()
    entries = []
    for row in rows[start + len(key) + 2 :].split("\n"):
        if not row.startswith("\t"):
            break
        _, name, level, area, latitude, longitude, size, usage = row.split("\t")
        parts = area.split(".")
        areas = tuple(".".join(parts[: depth + 1]) for depth in range(len(parts)))
        position = int(latitude) / 100, int(longitude) / 100
        entries.append(Entry(name or key.title(), int(level), areas, *position, int(size) / 10, usage))
    return tuple(entries)


@cache
def _table() -> tuple[list[str], list[int], bytes]:
    with TABLE.open("rb") as file:
        firsts, offsets = json.loads(file.readline())
        return firsts, offsets, file.read()
