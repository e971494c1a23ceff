"""A stage of a recipe is a trained model, kept in a folder whose name holds a digest of all that went into it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import corevent
from corevent import Document
from corevent.fingerprints import serialise
from corevent.store import MANIFEST, open_model
from recipes.data import Printed


def stage(
    runs: Path, name: str, documents: Sequence[Document], dev: Sequence[Document], **options: Any
) -> str:
    """Train a model, unless one was already trained from the same documents, options and earlier stages."""
    digest = hashlib.sha256()
    for part in (
        *documents,
        "dev",
        *dev,
        *((key, _identity(value)) for key, value in sorted(options.items())),
    ):
        digest.update(serialise(part).encode())
    folder = runs / f"{name}-{digest.hexdigest()[:12]}"
    if not folder.exists():
        checkpoints = folder.with_suffix(".checkpoints")
        corevent.train(documents, dev=dev, checkpoints=checkpoints, progress=Printed(), **options).save(
            folder
        )
    return str(folder)


def _identity(value: Any) -> Any:
    """A model counts by its content, and a pinned download by its revision, wherever they lie."""
    if isinstance(value, str) and (Path(value) / MANIFEST).is_file():
        return open_model(value).fingerprint
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
