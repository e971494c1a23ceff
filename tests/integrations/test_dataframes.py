import pandas as pd
import pytest

import corevent
from corevent import CoreventError, Document
from tests.display.samples import STORY

TEXT = "Rebels attacked the port."


def test_a_table_of_mentions():
    table = corevent.to_pandas(STORY)
    assert table[["id", "trigger", "type", "realis", "chain", "score", "start"]].to_numpy().tolist() == [
        ["port", "attacked", "Attack", "Actual", 0, 0.99, 7],
        ["port", "attack", "Attack", "Actual", 0, 0.6, 30],
        ["port", "killed", "Killing", "Actual", 1, 0.9, 37],
        ["port", "leave", "Departing", "Other", 2, 0.7, 69],
    ]


def test_a_table_of_events_carries_the_users_fields_unchanged():
    document = Document(STORY.text, STORY.mentions, extra={"source": "=Wire", "page": 4})
    first = corevent.to_pandas(iter([document]), rows="events").iloc[0]
    assert first[["triggers", "mentions", "source", "page"]].tolist() == ["attacked; attack", 2, "=Wire", 4]


@pytest.mark.parametrize("rows", ["mentions", "events"])
def test_the_columns_are_the_csvs_even_with_no_rows(rows, tmp_path):
    corevent.write([STORY], tmp_path / "table.csv", rows=rows)
    empty = corevent.to_pandas([Document("")], rows=rows)
    assert list(empty.columns) == list(pd.read_csv(tmp_path / "table.csv").columns)
    assert (len(empty), empty["start"].dtype, empty["score"].dtype) == (0, "int64", "float64")


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_column_with_missing_values_keeps_its_index(extractor, dtype):
    texts = pd.Series([None, TEXT, float("nan"), pd.NA, TEXT], index=[9, 4, 4, "x", 0], dtype=dtype)
    documents = extractor.pipe(texts)
    assert documents.index.equals(texts.index)
    assert [document.id for document in documents] == ["9", "4", "4", "x", "0"]
    found = extractor(TEXT).mentions
    assert found
    assert [document.mentions for document in documents] == [(), found, (), (), found]


def test_a_column_of_documents_keeps_its_mentions(extractor):
    (document,) = extractor.pipe(pd.Series([STORY]), keep_labels=True)
    assert [mention.type for mention in document.mentions] == [mention.type for mention in STORY.mentions]


def test_rows_join_back_to_their_source():
    index = pd.MultiIndex.from_tuples([("a", 1), ("b", 2)])
    source = pd.DataFrame({"paper": ["Post", "Wire"], "document": [Document(""), STORY]}, index=index)
    joined = corevent.to_pandas(source["document"], rows="events").join(source["paper"])
    assert joined["paper"].tolist() == ["Wire"] * 3


def test_an_index_called_id_is_not_doubled_by_a_column():
    documents = pd.Series([STORY], index=pd.Index(["a1"], name="id"))
    table = corevent.to_pandas(documents, rows="events")
    assert table.groupby("id").size().to_dict() == {"a1": 3}
    assert table.reset_index()["id"].tolist() == ["a1"] * 3


def test_mistakes_are_named(extractor):
    with pytest.raises(CoreventError, match="the row 'b' holds 12, which is not text"):
        extractor.pipe(pd.Series([TEXT, 12], index=["a", "b"]))
    with pytest.raises(CoreventError, match="one column of a table"):
        extractor.pipe(pd.DataFrame({"text": [TEXT]}))
    with pytest.raises(CoreventError, match="item 0 is a str"):
        corevent.to_pandas([TEXT])
    with pytest.raises(CoreventError, match="Choose from: mentions, events"):
        corevent.to_pandas(STORY, rows="chains")
