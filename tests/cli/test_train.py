import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import corevent


@pytest.fixture
def calls(monkeypatch):
    """Stands in for training: it leaves a checkpoint, and the seed 13 interrupts it."""
    made = []

    def train(documents, *, dev, seed, **options):
        folder = Path(options.get("checkpoints", "unused"))
        made.append(
            {"train": list(documents), "dev": dev and list(dev), "resumed": folder.exists(), **options}
        )
        folder.mkdir(exist_ok=True)
        if seed == 13:
            raise KeyboardInterrupt
        return SimpleNamespace(save=lambda _: None, manifest=SimpleNamespace(dev_scores={}))

    monkeypatch.setattr("corevent.training.train", train)
    return made


def test_a_trained_model_is_one_that_extract_and_info_open(shell):
    pytest.importorskip("torch")
    corevent.write(corevent.read("brat")[:2], "two/")
    trained = shell(
        "train", "two", "-o", "mine", "--epochs", "1", "--dev-share", "0", "--precision", "float32"
    )
    assert (trained.status, trained.out) == (0, "")
    assert trained.err.endswith("corevent extract -m mine INPUT\n")
    assert not Path("mine.checkpoints").exists()
    assert shell("extract", "story.txt", "-m", "mine").status == 0
    assert "neural" in shell("info", "mine").out


def test_only_the_flags_that_were_given_reach_the_system(shell, calls):
    flags = ["--system", "window", "--features", "token,lemma", "--direct", "--learning-rate", "0.5"]
    flags += ["--threads", "3"]
    assert shell("train", "gold.jsonl", "gold.jsonl", "--dev", "brat", "-o", "mine", *flags).status == 0
    (call,) = calls
    assert (len(call.pop("train")), call.pop("dev")) == (
        2 * len(corevent.read("brat")),
        corevent.read("brat"),
    )
    assert call.pop("threads") == 3
    del call["progress"], call["resumed"]
    assert call == {"system": "window", "features": ("token", "lemma"), "direct": True, "learning_rate": 0.5}


@pytest.mark.parametrize(("flags", "resumed"), [([], True), (["--resume"], True), (["--no-resume"], False)])
def test_checkpoints_last_until_the_model_is_saved(shell, calls, flags, resumed):
    interrupted = shell("train", "gold.jsonl", "-o", "mine/", "--seed", "13")
    assert (interrupted.status, "mine.checkpoints" in interrupted.err) == (130, True)
    assert Path("mine.checkpoints").exists()
    assert shell("train", "gold.jsonl", "-o", "mine", *flags).status == 0
    assert (calls[1]["resumed"], Path("mine.checkpoints").exists()) == (resumed, False)


def test_the_users_own_checkpoint_folder_stays(shell, calls):
    assert shell("train", "gold.jsonl", "-o", "mine", "--checkpoints", "kept").status == 0
    assert Path("kept").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "mine", "--trees", "5"], "--trees is not an option of the neural system"),
        (["-o", "mine", "--system", "forest"], "neural, perceptron, window"),
        (["-o", "story.txt"], "is a file"),
        (["-o", "mine", "--dev", "missing.jsonl"], "missing.jsonl"),
    ],
)
def test_mistakes_are_caught_before_training(shell, calls, arguments, message):
    result = shell("train", "gold.jsonl", *arguments)
    assert (result.status, calls) == (1, [])
    assert message in result.err


def test_a_missing_library_is_named_before_the_data_is_reported_on(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "corevent.systems.neural.training", raising=False)
    result = shell("train", "gold.jsonl", "-o", "mine")
    assert result.status == 1
    assert result.err.startswith("error: this needs torch")
