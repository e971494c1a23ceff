import gc
import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

import corevent  # Before any test imports onnxruntime, whose telemetry it switches off.
from corevent import store
from corevent.systems.neural import runtime

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("COREVENT_SHARED", ROOT.parent / "shared")).resolve()
os.environ.setdefault("NLTK_DATA", str(SHARED / "lexicons" / "nltk_data"))

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_configure():
    """With PyTorch and spaCy loaded, each full collection walks millions of objects. Let them be rare."""
    gc.set_threshold(50_000, 20, 20)


@pytest.fixture(scope="session", autouse=True)
def embedded_models_load_once():
    """A model and its system never change, so all the extractors of an embedded model may share them."""
    read, load, models, systems = store._read, runtime.load, {}, {}

    def read_once(place, *more):
        if Path(place).parent != store.EMBEDDED.parent:
            return read(place, *more)
        return models.get(place) or models.setdefault(place, read(place, *more))

    def load_once(model, *, device):
        if device != "cpu" or all(model is not each for each in models.values()):
            return load(model, device=device)
        return systems.get(id(model)) or systems.setdefault(id(model), load(model, device=device))

    with patch.object(store, "_read", read_once), patch.object(runtime, "load", load_once):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora, lexicons and scorer cases, which are other people's data."""
    if not SHARED.is_dir():
        pytest.skip("needs the corpora, lexicons and scorer cases: point COREVENT_SHARED at them")
    return SHARED


@pytest.fixture(scope="session")
def extractor():
    """The embedded model."""
    return corevent.load()
