import os
import random
import shutil
from dataclasses import replace

import pytest

from corevent import CoreventError, CoreventWarning
from corevent.batch import job, run
from tests.batch.fake import Fake, expected, start, wait_for_output, write_corpus


def interrupt(source, target, after=60, extractor=None, **options):
    def press_ctrl_c(summary):
        if summary.documents >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(extractor or Fake(), source, target, workers=1, on_progress=press_ctrl_c, **options)
    return target.with_name(f"{target.name}.partial")


def test_with_nothing_saved_a_resumed_run_starts_afresh(corpus, whole, out):
    assert run(Fake(), corpus, out, resume=True, workers=1).resumed == 0
    assert out.read_bytes() == whole


@pytest.mark.filterwarnings("ignore::corevent.CoreventWarning")
@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.csv", "out.html"])
def test_every_format_resumes(tmp_path, name):
    source = write_corpus(tmp_path / "in.jsonl", 150, words=40)
    folder = interrupt(source, tmp_path / name)
    assert not (tmp_path / name).exists()
    assert 60 <= run(Fake(), source, tmp_path / name, resume=True, workers=1).resumed < 150
    assert (tmp_path / name).read_bytes() == expected(source, tmp_path / f"other-{name}")
    assert not folder.exists()


@pytest.mark.parametrize("seed", range(12))
def test_whatever_part_of_the_journal_reached_the_disk_the_result_is_whole(corpus, whole, out, seed):
    rng = random.Random(seed)
    file = interrupt(corpus, out) / ("log", "documents")[seed % 2]
    content = file.read_bytes()
    cut = rng.randrange(len(content))
    file.write_bytes(content[:cut] + (b"", bytes(len(content) - cut), b"\0" + content[cut + 1 :])[seed % 3])
    interrupt(corpus, out, after=90, resume=True)
    assert run(Fake(), corpus, out, resume=True, workers=1).resumed >= 90
    assert out.read_bytes() == whole


def test_skipped_records_are_listed_once_across_runs(tmp_path, out):
    source = write_corpus(tmp_path / "in.jsonl", 120, line_5="{", line_100="{")
    interrupt(source, out, on_error="skip")
    summary = run(Fake(), source, out, resume=True, on_error="skip", workers=1)
    assert (summary.skipped, len(summary.skipped_file.read_text().splitlines())) == (2, 2)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"extractor": Fake("another")}, "the model"),
        ({"extractor": Fake(threshold=0.9)}, "--threshold"),
        ({"keep_mentions": True}, "--keep-mentions"),
        ({"only_type": "Attack"}, "--only-type"),
        ({"id_field": "page"}, "--id-field"),
        ({"target_format": "csv"}, "--to"),
    ],
)
def test_another_job_is_refused_and_the_work_is_kept(corpus, out, change, named):
    interrupt(corpus, out)
    with pytest.raises(CoreventError, match=f"cannot resume from .*: {named} changed"):
        run(**{"extractor": Fake(), "source": corpus, "target": out, "resume": True} | change)
    assert run(Fake(), corpus, out, resume=True, workers=1).resumed >= 60


