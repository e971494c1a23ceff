import errno
import json
from dataclasses import replace
from pathlib import Path

import pytest

from corevent import CoreventError, store
from corevent.model import Manifest, Model

MODEL = Model(
    Manifest(system="window", types={"own": ["Grève"]}, dev_scores={"span": 50.0}),
    {"weights.npz": b"weights", "heads/type.json": b"{}"},
)
OTHER = Model(Manifest(system="perceptron"), {"other.json": b"[]"})


@pytest.fixture
def folder(tmp_path):
    store.save(MODEL, tmp_path / "model")
    return tmp_path / "model"


def edit(folder, **changes):
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_saved_model_reads_back_and_has_a_card(folder):
    assert store.open_model(folder) == MODEL
    assert "Grève" in (folder / "README.md").read_text(encoding="utf-8")
    assert names(folder.parent) == ["model"]


def test_an_authors_card_is_kept_and_may_be_edited(folder):
    store.save(replace(MODEL, files={"README.md": b"Mine."}), folder)
    assert (folder / "README.md").read_text() == "Mine."
    (folder / "README.md").write_text("Edited.")
    assert store.open_model(folder).files == {"README.md": b"Edited."}


def test_saving_replaces_an_earlier_model_whole(folder):
    (folder / ".DS_Store").touch()
    store.save(OTHER, folder)
    assert names(folder) == ["README.md", "manifest.json", "other.json"]


def test_saving_follows_a_link_and_makes_parents(tmp_path):
    (tmp_path / "latest").symlink_to(tmp_path / "runs" / "one")
    store.save(MODEL, tmp_path / "latest")
    assert store.open_model(tmp_path / "runs" / "one") == MODEL


@pytest.mark.parametrize("name", ["notes.txt", "heads/notes.txt"])
def test_saving_spares_what_was_added_to_a_model(folder, name):
    (folder / name).write_text("mine")
    with pytest.raises(CoreventError, match=f"holds {name}"):
        store.save(OTHER, folder)
    assert (folder / name).read_text() == "mine"


@pytest.mark.parametrize("name", ["README.md", "manifest.json", "notes.txt"])
def test_saving_spares_a_folder_of_other_things(tmp_path, name):
    (tmp_path / name).write_text('{"name": "mine"}')
    with pytest.raises(CoreventError, match=f"holds {name}"):
        store.save(MODEL, tmp_path)


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("manifest.json", "is a file"),
        ("manifest.json/inner", "is a file"),
        (".", "working folder"),
        ("x" * 300, "too long"),
        ("", "path of its folder"),
    ],
)
def test_an_impossible_target_is_refused_beforehand(folder, monkeypatch, target, reason):
    monkeypatch.chdir(folder)
    with pytest.raises(CoreventError, match=reason):
        store.check_target(target)


def test_checking_a_target_leaves_nothing(tmp_path):
    store.check_target(tmp_path / "runs" / "new")
    assert names(tmp_path) == []


def test_a_full_disk_leaves_the_earlier_model(folder, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(CoreventError, match="No space left"):
        store.save(OTHER, folder)
    assert store.open_model(folder) == MODEL
    assert names(folder.parent) == ["model"]


def test_an_interrupted_swap_puts_the_earlier_model_back(folder, monkeypatch):
    rename = Path.rename

    def interrupted(path, target):
        if (path / "other.json").exists():
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        store.save(OTHER, folder)
    assert store.open_model(folder) == MODEL


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("weights.npz", None, "has no weights.npz. The model is incomplete"),
        ("weights.npz", b"weigh", "weights.npz is damaged"),
        ("manifest.json", None, "has no manifest.json. It is not a corevent model"),
        ("manifest.json", b'{"system": ', "manifest.json is damaged"),
        ("manifest.json", b"\xff\x80", "manifest.json is damaged"),
        ("manifest.json", b"[]", "not a corevent model"),
    ],
)
def test_a_damaged_folder(folder, name, content, reason):
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    with pytest.raises(CoreventError, match=reason):
        store.open_model(folder)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format_version": 2, "files": 0}, "format 2, .* Install a newer corevent"),
        ({"system": None}, '"system" is missing or malformed'),
        ({"types": {"own": [1]}}, '"types" is missing or malformed'),
        ({"dev_scores": {"span": "high"}}, '"dev_scores" is missing or malformed'),
        ({"files": ["weights.npz"]}, '"files" is missing or malformed'),
    ],
)
def test_a_malformed_manifest(folder, changes, reason):
    edit(folder, **changes)
    with pytest.raises(CoreventError, match=reason):
        store.open_model(folder)


def test_a_fact_from_a_later_release_is_passed_over(folder):
    edit(folder, trained_on="a Tuesday")
    assert store.open_model(folder) == MODEL


@pytest.mark.parametrize(
    "name", ["../beside", "heads/../../beside", "..\\beside", "C:beside", "", "{}/beside"]
)
def test_file_names_stay_inside_the_folder(folder, name):
    name = name.format(folder.parent)
    (folder.parent / "beside").write_text("mine")
    with pytest.raises(CoreventError, match="does not lie inside"):
        store.save(replace(MODEL, files={name: b""}), folder)
    edit(folder, files={name: None})
    with pytest.raises(CoreventError, match="does not lie inside"):
        store.open_model(folder)


def test_a_file_or_a_revision_of_a_folder_is_refused(folder):
    with pytest.raises(CoreventError, match="is a file, but a model is a folder"):
        store.open_model(folder / "manifest.json")
    with pytest.raises(CoreventError, match="only a Hugging Face repository has revisions"):
        store.open_model(folder, revision="v1")
