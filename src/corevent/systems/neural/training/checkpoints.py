"""The state from which an interrupted training run continues."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.fingerprints import serialise, without_later_fields
from corevent.io.atomic import replacing

_VERSION = 1


@dataclass(frozen=True)
class Checkpoint:
    """A file of tensors. Its name holds a digest of the run, so no other run can take it for its own."""

    path: Path | None

    def load(self) -> dict[str, torch.Tensor]:
        """Read the saved tensors, if there are any."""
        if self.path is None or not self.path.is_file():
            return {}
        try:
            return load_file(self.path)
        except SafetensorError as error:
            raise CoreventError(f"{self.path} is damaged. Delete it, and training starts afresh.") from error

    def save(self, tensors: Mapping[str, torch.Tensor]) -> None:
        """Replace the saved tensors, whole or not at all."""
        if self.path is None:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as partial:
                save_file({name: own.detach().cpu().contiguous() for name, own in tensors.items()}, partial)
        except (OSError, SafetensorError) as error:
            raise CoreventError(f"cannot write the checkpoint {self.path}: {error}") from error


class BegunWithoutLayersError(Exception):
    """The interrupted run read the same files with the readers of format 1, which kept less."""


def checkpoint(folder: str | None, stage: str, documents: Sequence[Document], settings: object) -> Checkpoint:
    """Name the checkpoint of one stage of the run that has these documents and settings."""
    if folder is None:
        return Checkpoint(None)
    path = _path(folder, stage, documents, settings)
    if not path.exists() and _path(folder, stage, map(without_later_fields, documents), settings).exists():
        raise BegunWithoutLayersError
    return Checkpoint(path)


def _path(folder: str, stage: str, documents: Iterable[Document], settings: object) -> Path:
    digest = hashlib.sha256(serialise(settings).encode())
    for document in documents:
        digest.update(serialise(document).encode())
    return Path(folder) / f"{stage}-{_VERSION}-{digest.hexdigest()[:16]}.safetensors"
