import datetime
import json
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given

import corevent
from corevent import CoreventError, Document, Mention
from corevent.formats import jsonl
from tests.formats.samples import STORY, corpora, layered_corpora, save, save_records


@given(documents=corpora())
def test_round_trip(tmp_path, documents):
    for name in ("a.jsonl", "a.jsonl.gz"):
        corevent.write(documents, tmp_path / name)
        assert corevent.read(tmp_path / name) == documents


def test_unknown_keys_null_types_and_regions_pass_through(tmp_path):
    mentions = [
        {"start": 0, "end": 2, "text": "It", "type": None, "factuality": 3.0},
        {"start": 3, "end": 7, "text": "fell"},
    ]
    record = {"id": "a", "text": "It fell.", "mentions": mentions, "annotated": [[0, 8]], "meta": {"k": [1]}}
    [document] = corevent.read(save_records(tmp_path / "a.jsonl", record))
    assert [mention.typed for mention in document.mentions] == [True, False]
    corevent.write([document], tmp_path / "b.jsonl")
    assert json.loads((tmp_path / "b.jsonl").read_text()) == record


def test_missing_ids_come_from_the_file(tmp_path):
    assert corevent.read(save(tmp_path / "one.jsonl", '{"text": "a"}\n\n'))[0].id == "one"
    several = save(tmp_path / "news.jsonl", '{"text": "a"}\r\n\r\n{"text": "b", "id": 0}\r\n{"Text": "c"}')
    assert [document.id for document in corevent.read(several)] == ["news:1", "0", "news:4"]


def test_chain_ids_may_be_strings(tmp_path):
    chains = ["EV-9", 7, "EV-9", "7", 7.0, None]
    mentions = [{"start": start, "end": start + 1, "chain": chain} for start, chain in enumerate(chains)]
    [document] = corevent.read(save_records(tmp_path / "a.jsonl", {"text": "abcdef", "mentions": mentions}))
    assert [mention.chain for mention in document.mentions] == [0, 1, 0, 1, 1, None]


def test_other_fields_can_hold_text_and_id_and_nothing_is_lost(tmp_path, capsys):
    path = save_records(tmp_path / "a.jsonl", {"key": "k", "body": "It fell.", "text": "teaser", "id": 4})
    corevent.write(corevent.read(path, text_field="body", id_field="key"), "-")
    expected = {"id": "k", "text": "It fell.", "mentions": [], "input_text": "teaser", "input_id": 4}
    assert json.loads(capsys.readouterr().out) == expected


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_is_read_too(tmp_path, indent):
    path = save(tmp_path / "a.json", json.dumps([{"text": "a"}, {"text": "b"}], indent=indent))
    assert [(document.id, document.text) for document in corevent.read(path)] == [("a:1", "a"), ("a:2", "b")]
    with pytest.raises(CoreventError, match="cut short"):
        corevent.read(save(path, path.read_text()[:-1]))


def test_a_lone_surrogate_survives(tmp_path):
    documents = corevent.read(save(tmp_path / "a.jsonl", r'{"text": "cut \ud83d"}'))
    corevent.write(documents, tmp_path / "b.jsonl")
    assert json.loads((tmp_path / "b.jsonl").read_text())["text"] == "cut \ud83d"


def test_output_is_strict_json_on_one_line(capsys):
    extra = {"day": datetime.date(2024, 1, 2), "n": np.int64(3), "blank": float("nan")}
    corevent.write([Document("a\u2028b\x85", [Mention(0, 1, chain=np.int64(0))], extra=extra)], "-")
    [line] = capsys.readouterr().out.splitlines()
    assert line.endswith('"day": "2024-01-02", "n": 3, "blank": null}')


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("[1]", "must be a JSON object"),
        ('{"body": "a"}', 'no "text" key. The keys are: body. .*--text-field'),
        ('{"text": 4}', "must be a string"),
        ('{"text": "a", "id": "story"}', 'id "story" is repeated'),
        ('{"text": "a", "id": []}', "id must be"),
        ('{"text": "a", "mentions": 1}', "must be a list"),
        ('{"text": "a", "mentions": [{"start": 0}]}', '"start" and "end"'),
        ('{"text": "a", "mentions": [{"start": 0, "end": 2}]}', "runs past the text"),
        ('{"text": "a", "mentions": [{"start": 0, "end": 1, "text": "b"}]}', "says 'b'"),
        ('{"text": "a", "mentions": [{"start": 0, "end": 1, "chain": []}]}', "chain"),
        ('{"text": "a", "n": ' + "9" * 5000 + "}", "too many digits"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "a.jsonl"
    corevent.write([STORY], path)
    with pytest.raises(CoreventError, match=f"a.jsonl, line 2: .*{message}"):
        corevent.read(save(path, path.read_bytes() + line.encode()))


def test_broken_annotations_do_no_harm_when_not_wanted(tmp_path):
    records = {"text": "a", "mentions": ["@ann"], "annotated": [[0, 1]]}, {"text": "b", "annotated": True}
    documents = corevent.read(save_records(tmp_path / "a.jsonl", *records), annotations=False)
    assert [(document.mentions, document.annotated) for document in documents] == [
        ((), ((0, 1),)),
        ((), None),
    ]


@given(documents=layered_corpora())
def test_a_book_is_written_in_parts_that_make_the_same_line(documents):
    lines = list(map(jsonl.to_line, documents))
    with patch.object(jsonl, "_ITEMS_A_PART", 1):
        assert list(map(jsonl.to_line, documents)) == lines
