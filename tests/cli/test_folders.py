"""A folder in which some files cannot be read."""

from pathlib import Path

import pytest

import corevent
from tests.formats.samples import save

pytestmark = pytest.mark.usefixtures("fake_model")


@pytest.fixture
def news(shell):
    for name, content in {
        "a.txt": "It sank.",
        "b.pdf": "%PDF-",
        "c.json": "{\n}}\nx\n",
        "d.txt": "It fell.",
    }.items():
        save(Path("news", name), content)
    return shell


@pytest.mark.parametrize("command", ["extract", "convert"])
def test_they_are_named_and_skipped_and_the_status_says_so(news, command):
    result = news(command, "news", "-o", "out.jsonl", "--quiet")
    assert result.status == 3
    assert [result.err.count(f"warning: skipped news/{name}") for name in ("b.pdf", "c.json")] == [1, 1]
    assert [document.id for document in corevent.read("out.jsonl")] == ["a", "d"]
    assert not Path("out.jsonl.skipped.log").exists()


@pytest.mark.parametrize(("choice", "status"), [("stop", 1), ("skip", 0)])
def test_on_error_overrules_that(news, choice, status):
    assert news("extract", "news", "-o", "out.jsonl", "--on-error", choice).status == status
    assert Path("out.jsonl").exists() == (choice == "skip")


@pytest.mark.parametrize("command", ["extract", "convert"])
@pytest.mark.parametrize("inputs", [["news/b.pdf"], ["news/b.pdf", "news/c.json"]])
def test_a_run_that_reads_nothing_leaves_the_output(news, command, inputs):
    save(Path("out.jsonl"), "earlier")
    assert news(command, *inputs, "-o", "out.jsonl").status == 1
    assert Path("out.jsonl").read_text() == "earlier"


def test_a_bad_row_among_good_ones_still_stops_the_run(news):
    save(Path("news/e.jsonl"), '{"text": "It burned."}\n{\n')
    result = news("extract", "news", "-o", "out.jsonl")
    assert result.status == 1
    assert "error: news/e.jsonl, line 2" in result.err


@pytest.mark.parametrize("arguments", [["story.txt", "-o", "x.jsonl"], ["story.txt"], ["--text", "It sank."]])
def test_rows_are_refused_before_the_work(shell, arguments):
    result = shell("extract", *arguments, "--rows", "events")
    assert (result.status, result.out, list(Path().glob("x.*"))) == (1, "", [])
    assert "only for a table" in result.err
