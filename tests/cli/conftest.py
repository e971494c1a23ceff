import shutil
import signal
from types import SimpleNamespace

import pytest

from corevent.cli import main
from tests.batch.fake import ROOT, Fake


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """Runs the command line in a folder that holds the examples, and returns its status and streams."""
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        return SimpleNamespace(status=ended.value.code, **capsys.readouterr()._asdict())

    handler = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def fake_model(monkeypatch):
    monkeypatch.setattr("corevent.cli.extract.load", Fake)
