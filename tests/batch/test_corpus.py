import gzip
import json
import os
import warnings

import pytest

import corevent
from corevent import CoreventError, CoreventWarning, Document, Mention
from corevent.batch import run
from tests.batch.fake import Fake, expected, write_corpus


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("workers", [1, 3])
def test_any_number_of_workers_writes_the_same_bytes(corpus, whole, out, workers):
    summary = run(Fake(), corpus, out, workers=workers)
    assert out.read_bytes() == whole
    assert names(out.parent) == ["in.jsonl", "out.jsonl"]
    documents = corevent.read(out)
    assert (summary.documents, summary.resumed, summary.skipped, summary.skipped_file) == (120, 0, 0, None)
    assert summary.words == sum(len(document.text.split()) for document in documents)
    assert summary.mentions == sum(len(document.mentions) for document in documents)
    assert summary.events == sum(len(document.chains) for document in documents)


def test_the_embedded_model_gives_the_same_output_in_workers(extractor, tmp_path, out):
    source = write_corpus(tmp_path / "in.jsonl", 14, words=200)
    run(extractor, source, out, workers=2)
    corevent.write(extractor.pipe(corevent.read(source)), tmp_path / "alone.jsonl")
    assert out.read_bytes() == (tmp_path / "alone.jsonl").read_bytes()


@pytest.mark.filterwarnings("ignore::corevent.CoreventWarning")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.csv", {"rows": "events"}),
        ("a.tsv", {"only_type": "killing"}),
        ("a.tbf", {}),
        ("a.jsonl", {"only_type": ["Attack"], "only_realis": "actual"}),
    ],
)
def test_every_format_is_written_as_write_does(tmp_path, name, options):
    source = write_corpus(tmp_path / "in.jsonl", 60, words=40)
    run(Fake(), source, tmp_path / name, workers=1, **options)
    assert (tmp_path / name).read_bytes() == expected(source, tmp_path / f"other-{name}", **options)
    assert not list(tmp_path.glob("*.partial"))


def test_gzip_standard_output_and_a_function_get_the_same_documents(corpus, whole, tmp_path, capsysbinary):
    run(Fake(), corpus, tmp_path / "out.jsonl.gz", workers=1)
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()) == whole
    run(Fake(), corpus, "-", workers=1)
    assert capsysbinary.readouterr() == (whole, b"")
    received = []
    run(Fake(), corpus, received.append, workers=1)
    assert received == corevent.read(tmp_path / "out.jsonl.gz")


def test_an_empty_corpus_gives_an_empty_output(tmp_path, out):
    (tmp_path / "in.jsonl").touch()
    with pytest.warns(CoreventWarning, match="no document"):
        assert run(Fake(), tmp_path / "in.jsonl", out).documents == 0
    assert out.read_bytes() == b""


def test_a_linked_output_keeps_its_link_and_its_permissions(corpus, whole, tmp_path, out):
    (tmp_path / "real").touch(0o600)
    out.symlink_to("real")
    run(Fake(), corpus, out, workers=1)
    assert out.is_symlink()
    assert (out.read_bytes(), out.stat().st_mode & 0o777) == (whole, 0o600)


def test_mentions_are_kept_only_when_asked(tmp_path):
    source = tmp_path / "in.jsonl"
    corevent.write([Document("It blew up, he said.", [Mention(3, 10, type="Mine", realis="Other")])], source)

    def found(**keep):
        received = []
        run(Fake(), source, received.append, **keep)
        return [(mention.text, mention.type) for mention in received[0].mentions]

    assert found() == [("said", "Statement")]
    assert found(keep_mentions=True) == [("blew up", "Attack")]
    assert found(keep_labels=True) == [("blew up", "Mine")]


def test_keeping_mentions_that_are_not_there_is_warned_of(corpus, out):
    with pytest.warns(CoreventWarning, match="no mentions to keep"):
        run(Fake(), corpus, out, keep_mentions=True, workers=1)


@pytest.mark.parametrize(
    ("label", "cure"), [("Atack", "Did you mean Attack"), ("conflict_attack", "with --types ere")]
)
def test_a_filter_for_a_type_that_the_model_lacks_is_warned_of_once(corpus, out, label, cure):
    with pytest.warns(CoreventWarning, match=cure) as caught:
        run(Fake(), corpus, out, only_type=label, workers=1)
    assert len(caught) == 1


def test_a_filter_that_some_documents_do_not_meet_is_not_warned_of(corpus, out):
    with warnings.catch_warnings(action="error"):
        run(Fake(), corpus, out, only_type="Killing", only_realis="Other", workers=1)


def test_progress_rises_to_the_whole(corpus, out):
    seen = []
    run(Fake(), corpus, out, workers=1, on_progress=seen.append)
    documents, shares = [step.documents for step in seen], [step.share for step in seen[1:]]
    assert documents == sorted(set(documents))
    assert (documents[0], documents[-1], shares[-1]) == (0, 120, 1)
    assert shares == sorted(shares)
    assert shares[0] < 0.5


