"""Find the events in English text: triggers, types, realis and coreference."""

import importlib
from typing import Any

from corevent.document import Chain, Document, Mention
from corevent.errors import CoreventError, CoreventWarning
from corevent.extractor import Extractor, load
from corevent.progress import Progress
from corevent.training import train
from corevent.version import __version__

_LAZY = {"read": "formats", "iter_documents": "formats", "write": "formats", "score": "scoring"}

__all__ = [
    "Chain",
    "CoreventError",
    "CoreventWarning",
    "Document",
    "Extractor",
    "Mention",
    "Progress",
    "__version__",
    "load",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"corevent.{_LAZY[name]}"), name)
