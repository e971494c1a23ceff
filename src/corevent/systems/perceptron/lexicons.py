"""NOMLEX and VerbNet, reduced to what the features ask of them."""

import re
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from corevent.errors import InputError

# VerbNet 3.3 unpacks to 4 MB, and NOMLEX is smaller.
_LARGEST = 100_000_000
_NOMLEX_ENTRY = re.compile(r"\(\s*nom\w*\s+(?=:)")
_NOMLEX_FIELDS = [
    re.compile(field) for field in (r':orth\s+"(.+?)"', r':verb\s+"(.+?)"', r":nom-type[\s(]+([\w-]+)")
]


@dataclass(frozen=True)
class Lexicons:
    """Either table is empty when its lexicon is off."""

    nomlex: dict[str, list[str]] = field(default_factory=dict)
    """For each noun, its verb and the kind of nominalisation, such as verb-nom or subject."""
    verbnet: dict[str, list[str]] = field(default_factory=dict)
    """For each verb, the numbers of its classes, such as 13.1."""


def read_nomlex(path: str) -> dict[str, list[str]]:
    """Read the nominalisations in NOMLEX's Lisp notation. A noun's first entry counts."""
    from charset_normalizer import from_path

    try:
        _check_size(path, Path(path).stat().st_size)
        text = str(from_path(path).best() or "").lower()
    except OSError as error:
        raise InputError(path, f"{error.strerror}. Give the path of NOMLEX's text file.") from error
    nouns: dict[str, list[str]] = {}
    for entry in _NOMLEX_ENTRY.split(text):
        noun, verb, kind = (pattern.search(entry) for pattern in _NOMLEX_FIELDS)
        if noun and verb:
            nouns.setdefault(noun[1], [verb[1], kind[1] if kind else ""])
    if not nouns:
        raise InputError(path, 'this is not NOMLEX, whose entries begin like (NOM :ORTH "abandonment".')
    return nouns


def read_verbnet(path: str) -> dict[str, list[str]]:
    """Read the members of each class in a zip of VerbNet's XML files. Subclasses count as their class."""
    from defusedxml.ElementTree import ParseError, fromstring

    classes = defaultdict(set)
    place = path
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
            for name in archive.namelist():
                if name.lower().endswith(".xml") and not PurePosixPath(name).name.startswith("."):
                    place = f"{path}, {name}"
                    root = fromstring(archive.read(name))
                    for member in root.iter("MEMBER"):
                        classes[member.get("name", "").lower()].add(root.get("ID", "").partition("-")[2])
    except (OSError, zipfile.BadZipFile, zlib.error, ParseError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(place, f"{reason}. Give a zip of VerbNet's XML files, as NLTK packs it.") from error
    if not classes:
        raise InputError(path, "this is not VerbNet: no XML file in it lists the members of a verb class.")
    return {verb: sorted(numbers) for verb, numbers in sorted(classes.items())}


def _check_size(path: str, size: int) -> None:
    if size > _LARGEST:
        raise InputError(
            path, f"it holds {size:,} bytes, and a lexicon may hold {_LARGEST:,}. Check the path."
        )
