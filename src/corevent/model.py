"""A trained model as data: a manifest and named files. Nothing in it is ever unpickled."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from corevent.fingerprints import counted_fields

FORMAT_VERSION = 1
CARD = "README.md"
DEFINED = "defined"
"""The name of the inventory that `define` adds."""


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What a model is, and how it came to be. Every value is plain JSON."""

    system: str
    types: dict[str, list[str]] = field(default_factory=dict)
    """The type inventories by name, the default first. Empty when the model predicts no types."""
    realis: list[str] = field(default_factory=list)
    """Empty when the model predicts no realis."""
    chains: bool = False
    """Whether the model learnt to link mentions."""
    settings: dict[str, Any] = field(default_factory=dict)
    """The options that it was trained with."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """What else its system needs to run it, such as thresholds chosen on dev."""
    resources: dict[str, str] = field(default_factory=dict)
    """The encoder, spaCy model and lexicons that it depends on, each with its name or version."""
    data: dict[str, dict[str, int]] = field(default_factory=dict)
    """Counts of what it learnt from, by corpus or split."""
    dev_scores: dict[str, float] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    """The libraries that trained it."""
    format_version: int = FORMAT_VERSION
    roles: list[str] = field(default_factory=list)
    """Empty when the model predicts no arguments."""
    relations: list[str] = field(default_factory=list)
    """The kinds of relation that it predicts."""
    salience: bool = False

    def threshold(self, types: str | None) -> float:
        """Give the least score of a mention in an inventory, where the user names none."""
        return self.parameters.get("decoding", {}).get(
            "defined_threshold" if types == DEFINED else "threshold", 0.5
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Give their defaults to the fields that an older pickle lacks."""
        vars(self).update(vars(Manifest(**state)))


@dataclass(frozen=True)
class Model:
    """A manifest and the files of its folder, by name."""

    manifest: Manifest
    files: Mapping[str, bytes] = field(repr=False)

    @cached_property
    def fingerprint(self) -> str:
        """A digest that changes whenever the model does, but not when its card is edited."""
        return self._digest(self.files.keys() - {CARD})

    @property
    def fingerprint_with_card(self) -> str:
        """The digest by which the first release's runs name their model."""
        return self._digest(self.files)

    def _digest(self, names: Iterable[str]) -> str:
        digest = hashlib.sha256(json.dumps(counted_fields(self.manifest), sort_keys=True).encode())
        for name in sorted(names):
            digest.update(name.encode())
            digest.update(self.files[name])
        return digest.hexdigest()
