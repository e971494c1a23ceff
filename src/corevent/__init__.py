"""Find the events in English text: triggers, types, realis and coreference.

These names are the whole public interface.
"""

import importlib
import os
import sys
from typing import TYPE_CHECKING, Any

from corevent.document import Argument, Chain, Document, Mention, Place, Relation
from corevent.errors import CoreventError, CoreventWarning
from corevent.extractor import Extractor, load
from corevent.progress import Progress
from corevent.training import train
from corevent.version import __version__

if TYPE_CHECKING:
    from corevent.batch import Summary, map_bag, run
    from corevent.collection.linking import current_ids, link
    from corevent.defining import define
    from corevent.formats import iter_documents, read, write
    from corevent.integrations.dataframes import to_pandas
    from corevent.reports import report
    from corevent.scoring import compare, score

__all__ = [
    "Argument",
    "Chain",
    "CoreventError",
    "CoreventWarning",
    "Document",
    "Extractor",
    "Mention",
    "Place",
    "Progress",
    "Relation",
    "Summary",
    "__version__",
    "compare",
    "current_ids",
    "define",
    "iter_documents",
    "link",
    "load",
    "map_bag",
    "read",
    "report",
    "run",
    "score",
    "to_pandas",
    "train",
    "write",
]

# Each library reads its variable when first imported, which no line above does. Workers inherit them.
# One that the program imported before us has to be told.
if os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1") == "1" and sys.modules.get("onnxruntime"):
    sys.modules["onnxruntime"].disable_telemetry_events()
if os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1") == "1" and sys.modules.get(
    "huggingface_hub.constants"
):
    vars(sys.modules["huggingface_hub.constants"])["HF_HUB_DISABLE_TELEMETRY"] = True

# Imported on first use, so that a program pays only for what it calls.
_LAZY = {
    **dict.fromkeys(["Summary", "map_bag", "run"], "batch"),
    **dict.fromkeys(["iter_documents", "read", "write"], "formats"),
    **dict.fromkeys(["compare", "score"], "scoring"),
    "define": "defining",
    "report": "reports",
    **dict.fromkeys(["current_ids", "link"], "collection.linking"),
    "to_pandas": "integrations.dataframes",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'corevent' has no attribute {name!r}")
        return getattr(importlib.import_module(f"corevent.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def _notebook_html(document: Document) -> str:
    from corevent.display.html import notebook_html

    return notebook_html(document)


def _to_json(self: Document) -> dict[str, Any]:
    """Return the document as the object of a JSONL line, which `json.dumps` takes."""
    from corevent.formats.jsonl import to_json

    return to_json(self)


def _from_json(record: Any) -> Document:
    """Make a document of a JSONL line, or of its object."""
    from corevent.formats.jsonl import from_json

    return from_json(record)


# Attached here, so that the data structure need not know how it is shown or stored.
Document._repr_html_ = _notebook_html  # type: ignore[attr-defined]
Document.to_json = _to_json  # type: ignore[method-assign]
Document.from_json = staticmethod(_from_json)  # type: ignore[method-assign]
