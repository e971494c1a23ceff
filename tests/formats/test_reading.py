import gzip
import json
import tracemalloc

import pytest

import corevent
from corevent import CoreventError, CoreventWarning, Document
from corevent.errors import InputError
from corevent.formats import iter_records
from corevent.io import seen
from tests.formats.samples import save, save_records


def ids(documents):
    return [document.id for document in documents]


def test_a_mixed_folder_is_read_in_order_and_says_what_it_passed_over(tmp_path):
    files = {
        "b.txt": "B",
        "a.jsonl": '{"text": "A"}',
        "c.csv": "text\nC\n",
        "mail": "No ending.",
        "deep/d.html": "<p>D</p>",
        "README.md": "About.",
        "photo.png": b"\x89PNG\0",
        ".hidden.txt": "H",
        ".git/x.txt": "G",
        "out.jsonl.partial/journal.jsonl": "{",
    }
    for name, content in files.items():
        save(tmp_path / name, content)
    with pytest.warns(CoreventWarning, match="passed over 2 files: README.md, photo.png"):
        assert ids(corevent.read(tmp_path)) == ["a", "b", "c", "mail", "d"]
    with pytest.warns(CoreventWarning):
        assert ids(corevent.read(tmp_path, format="text")) == ["b"]


def test_files_of_one_stem_get_ids_of_their_own(tmp_path):
    for name in ("x/1.txt", "y/1.txt", "y/1.md", "y/2.txt"):
        save(tmp_path / name, "a")
    assert ids(corevent.read(tmp_path)) == ["x/1", "1.md", "1.txt", "2"]


def test_a_link_back_to_the_folder_is_followed_once(tmp_path):
    save(tmp_path / "a.txt", "a")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert ids(corevent.read(tmp_path)) == ["a"]


def test_mistakes_in_the_call_are_refused_at_once(tmp_path):
    with pytest.raises(CoreventError, match="nothing to read"):
        corevent.iter_documents(tmp_path)
    path = save(tmp_path / "a.txt", "a")
    for source, options, message in [
        ([path, tmp_path / "absent.txt"], {}, "absent.txt: there is no such file"),
        (7, {}, "name of a file"),
        (path, {"format": "pptx"}, "Choose from: ace, bio"),
        (path, {"txt_field": "a"}, "no option 'txt_field'"),
        (path, {"source_texts": tmp_path / "absent"}, "no such folder"),
    ]:
        with pytest.raises(CoreventError, match=message):
            corevent.iter_documents(source, **options)


def test_records_go_on_after_errors_and_tell_their_progress(tmp_path):
    lines = '{"text": "It’s"}\n{broken\n'.encode() + b'{"text": "\x81"}\n{"text": "d"}\n'
    paths = [
        save(tmp_path / "a.jsonl", lines),
        save(tmp_path / "b.txt", b"\0\0"),
        save(tmp_path / "c.txt", "c"),
    ]
    records = iter_records(tmp_path)
    assert (records.files, records.share) == (paths, 0)
    found = [record.place if isinstance(record, InputError) else record.id for record in records]
    assert found == ["a:1", f"{paths[0]}, line 2", f"{paths[0]}, line 3", "a:4", str(paths[1]), "c"]
    assert records.share == 1


@pytest.mark.parametrize("in_memory", [1, 100])
def test_repeated_ids_are_refused_unless_allowed(tmp_path, monkeypatch, in_memory):
    monkeypatch.setattr(seen, "_IN_MEMORY", in_memory)
    path = save_records(tmp_path / "a.jsonl", *({"id": id, "text": ""} for id in "abcb"))
    with pytest.raises(CoreventError, match=r"line 4: .*--allow-repeated-ids"):
        corevent.read(path)
    assert ids(corevent.read(path, allow_repeated_ids=True)) == list("abcb")


@pytest.mark.parametrize(
    ("name", "content", "option"),
    [
        ("a.txt", "x" * 101, "max_document_length"),
        ("a.csv", "text\n" + "x" * 101, "max_document_length"),
        ("a.jsonl", json.dumps({"text": "x" * 101}), "max_document_length"),
        ("a.jsonl", json.dumps({"text": "x" * 101}), "max_line_length"),
        ("a.csv", 'text\n"' + "x\n" * 60 + '"', "max_line_length"),
        ("a.jsonl", '{"text": "", "a": ' + "[" * 100 + "]" * 100 + "}", "max_json_depth"),
    ],
    ids=lambda value: value[:20],
)
def test_each_limit_names_the_option_that_raises_it(tmp_path, name, content, option):
    path = save(tmp_path / name, content)
    with pytest.raises(CoreventError, match="--" + option.replace("_", "-")):
        corevent.read(path, **{option: 100})
    assert len(corevent.read(path, **{option: 200})) == 1


def test_nesting_past_the_interpreters_limit_is_refused(tmp_path):
    with pytest.raises(CoreventError, match="--max-json-depth"):
        corevent.read(save(tmp_path / "a.jsonl", "[" * 200_000))


def test_a_gzip_may_expand_only_so_far(tmp_path):
    path = save(tmp_path / "a.txt.gz", gzip.compress(b"a" * 17_000_000))
    with pytest.raises(CoreventError, match="--max-gzip-ratio"):
        corevent.read(path)
    assert len(corevent.read(path, max_gzip_ratio=2000)[0].text) == 17_000_000


def test_reading_goes_on_after_a_line_that_is_too_long(tmp_path):
    path = save_records(tmp_path / "a.jsonl", {"text": "x" * 200_000}, {"text": "b"})
    error, document = iter_records(path, max_line_length=100)
    assert error.place.endswith("line 1")
    assert document == Document("b", id="a:2")


@pytest.mark.filterwarnings("ignore::corevent.CoreventWarning")
@pytest.mark.parametrize(("source", "target"), [("a.jsonl", "b.csv"), ("a.csv", "b.jsonl")])
def test_a_corpus_streams_through_bounded_memory(tmp_path, source, target):
    text = "word " * 2000
    line = json.dumps({"text": text}) if source == "a.jsonl" else text
    path = save(tmp_path / source, "text\n" * (source == "a.csv") + f"{line}\n" * 1000)
    corevent.write(corevent.read(save(tmp_path / "warm.csv", "text\na")), tmp_path / target)
    tracemalloc.start()
    corevent.write(corevent.iter_documents(path), tmp_path / target)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 5


@pytest.mark.parametrize("name", ["a.json", "a.tbf", "a.conll", "a.bio"])
def test_an_empty_export_is_not_passed_over_in_silence(tmp_path, name):
    with pytest.warns(CoreventWarning, match=f"files that hold no document: 1 .*{name}"):
        assert corevent.read(save(tmp_path / name, "\n")) == []
