import json
from dataclasses import replace
from pathlib import Path

import pytest

import corevent
from tests.reports.samples import FIRST, NEWS
from tests.reports.test_files import read_csv

TEXT = "Gunmen attacked a checkpoint near Gao on Tuesday, killing 12 soldiers."


def column(name):
    return [row[name] for row in read_csv(Path("out.csv"))]


def test_raw_and_linked_articles_together(shell):
    Path("raw.txt").write_text(TEXT)
    corevent.write(NEWS[2:], "linked.jsonl")
    result = shell("report", "raw.txt", "linked.jsonl", "-o", "out.csv", "--all", "--workers", "1")
    assert (result.status, result.out) == (0, "")
    assert "from 2 articles; wrote out.csv" in result.err
    assert {("attacked", "raw"), ("quake", "quake")} <= set(
        zip(column("what"), column("sources"), strict=True)
    )


def test_a_text_and_its_date(shell):
    assert shell("report", "--text", TEXT, "--date", "2024-03-05", "-o", "out.csv", "--all").status == 0
    assert "2024-03-05" in column("date")


def test_linked_articles_keep_their_ids_and_need_no_model(shell):
    corevent.write(NEWS, "linked.jsonl")
    result = shell("report", "linked.jsonl", "-o", "out.csv", "-m", "absent/")
    assert column("event") == ["quake", "attack", "deaths", "resignation", "appeal"]
    assert "--model was not used" in result.err
    assert "Found 5 main events in 2 stories" in result.err


def test_extracted_articles_are_linked(shell):
    unlinked = replace(FIRST, story=None, mentions=[replace(each, event=None) for each in FIRST.mentions])
    corevent.write([unlinked, replace(unlinked, id="again")], "extracted.jsonl")
    shell("report", "extracted.jsonl", "-o", "out.csv")
    assert column("sources") == ["again; first"] * 2
    assert all(column("story"))


def test_an_empty_list_of_mentions_is_not_extracted_again_unless_asked(shell):
    Path("none.jsonl").write_text(json.dumps({"text": TEXT, "mentions": []}))
    assert "the table is empty" in shell("report", "none.jsonl", "-o", "out.csv").err
    shell("report", "none.jsonl", "-o", "out.csv", "--extract", "--all")
    assert "attacked" in column("what")


def test_bad_records_stop_the_run_or_are_skipped(shell):
    corevent.write(NEWS, "linked.jsonl")
    with Path("linked.jsonl").open("a") as file:
        file.write("{broken\n")
    assert shell("report", "linked.jsonl", "-o", "out.csv").status == 1
    assert not Path("out.csv").exists()
    result = shell("report", "linked.jsonl", "-o", "out.csv", "--on-error", "skip")
    assert (result.status, len(column("event"))) == (0, 5)
    assert "skipped linked.jsonl, line 4" in result.err


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("out.pdf", "End it in .html, .xlsx"),
        ("absent/out.html", "no folder"),
        ("articles.csv", "would replace"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(shell, output, message):
    result = shell("report", "articles.csv", "-o", output, "-m", "absent/")
    assert result.status == 1
    assert message in result.err
