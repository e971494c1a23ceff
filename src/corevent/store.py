"""Model folders."""

import json
from dataclasses import asdict
from os import PathLike
from pathlib import Path

from corevent.model import Manifest, Model

EMBEDDED = Path(__file__).parent / "models" / "default"


def open_model(source: str | PathLike[str] | None = None, *, revision: str | None = None) -> Model:
    folder = EMBEDDED if source is None else Path(source)
    stored = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    names = stored.pop("files")
    return Model(Manifest(**stored), {name: (folder / name).read_bytes() for name in names})


def save(model: Model, target: str | PathLike[str]) -> None:
    folder = Path(target)
    folder.mkdir(parents=True, exist_ok=True)
    stored = asdict(model.manifest) | {"files": sorted(model.files)}
    (folder / "manifest.json").write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    for name, content in model.files.items():
        (folder / name).write_bytes(content)