@pytest.mark.parametrize("id", [b'"d2"', b'"d119"'])
def test_an_edited_input_is_refused_even_with_its_size_and_date(corpus, out, id):
    interrupt(corpus, out)
    before = corpus.stat()
    corpus.write_bytes(corpus.read_bytes().replace(id, id.upper()))
    os.utime(corpus, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(CoreventError, match="the inputs changed"):
        run(Fake(), corpus, out, resume=True)


def test_a_copied_input_other_workers_and_a_raised_limit_are_the_same_job(corpus, whole, out):
    interrupt(corpus, out)
    (out.parent / "copy").mkdir()
    copy = shutil.copy(corpus, out.parent / "copy")
    assert run(Fake(), copy, out, resume=True, workers=2, max_json_depth=200).resumed >= 60
    assert out.read_bytes() == whole


def test_standard_input_resumes_only_if_it_begins_the_same(corpus, whole, out, monkeypatch):
    other = write_corpus(out.parent / "other.jsonl", 121)
    with corpus.open() as first, other.open() as second, corpus.open() as third:
        monkeypatch.setattr("sys.stdin", first)
        interrupt("-", out)
        monkeypatch.setattr("sys.stdin", second)
        with pytest.raises(CoreventError, match="the inputs changed"):
            run(Fake(), "-", out, resume=True)
        monkeypatch.setattr("sys.stdin", third)
        assert run(Fake(), "-", out, resume=True, workers=1).resumed >= 60
    assert out.read_bytes() == whole


def test_a_journal_of_another_format_is_refused(corpus, out):
    log = interrupt(corpus, out) / "log"
    log.write_bytes(log.read_bytes().replace(b'"format_version": 1', b'"format_version": 2'))
    with pytest.raises(CoreventError, match="the version of corevent changed"):
        run(Fake(), corpus, out, resume=True)


def test_without_resume_the_work_is_done_again_with_a_warning(corpus, whole, out):
    interrupt(corpus, out)
    with pytest.warns(CoreventWarning, match="--resume was not given"):
        assert run(Fake(), corpus, out, workers=1).resumed == 0
    assert out.read_bytes() == whole


def test_much_work_is_not_dropped_for_a_forgotten_flag(corpus, out, monkeypatch):
    interrupt(corpus, out)
    monkeypatch.setattr("corevent.batch.journal._PRECIOUS_BYTES", 1000)
    with pytest.raises(CoreventError, match="Add --resume"):
        run(Fake(), corpus, out)
    assert run(Fake(), corpus, out, resume=True, workers=1).resumed >= 60


def test_a_folder_of_the_users_own_is_left_alone(corpus, out):
    own = out.with_name("out.jsonl.partial") / "notes.txt"
    own.parent.mkdir()
    own.write_text("mine")
    with pytest.raises(CoreventError, match=r"holds notes\.txt"):
        run(Fake(), corpus, out)
    assert own.read_text() == "mine"


def test_two_runs_cannot_write_one_output(corpus, out, monkeypatch):
    with start(corpus, "-o", out, "--workers", 1, stalls_at="d60") as first:
        try:
            wait_for_output(out, 1)
            with pytest.raises(CoreventError, match="another run is writing"):
                run(Fake(), corpus, out, resume=True)
            monkeypatch.setattr("corevent.batch.cluster.connect", lambda *_: pytest.fail("it connected"))
            with pytest.raises(CoreventError, match="another run is writing"):
                run(Fake(), corpus, out, scheduler="unused")
        finally:
            first.kill()
    assert run(Fake(), corpus, out, resume=True, workers=1).resumed > 0


def with_card(text):
    extractor = Fake()
    extractor.model = replace(extractor.model, files={**extractor.model.files, "README.md": text})
    return extractor


def name_the_model(folder, now, then):
    log = folder / "log"
    assert now in log.read_text()
    log.write_text(log.read_text().replace(now, then))


@pytest.mark.filterwarnings("error::corevent.CoreventWarning")
def test_a_models_card_stops_no_run(corpus, out):
    first = with_card(b"A model.")
    folder = interrupt(corpus, out, extractor=first)
    interrupt(corpus, out, after=70, extractor=with_card(b"A good model."), resume=True)
    name_the_model(folder, first.model.fingerprint, first.model.fingerprint_with_card)
    assert run(first, corpus, out, resume=True, workers=1).resumed >= 70


def test_a_run_of_an_earlier_embedded_model_resumes_under_the_current_one_alone(corpus, out, monkeypatch):
    monkeypatch.setattr("corevent.store.open_model", lambda: Fake().model)
    name_the_model(interrupt(corpus, out), Fake().model.fingerprint, job._EARLIER_EMBEDDED[0])
    with pytest.raises(CoreventError, match="the model changed"):
        run(Fake("another"), corpus, out, resume=True)
    with pytest.warns(CoreventWarning, match="already written came from the earlier model"):
        assert run(Fake(), corpus, out, resume=True, workers=1).resumed >= 60


def test_another_version_of_onnxruntime_is_warned_of_once(corpus, out, monkeypatch):
    monkeypatch.setattr("corevent.batch.chunks.Annotator._onnxruntime", "1.20.0")
    interrupt(corpus, out)
    monkeypatch.setattr("corevent.batch.chunks.Annotator._onnxruntime", "1.32.0")
    with pytest.warns(CoreventWarning, match=r"onnxruntime 1\.20\.0 and 1\.32\.0") as caught:
        run(Fake(), corpus, out, resume=True, workers=1)
    assert len(caught) == 1


def test_resuming_removes_what_a_kill_during_the_last_write_left(corpus, tmp_path):
    interrupt(corpus, tmp_path / "out.jsonl.gz")
    ours, other = (tmp_path / f".{name}.0123abcd.partial" for name in ("out.jsonl.gz", "out.jsonl"))
    ours.touch()
    other.touch()
    run(Fake(), corpus, tmp_path / "out.jsonl.gz", resume=True, workers=1)
    assert list(tmp_path.glob("*.partial")) == [other]
