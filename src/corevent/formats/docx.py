"""Word's files: the text as it would be with every tracked change accepted."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse

from corevent.document import Document
from corevent.formats.registry.source import Source
from corevent.io.archives import open_zip

MOST_DEPTH = 250

# Deleted and moved text, tab stops, and a second copy of each text box, for older versions of Word.
_UNSEEN = {"del", "moveFrom", "pPr", "Fallback"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OLD_WORD = b"\xd0\xcf\x11\xe0"


def read(source: Source) -> Iterator[Document]:
    if source.opening.startswith(_OLD_WORD):
        raise source.error("this Word file has a password, or is an old .doc. Save it as .docx, with none.")
    with source.binary("a Word file") as file, open_zip(file, source) as archive:
        main = _main_part(archive)
        parts = [main, main.with_name("footnotes.xml"), main.with_name("endnotes.xml")]
        names = [str(part) for part in parts if part == main or str(part) in archive.namelist()]
        if "aFChunk" in _relations(archive, f"{main.parent}/_rels/{main.name}.rels"):
            source.notes.add(
                "Word files have embedded pages, which were left out (save them again in Word)", source.name
            )
        text = "\n\n".join(each for name in names for each in _paragraphs(archive.open(name), source))
    if not text:
        raise source.error("the Word file holds no text. If its pages are pictures, run OCR on them first.")
    yield source.document(text)


def _main_part(archive: ZipFile) -> PurePosixPath:
    target = _relations(archive, "_rels/.rels").get("officeDocument", "word/document.xml")
    return PurePosixPath(target.lstrip("/"))


def _relations(archive: ZipFile, name: str) -> dict[str, str]:
    """Map the kinds of the parts that a part refers to, to their names."""
    elements = iterparse(archive.open(name)) if name in archive.namelist() else ()
    return {each.get("Type", "").rpartition("/")[2]: each.get("Target", "") for _, each in elements}


def _paragraphs(part: IO[bytes], source: Source) -> Iterator[str]:
    """Yield the paragraphs, in tables and text boxes too. Elements are dropped as soon as they end."""
    parents, runs, unseen, length = [], [[""]], 0, 0
    for edge, element in iterparse(part, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if edge == "start":
            parents.append(element)
            unseen += tag in _UNSEEN
            if tag == "p":
                runs.append([])
            if len(parents) > MOST_DEPTH:
                raise source.error(f"the Word file is nested more than {MOST_DEPTH} deep. Save it as text.")
            continue
        parents.pop()
        unseen -= tag in _UNSEEN
        if parents:
            del parents[-1][:]
        if tag == "p":
            yield from filter(None, ["".join(runs.pop()).strip()])
        elif not unseen and (run := element.text if tag == "t" else _CHARACTERS.get(tag)):
            runs[-1].append(run)
            if (length := length + len(run)) > source.options.max_document_length:
                raise source.too_long("the document", "max_document_length")
