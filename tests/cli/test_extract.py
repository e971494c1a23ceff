import csv
import json
import os
import pty
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.batch.fake import ENVIRONMENT, start, write_corpus

SENTENCE = "Rebels attacked the port. The attack killed four guards."


def test_the_embedded_model_shows_a_person_the_events(shell):
    result = shell("extract", "--text", SENTENCE)
    assert (result.status, result.err) == (0, "")
    assert "[attacked]" in result.out
    assert "\x1b" not in result.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--types", "ace"], "maven"),
        (["--threshold", "2"], "from 0 to 1"),
        (["--device", "tpu"], "cpu or cuda"),
        (["-m", "./my-modle"], "my-modle"),
    ],
)
def test_the_models_flags_reach_it(shell, flags, message):
    result = shell("extract", "--text", SENTENCE, *flags)
    assert result.status == 1
    assert message in result.err


@pytest.mark.usefixtures("fake_model")
class TestWithAFakeModel:
    @pytest.mark.parametrize(("text", "found"), [(SENTENCE, ["attack", "attack", "killed"]), ("", [])])
    def test_a_text_as_jsonl(self, shell, text, found):
        result = shell("extract", "--text", text, "--to", "jsonl")
        record = json.loads(result.out)
        assert (record["text"], [mention["text"] for mention in record["mentions"]]) == (text, found)

    def test_filters_apply_to_the_view(self, shell):
        Path("a.txt").write_text(SENTENCE)
        for source in (["--text", SENTENCE], ["a.txt"]):
            result = shell("extract", *source, "--only-type", "killing")
            assert (re.findall(r"\[(\w+)\]", result.out), result.err) == (["killed"], "")

    def test_a_spreadsheet_of_events_keeps_the_users_columns(self, shell):
        result = shell(
            "extract", "articles.csv", "-o", "a.csv", "--rows", "events", "--only-type", "Attack,Killing"
        )
        with Path("a.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        assert (rows[0]["source"], rows[0]["type"]) == ("Coast Courier", "Attack")
        assert "Statement" not in {row["type"] for row in rows}
        assert result.out == ""
        assert re.search(rf"^Found {len(rows)} events .* words/s; wrote a\.csv$", result.err, re.MULTILINE)

    @pytest.mark.parametrize("command", [["extract", "--quiet"], ["-q", "extract"]])
    def test_quiet_says_nothing(self, shell, command):
        result = shell(*command, "gold.jsonl", "-o", "out.jsonl")
        assert (result.status, result.out, result.err) == (0, "", "")

    @pytest.mark.parametrize(("flags", "opening"), [([], "Found"), (["--quiet"], "warning")])
    def test_skipped_records_are_never_passed_over_in_silence(self, shell, flags, opening):
        write_corpus(Path("in.jsonl"), 3, line_2="{")
        result = shell("extract", "in.jsonl", "-o", "out.jsonl", "--on-error", "skip", *flags)
        assert result.status == 0
        assert re.search(f"{opening}.* skipped 1 bad record, listed in out.jsonl.skipped.log\n", result.err)

    @pytest.mark.parametrize(
        ("arguments", "message"),
        [
            (["missing.txt"], "missing.txt: there is no such file"),
            (["picture.txt"], "picture.txt: this is a binary file"),
            (["broken.jsonl"], "broken.jsonl, line 2: this is not valid JSON"),
            (["--text", "Rebels", "attacked"], "in quotes"),
            (["--text", "Rebels", "--keep-mentions"], "no mentions to keep"),
            (["story.txt", "--workers", "0"], "--workers must be"),
            (["story.txt", "--rows", "chains"], "mentions, events"),
            (["story.txt", "--from", "pptx"], "Choose from"),
            (["\x1b[31m[red].txt"], r"\x1b[31m[red].txt"),
        ],
    )
    def test_a_mistake_is_one_message_and_leaves_the_output_intact(self, shell, arguments, message):
        Path("picture.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
        write_corpus(Path("broken.jsonl"), 3, line_2="{")
        Path("out.jsonl").write_text("earlier")
        result = shell("extract", *arguments, "-o", "out.jsonl")
        assert (result.status, result.out, result.err.count("error: ")) == (1, "", 1)
        assert message in result.err
        assert Path("out.jsonl").read_text() == "earlier"


def test_piped_text_is_read_without_a_dash_and_no_input_is_a_mistake():
    out, _ = start("--to", "jsonl", stdin=subprocess.PIPE).communicate(SENTENCE, timeout=60)
    assert json.loads(out)["text"] == SENTENCE
    assert "nothing to read" in start().communicate(timeout=60)[1]


@pytest.mark.parametrize("flags", [[], ["--to", "jsonl"]])
def test_a_closed_pipe_ends_the_run_quietly(tmp_path, flags):
    with start(write_corpus(tmp_path / "in.jsonl", 300), "--workers", 2, "--quiet", *flags) as command:
        command.stdout.readline()
        command.stdout.close()
        assert (command.stderr.read(), command.wait(60)) == ("", 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["--to", "jsonl"]])
def test_a_full_standard_output_is_one_message(flags):
    with Path("/dev/full").open("w") as full:
        command = start("--text", SENTENCE, *flags, stdout=full)
    assert re.fullmatch("error: .*No space left on device.*\n", command.communicate(timeout=60)[1])
    assert command.returncode == 1


@pytest.mark.parametrize(("no_color", "styled"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(monkeypatch, no_color, styled):
    monkeypatch.setattr("tests.batch.fake.ENVIRONMENT", ENVIRONMENT | {"NO_COLOR": no_color, "TERM": "xterm"})
    screen, terminal = pty.openpty()
    command = start("--text", SENTENCE, stdout=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as file:  # noqa: PTH123
        while block := file.read(4096):
            shown += block
    command.communicate(timeout=60)
    assert b"killed" in shown
    assert (b"\x1b" in shown) == styled