@pytest.mark.parametrize("workers", [1, 2])
def test_skipping_lists_each_bad_record_with_its_place(tmp_path, out, workers):
    bad = {"line_1": "{", "line_40": '{"id": "x", "text": "REFUSE"}', "line_60": '{"text": 3}'}
    source = write_corpus(tmp_path / "in.jsonl", 60, **bad)
    summary = run(Fake(), source, out, workers=workers, on_error="skip", source_format="jsonl")
    assert [document.id for document in corevent.read(out)] == [f"d{n}" for n in range(2, 60) if n != 40]
    listed = summary.skipped_file.read_text().splitlines()
    places = [f"{source}, line 1", "document 'x'", f"{source}, line 60"]
    assert ([line.split(": ")[0] for line in listed], summary.skipped) == (places, 3)
    assert "not valid JSON" in listed[0]

    run(Fake(), write_corpus(source, 3), out, on_error="skip")
    assert names(tmp_path) == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_first_bad_record_stops_the_run_and_keeps_all_before_it(tmp_path, out, workers):
    source = write_corpus(tmp_path / "in.jsonl", 60, line_50="{", line_55="[")
    out.write_text("earlier")
    with pytest.raises(CoreventError, match=r"in\.jsonl, line 50") as caught:
        run(Fake(), source, out, workers=workers)
    assert caught.value.__notes__[0].startswith("49 finished documents are kept")
    assert out.read_text() == "earlier"

    summary = run(Fake(), source, out, workers=workers, resume=True, on_error="skip")
    assert (summary.resumed, summary.documents, summary.skipped) == (49, 58, 2)
    assert [json.loads(line)["page"] for line in out.read_bytes().splitlines()] == [
        number for number in range(1, 61) if number not in (50, 55)
    ]


def test_a_run_that_finished_nothing_leaves_nothing(tmp_path, out):
    with pytest.raises(CoreventError, match="line 1"):
        run(Fake(), write_corpus(tmp_path / "in.jsonl", 3, line_1='{"text": 3}'), out)
    assert names(tmp_path) == ["in.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"workers": 0}, "at least 1"),
        ({"workers": "2"}, "whole number"),
        ({"scheduler": ""}, "must be an address"),
        ({"on_error": "ignore"}, "stop or skip"),
        ({"text_feild": "body"}, "no option 'text_feild'.*text_field"),
        ({"extractor": "my-model"}, "corevent.load"),
        ({"target": "-", "resume": True}, "Name one with -o"),
        ({"target": "no/such/folder.jsonl"}, "no folder"),
        ({"target_format": "pdf"}, "cannot write the format"),
    ],
)
def test_mistakes_are_refused_before_any_work(corpus, out, arguments, message):
    with pytest.raises(CoreventError, match=message):
        run(**{"extractor": Fake(), "source": corpus, "target": out} | arguments)
    assert names(out.parent) == ["in.jsonl"]


def test_the_input_is_never_replaced(corpus):
    with pytest.raises(CoreventError, match="would replace the input"):
        run(Fake(), corpus.parent, corpus)


@pytest.mark.parametrize("name", ["in.jsonl", "in.json"])
def test_progress_keeps_step_with_the_work_though_the_file_is_read_ahead(tmp_path, out, name):
    records, seen = [{"text": "The attack failed. " * 100}] * 40, []
    lines = json.dumps(records) if name == "in.json" else "\n".join(map(json.dumps, records))
    (tmp_path / name).write_text(lines)
    run(Fake(), tmp_path / name, out, workers=1, on_progress=seen.append)
    assert [step.share for step in seen[1:]] == pytest.approx([s.documents / 40 for s in seen[1:]], abs=0.03)


def test_a_pipe_in_a_folder_is_passed_over_and_every_such_file_is_named(tmp_path, out):
    (folder := tmp_path / "news").mkdir()
    (folder / "a.txt").write_text("The attack failed.")
    os.mkfifo(folder / "p.txt")
    for number in range(12):
        (folder / f"{number}.png").touch()
    with pytest.warns(CoreventWarning, match=r"13 files: 0\.png.*9\.png, p\.txt\. To read"):
        assert run(Fake(), folder, out).documents == 1


def test_a_bad_item_is_named_by_its_position(tmp_path, out):
    with pytest.raises(CoreventError, match="item 1, counting from 0"):
        list(Fake().pipe(["An attack.", None]))
    (tmp_path / "in.json").write_text('[{"text": "a"}, {"text": "b"}, {"text": 3}]')
    with pytest.raises(CoreventError, match="line 1, item 3"):
        run(Fake(), tmp_path / "in.json", out)


def test_windows_patterns_are_expanded(corpus, monkeypatch):
    from corevent.io.discovery import matching

    with monkeypatch.context() as patched:
        patched.setattr("sys.platform", "win32")
        found = matching(corpus.with_name("*.jsonl"))
    assert found == [corpus]


def test_a_subtype_alone_is_answered_with_its_full_name(corpus, out):
    extractor = Fake()
    extractor.types = "ere"
    with pytest.warns(CoreventWarning, match=r"Did you mean Conflict\.Attack"):
        run(extractor, corpus, out, only_type="Attack", workers=1)
