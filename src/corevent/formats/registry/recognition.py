"""Telling a file's format from its name and its first characters."""

import re
from pathlib import Path

from corevent.formats import registry
from corevent.formats.registry.source import Source

_CASIE = re.compile(r'(?<!\\)"cyberevent"\s*:|(?<!\\)"sourcefile"\s*:')
_MAVEN = re.compile(r'(?<!\\)"content"\s*:\s*\[\s*\{\s*"(?:sentence|tokens)"|(?<!\\)"tokens"\s*:\s*\[\s*\[')
_CAS = re.compile(r'\s*\{\s*"%(?:HEADER|TYPES|FEATURE_STRUCTURES|VIEWS)"')
_CONTENT_KEY = re.compile(r'(?<!\\)"content"\s*:')
_TEXT_KEY = re.compile(r'(?<!\\)"text"\s*:')
_BIO_LINE = re.compile(r"\S+(?:[ \t]+\S+)*?[ \t]+(?:O|[BI]|[BIES]-\S+)\s*")
_SAMPLE = 1 << 16
_PAGE = re.compile(r"(?i)<(?:!doctype html|html[\s>])")
_TAC_SOURCE = re.compile(r"(?i)\s*<(?:doc|post|headline)[ >]")
_CONLLU = re.compile(r"(?:\s*+#.*+)*+\s*+1(?:-\d+)?(?:\t[^\t\n]++){5}\t(?:\d++|_)(?:\t[^\t\n]++){3}\n")
_WORKBOOKS = (b"PK", b"\xd0\xcf\x11\xe0")
_NO_CONLLU = "this is CoNLL-U, which corevent does not read. Convert it to CoNLL-2012, or give its text."
# What these hold would pass for text, or be called only "binary".
_UNREAD = {
    ".conllu": _NO_CONLLU,
    ".conllup": _NO_CONLLU,
    **{
        suffix: f"corevent does not read {suffix} files. Save it as .docx."
        for suffix in (".doc", ".odt", ".rtf", ".pages")
    },
    **{
        suffix: f"corevent does not read {suffix} files. Save the mail as .eml or .mbox."
        for suffix in (".msg", ".pst", ".emlx")
    },
    **dict.fromkeys(
        (".zip", ".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz", ".zst", ".warc"),
        "this is an archive. Unpack it, and name the folder.",
    ),
}


def recognise(source: Source) -> str:
    """Name a file's format. Content decides only where the name leaves room for it."""
    named = registry.by_name(source.path.name)
    signed = registry.by_signature(source.opening)
    # A workbook may embed a Word file, and a Word file a workbook.
    is_either = {signed, named} == {"docx", "spreadsheet"} and b"/embeddings/" in source.opening
    if signed and not is_either and (signed != "mail" or named in (None, "text")):
        return signed
    if named == "spreadsheet" and b"\n" in source.opening and not source.opening.startswith(_WORKBOOKS):
        # Databases export tables of text under this name, since Excel opens them all the same.
        if source.head.lstrip().startswith("<"):
            raise source.error(
                "this is HTML or XML under a spreadsheet's name. Open it, and save it as .xlsx."
            )
        return "csv"
    if named is not None and registry.FORMATS[named].signature:
        return named
    if reason := _UNREAD.get(Path(source.path.name.lower().removesuffix(".gz")).suffix):
        raise source.error(reason)
    name = _text_format(named, source)
    if name in ("text", "conll", "csv") and _CONLLU.match(source.head):
        raise source.error(_NO_CONLLU)
    if name == "webpage" and _TAC_SOURCE.match(source.head):
        return "markup"
    return "webpage" if named is None and name == "markup" and _PAGE.search(source.head[:2000]) else name


def _text_format(named: str | None, source: Source) -> str:
    head = source.head[:_SAMPLE]
    shown = registry.by_content(head)
    if named == "jsonl" or (named in (None, "text") and shown == "jsonl"):
        return _json_dialect(head, source)
    if named in ("markup", "webpage") and shown in ("ere", "ace", "cat", "uima"):
        return shown
    if named in (None, "text", "csv", "conll") and shown in ("tbf", "conll"):
        return shown
    if named in (None, "text", "csv", "conll") and _is_bio(head):
        return "bio"
    if named is None:
        return shown or ("csv" if _has_header(head, source.options.text_field) else "text")
    return shown or named if named == "text" else named


def _json_dialect(head: str, source: Source) -> str:
    if _CAS.match(head):
        return "uima"
    if source.options.text_field is None:
        if _CASIE.search(head) and _CONTENT_KEY.search(head):
            return "casie"
        if _MAVEN.search(head) and not _TEXT_KEY.search(head.lstrip().partition("\n")[0]):
            return "maven"
    return "jsonl"


def _is_bio(head: str) -> bool:
    lines = [line for line in head[:2000].splitlines() if line.strip()][: None if len(head) < 2000 else -1]
    rows = [line for line in lines if not line.startswith(("# ", "-DOCSTART-"))]
    if len(rows) < 2:
        return head.startswith("-DOCSTART-")
    tags = {row.split()[-1] for row in rows}
    is_regular = len({len(row.split()) for row in rows}) == 1 and all(map(_BIO_LINE.fullmatch, rows))
    return is_regular and (any("-" in tag for tag in tags) or ("O" in tags and len(rows) > 2))


def _has_header(head: str, text_field: str | None) -> bool:
    """Say whether a nameless input begins with the header of a table."""
    cells = [cell.strip('" \r').casefold() for cell in re.split("[,;\t]", head.partition("\n")[0])]
    if text_field is not None:
        return text_field.casefold() in cells
    return len(cells) > 1 and "text" in cells and all(cell.count(" ") < 2 for cell in cells)
