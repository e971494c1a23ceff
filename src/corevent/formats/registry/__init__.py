"""The formats, and how each is recognised.

A format is one module or package of `formats`, imported when first used. It provides some of:

`read(source: Source) -> Iterator[Document | InputError]`
    Reads one file. It yields an error for a bad record that it can pass, and raises one when
    the rest of the file is lost. It may ignore annotations when `source.annotations` is false.

`companions(source: Source) -> Iterator[Path | None]`
    Only for a format of several files: finds the other files that `read` will open.

`write(documents: Iterable[Document], output: Output) -> None`
    Writes to `output.stream`, one document at a time. The module's `HOLDS` names the layers of
    `layers.LAYERS` that it keeps; the others, and whatever it passes to `output.lose`, are warned of.

Decoding, gzip, limits, repeated ids, filters and atomic output are not a format's concern.
"""

import importlib
import re
from dataclasses import dataclass
from types import ModuleType
from typing import Literal

from corevent.errors import CoreventError


@dataclass(frozen=True)
class Format:
    """A format's name, the endings of its files, and a pattern that matches how they begin.

    A format that is not read as text has a `signature`, which matches its first bytes.
    """

    name: str
    suffixes: tuple[str, ...]
    opening: str | None = None
    signature: bytes | None = None


_XML = r"(?:\s*+<[?!][^>]*+>|\s*+\]>)*+\s*+"
# Among the headers must be one that only a mail program writes, since memos begin with "From:" too.
_MAIL = rb"(?i)(?:From .*\n)?(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?(?:MIME-Version|Message-ID|Content-Transfer-Encoding):"

# Where several patterns match, the first wins.
_FORMATS = (
    Format("tbf", (".tbf",), r"(?:\s*+#(?!BeginOf).*+)*+\s*+#BeginOfDocument"),
    Format("conll", (".conll", "_conll"), r"\s*#\s*begin document"),
    Format("brat", (".ann",)),
    Format("ere", (".rich_ere.xml", ".event_hoppers.xml", ".event_nuggets.xml"), _XML + r"<deft_ere"),
    Format("ace", (".apf.xml",), _XML + r"<source_file\b"),
    Format("cat", (), _XML + r"<Document\b[^>]*\bdoc_name="),
    Format("uima", (".xmi",), _XML + r"<xmi:XMI\b"),
    Format("webpage", (".html", ".htm", ".xhtml")),
    Format("markup", (".sgm", ".sgml", ".xml", ".cmp.txt"), f"(?i){_XML}<(?:doc|html|post|headline)[ >]"),
    Format("mail", (".eml", ".mbox", ".mht", ".mhtml"), signature=_MAIL),
    Format("pdf", (".pdf",), signature=rb"%PDF-"),
    Format("docx", (".docx", ".docm"), signature=rb"(?s)PK\x03\x04.*?word/(?:document|_rels)"),
    Format(
        "spreadsheet",
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        signature=rb"(?s)PK\x03\x04.*?(?:xl/w|opendocument\.spreadsheet)",
    ),
    Format("parquet", (".parquet", ".pq"), signature=rb"PAR1\x15"),
    Format("jsonl", (".jsonl", ".ndjson", ".json"), r'\s*+\[?\s*+\{\s*+"(?:[^"\\\n]|\\.)*+"\s*:'),
    Format("maven", ()),
    Format("casie", ()),
    Format("labelstudio", ()),
    Format("doccano", ()),
    Format("prodigy", ()),
    Format("bio", (".bio", ".iob", ".iob2")),
    Format("csv", (".csv", ".tsv")),
    Format("text", (".txt", ".text", ".md")),
)

FORMATS = {format.name: format for format in _FORMATS}
READABLE = tuple(sorted(FORMATS))
WRITABLE = ("bio", "brat", "conll", "csv", "doccano", "html", "jsonl", "labelstudio", "prodigy", "tbf")

_ALIASES = {
    "read": {"tsv": "csv", "txt": "text", "json": "jsonl", "html": "markup"}
    | {"label-studio": "labelstudio", "inception": "uima", "xmi": "uima"}
    | dict.fromkeys(["xlsx", "xls", "ods"], "spreadsheet")
    | dict.fromkeys(["eml", "mbox", "mhtml"], "mail"),
    "write": {"tsv": "csv", "json": "jsonl", "label-studio": "labelstudio"},
}


def module(name: str) -> ModuleType:
    """Import the module of a format."""
    return importlib.import_module(f"corevent.formats.{name}")


def usual_name(name: object, verb: Literal["read", "write"]) -> str:
    """Check the name of a format to read or to write, and return its usual spelling."""
    names = READABLE if verb == "read" else WRITABLE
    if (usual := _ALIASES[verb].get(str(name).lower(), str(name).lower())) not in names:
        raise CoreventError(f"corevent cannot {verb} the format {name!r}. Choose from: {', '.join(names)}")
    return usual


def by_name(file_name: str) -> str | None:
    """Name the format that a file's ending suggests."""
    name = file_name.lower().removesuffix(".gz")
    return next((format.name for format in _FORMATS if name.endswith(format.suffixes)), None)


def by_signature(opening: bytes) -> str | None:
    """Name the format that a file's first bytes show."""
    shown = (format.name for format in _FORMATS if format.signature and re.match(format.signature, opening))
    return next(shown, None)


def by_content(head: str) -> str | None:
    """Name the format that a file's first characters show."""
    shown = (format.name for format in _FORMATS if format.opening and re.match(format.opening, head))
    return next(shown, None)
