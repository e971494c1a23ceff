import json
from pathlib import Path

import pytest

import corevent
from corevent import CoreventError, CoreventWarning, Document
from corevent.formats import check_target, select
from tests.formats.samples import STORY, save, triggers


def failing():
    yield STORY
    raise CoreventError("the input broke")


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.csv", "a.bio", "a.html"])
def test_a_failure_leaves_the_old_output_and_nothing_else(tmp_path, name):
    path = save(tmp_path / name, "old")
    with pytest.raises(CoreventError, match="the input broke"):
        corevent.write(failing(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_failure_leaves_no_folder(tmp_path):
    with pytest.raises(CoreventError, match="the input broke"):
        corevent.write(failing(), tmp_path / "out", format="brat")
    assert not list(tmp_path.iterdir())


def test_a_failure_leaves_an_existing_folder_as_it_was(tmp_path):
    old = [save(tmp_path / "b.ann", "old"), save(tmp_path / "story.txt" / "notes", "old")]
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(CoreventError, match=r"story.txt is a folder. It was left as it was"):
        corevent.write([Document("", id="a"), Document("", id="b"), STORY], tmp_path, format="brat")
    assert (sorted(tmp_path.rglob("*")), [path.read_text() for path in old]) == (before, ["old", "old"])


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    path = save(tmp_path / "private.jsonl", "old")
    path.chmod(0o600)
    (link := tmp_path / "link.jsonl").symlink_to(path)
    corevent.write([STORY], link)
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, corevent.read(path)) == (0o600, [STORY])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_message():
    with pytest.raises(CoreventError, match="No space left"):
        corevent.write([STORY], "/dev/full")


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.JSONL", "jsonl"), ("a.tsv.gz", "csv"), ("a.htm", "html"), ("a/", "brat"), ("a.tbf", "tbf")],
)
def test_the_name_gives_the_format(tmp_path, name, format):
    assert check_target(f"{tmp_path}/{name}") == format


def test_bad_targets_are_refused_before_any_work(tmp_path):
    source = save(tmp_path / "in" / "a.jsonl", "")
    for target, format, message in [
        (tmp_path / "a.xlsx", None, "does not say which format"),
        (tmp_path / "a.xml", "ere", "cannot write the format 'ere'"),
        (tmp_path / "absent" / "a.jsonl", None, "there is no folder"),
        (tmp_path, "jsonl", "this is a folder"),
        ("-", "brat", "written as a folder"),
        (source, "brat", "written as a folder"),
        (source, None, "would replace the input"),
        (source.parent, "brat", "would replace the input"),
    ]:
        with pytest.raises(CoreventError, match=message):
            check_target(target, format=format, inputs=[source])


def test_only_documents_are_written(tmp_path):
    with pytest.raises(CoreventError, match="not str"):
        corevent.write(["It fell."], tmp_path / "a.jsonl")


def test_what_a_format_cannot_hold_is_warned_of_once(tmp_path):
    with pytest.warns(CoreventWarning) as caught:
        corevent.write([STORY, STORY, Document("cut \ud83d")], tmp_path / "a.bio")
    [warning] = caught
    assert str(warning.message).startswith("bio cannot hold realis, chains, gaps within mentions, ")
    assert "surrogate" in str(warning.message)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"only_type": "ATTACK"}, ["attacked", "attack"]),
        ({"only_type": ["Event"]}, ["took out"]),
        ({"only_realis": "other,generic"}, ["took out"]),
        ({"only_type": "attack", "only_realis": "Other"}, []),
    ],
)
def test_filters_compare_labels_as_tac_does(capsys, options, kept):
    assert triggers(next(select([STORY], **options))) == kept
    corevent.write([STORY], "-", **options)
    assert [mention["text"] for mention in json.loads(capsys.readouterr().out)["mentions"]] == kept


def test_a_misspelt_filter_is_noticed():
    with pytest.warns(CoreventWarning, match="no mention has the type Atack.*Attack"):
        list(select([STORY], only_type="Atack"))
    with pytest.raises(CoreventError, match="Choose from: Actual"):
        select([STORY], only_realis="Real")


def test_a_stand_in_text_is_not_written_in_silence(tmp_path):
    with pytest.warns(CoreventWarning, match="only their triggers: 1.*--source-texts"):
        corevent.write([Document("  fell", extra={"text_missing": True})], tmp_path / "a.jsonl")
