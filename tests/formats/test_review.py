"""A table that a person corrected, and the table of mistakes."""

import csv
import json
from dataclasses import replace

import pytest

import corevent
from corevent import Argument, CoreventError, Document, Mention, Relation
from tests.cli.conftest import shell  # noqa: F401

TEXT = "Rebels attacked the port. The Fall is a band. Talks failed, and talks ended."
WHOLE = [(0, len(TEXT))]
FOUND = Document(
    TEXT,
    [
        Mention(7, 15, type="Attack", chain=0, arguments=(Argument("Agent", 0, 6),)),
        Mention(30, 34, type="Motion", chain=1, arguments=()),
    ],
    id="d",
    extra={"desk": "world"},
    date="2024-03-07",
    relations=[Relation("Before", 0, 1)],
)


@pytest.fixture
def corrected(tmp_path):
    def run(change, document=FOUND, rows="sentences"):
        path = tmp_path / "review.csv"
        corevent.write([document], path, rows=rows)
        with path.open(newline="") as file:
            table = list(csv.DictReader(file))
        change(table)
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, table[0])
            writer.writeheader()
            writer.writerows(table)
        return corevent.read(path)[0]

    return run


def test_every_sentence_has_a_row_above_its_mentions(corrected):
    triggers = []
    assert corrected(lambda table: triggers.extend(row["trigger"] for row in table)) == replace(
        FOUND, annotated=WHOLE
    )
    assert triggers == ["", "attacked", "", "Fall", ""]
    assert corrected(len, Document(TEXT, id="calm")) == Document(TEXT, id="calm", annotated=WHOLE)


@pytest.mark.filterwarnings("ignore:csv cannot hold")
def test_a_sentence_that_was_not_annotated_is_no_negative(corrected):
    assert corrected(len, Document(TEXT, annotated=[(26, 45)])).text.strip() == "The Fall is a band."


@pytest.mark.parametrize(
    ("rows", "change"),
    [
        ("sentences", lambda table: table.pop(3)),
        ("mentions", lambda table: table[1].update(type=" None")),
        ("mentions", lambda table: table[1].update(trigger="", type="", start="", end="")),
        ("mentions", lambda table: table[1].update(trigger="", type="")),
    ],
)
def test_a_sentence_outlives_its_false_event(corrected, rows, change):
    document = corrected(change, rows=rows)
    assert ([each.text for each in document.mentions], document.relations) == (["attacked"], ())
    assert document.text[26:45] == "The Fall is a band."
    assert document.is_annotated(30)


@pytest.mark.filterwarnings("ignore:documents with different texts")
@pytest.mark.parametrize("gone", [slice(0, 2), slice(2, 4), slice(2, None)])
def test_a_sentence_that_was_left_out_is_not_scored(corrected, gone):
    gold = corrected(lambda table: table.__delitem__(gone))
    assert corevent.score([gold], [FOUND], errors=True)["errors"] == []


def test_a_new_row_needs_only_its_id_and_sentence(corrected):
    row = {"id": "d", "trigger": "band", "type": "Music", "sentence": "The Fall is a band."}
    assert corrected(lambda table: table.append(row)).mentions[-1].start == 40


def test_a_missed_event_is_typed_in(corrected):
    added = corrected(lambda table: table[4].update(trigger="Failed ", type="End")).mentions[-1]
    assert (added.start, added.text, added.type, added.arguments) == (52, "failed", "End", None)
    for trigger, cause in [
        ("TALKS", "46 and 51, or 64 and 69"),
        ("fail", "not in the row's"),
        ("", "no trigger"),
    ]:
        with pytest.raises(CoreventError, match=f"6.*{cause}"):
            corrected(lambda table, trigger=trigger: table[4].update(trigger=trigger, type="End"))


def test_mistakes_are_tabled_and_their_words_counted(shell, tmp_path):  # noqa: F811
    text = "Said said said =rose fell"
    gold = [
        Mention(0, 4, chain=0),
        Mention(5, 9, chain=1),
        Mention(10, 14, chain=2),
        Mention(21, 25, chain=2),
    ]
    corevent.write([Document(text, gold, id="d")], "key.jsonl")
    corevent.write([Document(text, [Mention(10, 14), Mention(15, 20), Mention(21, 25)], id="d")], "run.jsonl")
    result = json.loads(shell("score", "key.jsonl", "run.jsonl", "--error-table", "errors.csv", "--json").out)
    assert "errors" not in result
    assert result["error_words"] == {
        "missed": [{"word": "said", "count": 2, "total": 3}],
        "invented": [{"word": "=rose", "count": 1, "total": 1}],
    }
    rows = list(csv.DictReader((tmp_path / "errors.csv").read_text().splitlines()))
    assert [(row["kind"], row["gold"], row["predicted"], row["linked"]) for row in rows] == [
        ("miss", "Said", "", ""),
        ("miss", "said", "", ""),
        ("false alarm", "", "'=rose", ""),
        ("missed link", "fell", "", "said"),
    ]
    assert rows[1]["context"] == "Said [said] said =rose fell"
    assert "Most often invented" in shell("score", "key.jsonl", "run.jsonl", "--errors").out
    (tmp_path / "key").mkdir()
    corevent.write([Document(text, gold, id="d")], "key/key.csv")
    assert "would replace" in shell("score", "key", "run.jsonl", "--error-table", "key/key.csv").err
    assert "ends in .csv" in shell("score", "key.jsonl", "run.jsonl", "--error-table", "-").err
