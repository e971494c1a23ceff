"""Where recipes and benchmarks find the corpora."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import corevent

SHARED = Path(os.environ.get("COREVENT_SHARED", Path(__file__).parents[2] / "shared"))


def split(corpus: str, name: str) -> list[corevent.Document]:
    """Read the train, dev or test split of a corpus."""
    return corevent.read(SHARED / "corpora" / corpus / f"{name}.jsonl")


def records(corpus: str, name: str) -> list[dict[str, Any]]:
    """Read a split as plain JSON."""
    with (SHARED / "corpora" / corpus / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


class Printed(corevent.Progress):
    """Shows training's notes."""

    def note(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)
