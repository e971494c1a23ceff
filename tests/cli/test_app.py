import subprocess
import sys
from pathlib import Path

import pytest

import corevent
from corevent.cli.app import build


def test_the_version(shell):
    assert shell("--version").out == f"corevent {corevent.__version__}\n"


@pytest.mark.parametrize("command", ["", *build().commands])
def test_every_help_has_examples(shell, command):
    result = shell(*command.split(), "--help")
    assert result.status == 0
    assert f"corevent {command or 'extract'}" in result.out.split("Examples:")[1]


def test_a_mistyped_flag_is_named(shell):
    result = shell("extract", "--txet", "Rebels")
    assert result.status == 2
    assert "--txet" in result.err


@pytest.mark.parametrize(("typed", "offered"), [("ext", "extract"), ("extract --to js", "jsonl")])
def test_the_shell_completes(shell, monkeypatch, typed, offered):
    monkeypatch.setenv("_COREVENT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"corevent {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert shell().out.split() == [offered]


def test_one_sentence_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "corevent", "extract", "--text", "It exploded."]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "spacy", "scipy", "pandas", "dask", "jinja2", "huggingface_hub"}


def test_info_describes_the_embedded_model(shell):
    result = shell("info")
    assert result.status == 0
    assert "Attack" in result.out


def test_convert_keeps_the_annotations(shell):
    result = shell("convert", "gold.jsonl", "-o", "copy.jsonl.gz")
    gold = corevent.read("gold.jsonl")
    assert corevent.read("copy.jsonl.gz") == gold
    assert result.err == f"Wrote {len(gold)} documents to copy.jsonl.gz\n"


def test_convert_prints_and_warns_in_one_line_of_what_is_lost(shell):
    result = shell("convert", "gold.jsonl", "--to", "tbf")
    assert result.out.startswith("#BeginOfDocument")
    assert result.err.startswith("warning: tbf cannot hold")
    assert result.err.count("\n") == 1


@pytest.mark.parametrize(("flags", "message"), [([], "with -o"), (["-o", "gold.jsonl"], "replace the input")])
def test_convert_needs_an_output_of_its_own(shell, flags, message):
    before = Path("gold.jsonl").read_bytes()
    result = shell("convert", "gold.jsonl", *flags)
    assert (result.status, Path("gold.jsonl").read_bytes()) == (1, before)
    assert message in result.err


def test_convert_keeps_the_mentions_that_reach_a_threshold(shell):
    mentions = [corevent.Mention(n, n + 1, score=score) for n, score in enumerate([0.4, 0.9, None])]
    corevent.write([corevent.Document("abc", mentions)], "scored.jsonl")
    assert shell("convert", "scored.jsonl", "-o", "kept.jsonl", "--threshold", "0.9").status == 0
    assert [mention.text for mention in corevent.read("kept.jsonl")[0].mentions] == ["b", "c"]
