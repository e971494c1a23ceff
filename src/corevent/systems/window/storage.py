"""The parts of a window model as files: arrays in npz, and everything else in JSON."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from corevent.errors import require
from corevent.systems.window.linker import Linker
from corevent.systems.window.network import Network, Pretrained
from corevent.systems.window.settings import Settings
from corevent.systems.window.vectors import Vectors

Files = Mapping[str, bytes]


def network_files(name: str, network: Network) -> Files:
    """Write a network. Its lookup tables, which are most of it, go in half precision."""
    halved = {table: network.parameters[table].astype(np.float16) for table in network.keys}
    keys = {table: list(keys) for table, keys in network.keys.items()}
    return _pack(name, keys, network.parameters | halved)


def read_network(files: Files, name: str, pretrained: Pretrained) -> Network:
    """Read what `network_files` wrote."""
    tables, arrays = _unpack(files, name)
    keys = {table: {key: row for row, key in enumerate(keys)} for table, keys in tables.items()}
    return Network(keys, {key: values.astype(np.float32) for key, values in arrays.items()}, pretrained)


def vector_files(name: str, vectors: Vectors) -> Files:
    """Write vectors that came from a file, so that the model does not depend on it."""
    return _pack(name, vectors.words, {"matrix": vectors.matrix})


def read_kept_vectors(files: Files, name: str) -> Vectors:
    """Read what `vector_files` wrote."""
    words, arrays = _unpack(files, name)
    return Vectors.of_words(words, arrays["matrix"])


def linker_files(linker: Linker) -> Files:
    """Write the trees in XGBoost's JSON, and the traits in the order of their columns."""
    return {
        "trees.json": bytes(linker.booster.save_raw("json")),
        "traits.json": json.dumps([*linker.traits]).encode(),
    }


def read_linker(files: Files, settings: Settings, pretrained: Pretrained, threshold: float) -> Linker:
    """Read what `linker_files` wrote."""
    xgboost = require("xgboost", extra="papers")
    booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(files["trees.json"]))
    traits = {trait: number for number, trait in enumerate(json.loads(files["traits.json"]))}
    return Linker(settings, pretrained, booster, traits, threshold)


def _pack(name: str, keys: Any, arrays: Mapping[str, Any]) -> Files:
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    return {f"{name}.json": json.dumps(keys).encode(), f"{name}.npz": packed.getvalue()}


def _unpack(files: Files, name: str) -> tuple[Any, Mapping[str, Any]]:
    return json.loads(files[f"{name}.json"]), np.load(io.BytesIO(files[f"{name}.npz"]), allow_pickle=False)
