import gzip

import pytest

import corevent
from corevent.systems.neural import definition
from tests.conftest import ROOT


@pytest.fixture(scope="session")
def defined():
    """The embedded model with the example types, made as a user makes it."""
    return corevent.define(ROOT / "examples" / "types.csv")


@pytest.fixture(scope="session")
def _short_background_file(tmp_path_factory):
    passages = gzip.decompress(definition.BACKGROUND.read_bytes()).split(b"\f")
    path = tmp_path_factory.mktemp("background") / "background.txt.gz"
    path.write_bytes(gzip.compress(b"\f".join(passages[::15])))
    return path


@pytest.fixture
def short_background(_short_background_file, monkeypatch):
    """Spares a test most of the time that defining takes."""
    monkeypatch.setattr(definition, "BACKGROUND", _short_background_file)


@pytest.fixture(scope="session")
def base():
    return corevent.load()
