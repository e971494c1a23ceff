"""The model-labelled passages in `model_labelled/`, as documents.

A line is a passage. A story marks every event as {words|realis} or {words|realis|chain}; an ERE passage
marks the events of Rich ERE's subtypes as {words|subtype|realis}. Realis is A, G or O.
"""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from corevent import Document, Mention

FOLDER = Path(__file__).parent / "model_labelled"
_REALIS = {"A": "Actual", "G": "Generic", "O": "Other"}


def stories() -> list[Document]:
    """Read the passages that are labelled with realis and chains."""
    lone = count(-1, -1)

    def labels(realis: str, chain: str = "") -> dict[str, Any]:
        return {"realis": _REALIS[realis], "chain": int(chain) if chain else next(lone)}

    return _read("stories", labels)


def ere_passages() -> list[Document]:
    """Read the passages that are labelled with Rich ERE's subtypes and realis."""
    return _read("ere", lambda subtype, realis: {"type": subtype, "realis": _REALIS[realis]})


def _read(kind: str, labels: Callable[..., dict[str, Any]]) -> list[Document]:
    documents = []
    for path in sorted((FOLDER / kind).glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            text, *rest = re.split(r"\{(.*?)\}", line)
            mentions = []
            for mark, after in zip(rest[::2], rest[1::2], strict=True):
                words, *fields = mark.split("|")
                mentions.append(Mention(len(text), len(text + words), **labels(*fields)))
                text += words + after
            documents.append(Document(text, mentions, id=f"{path.stem}:{number}"))
    return documents
