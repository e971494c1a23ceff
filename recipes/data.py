"""Where recipes and benchmarks find the corpora."""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

import corevent

SHARED = Path(os.environ.get("COREVENT_SHARED", Path(__file__).parents[2] / "shared"))
_READ: set[Path] = set()


def split(corpus: str, name: str) -> list[corevent.Document]:
    """Read the train, dev or test split of a corpus."""
    return corevent.read(_path(corpus, name))


def records(corpus: str, name: str) -> list[dict[str, Any]]:
    """Read a split as plain JSON."""
    with _path(corpus, name).open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def digests() -> str:
    """List the SHA-256 of each corpus file read so far, and of the model-labelled folders, as a table."""
    own = Path(__file__).parent
    sources = {f"{path.relative_to(SHARED)}": [path] for path in sorted(_READ)} | {
        f"recipes/{folder.relative_to(own)}/": sorted(
            each for each in folder.iterdir() if each.suffix != ".md"
        )
        for folder in sorted((own / "model_labelled").iterdir())
        if folder.is_dir()
    }
    rows = (
        f"| `{name}` | `{hashlib.sha256(b''.join(path.read_bytes() for path in paths)).hexdigest()[:16]}` |\n"
        for name, paths in sources.items()
    )
    return "| File | SHA-256 begins |\n|---|---|\n" + "".join(rows)


def _path(corpus: str, name: str) -> Path:
    _READ.add(path := SHARED / "corpora" / corpus / f"{name}.jsonl")
    return path


class Printed(corevent.Progress):
    """Shows training's notes."""

    def note(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)
