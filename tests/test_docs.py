"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
import traceback
from functools import cache
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests import console
from tests.cli.conftest import shell  # noqa: F401
from tests.systems.linguistics.installed import parser, wordnet  # noqa: F401

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A block in any other language, or none, could be an example that silently goes unrun.
RUN, SHOWN = {"python", "bash"}, {"text", "json", "toml", "xml", "csv", "bibtex", "mermaid"}

_NEEDS_A_SHELL = re.compile(r"[|<>$&;*`]")


@cache
def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    return [(token.info, token.map[0] + 1, token.content) for token in parse(page) if token.type == "fence"]


@pytest.fixture
def command(shell, monkeypatch):  # noqa: F811
    """Runs `corevent` in this process, beside the examples. Training takes the same path, but is far shorter."""
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("corevent.batch.local.usable_cores", lambda: 1)
    monkeypatch.setattr("corevent.systems.window.descent._FEWEST_STEPS", 20)

    def run(words):
        result = shell(*words[1:])
        assert result.status == 0, (words, result.err)

    return run


def start_from_a_tiny_model(monkeypatch):
    from corevent.systems.neural.training import pretrained

    real, tiny = pretrained.open_encoder, ROOT / "tests" / "fixtures" / "format1" / "neural"
    monkeypatch.setattr(pretrained, "open_encoder", lambda name: real(name or str(tiny)))


def run_examples(page, command):
    """A page's Python blocks share their names. Blank lines before each give a traceback the page's own numbers."""
    names = {"__name__": "__main__"}
    for language, line, code in blocks(page):
        if language == "python":
            exec(compile("\n" * line + code, str(page), "exec"), names)
        elif language == "bash":
            for is_plain, lines in groupby(code.replace("\\\n", " ").splitlines(), is_plain_command):
                if is_plain:
                    for words in console.commands("\n".join(lines)):
                        command(words)
                else:
                    script = ["bash", "-eo", "pipefail", "-c", "\n".join(lines)]
                    subprocess.run(script, stdin=subprocess.DEVNULL, check=True)


def is_plain_command(line):
    return line.startswith("corevent ") and not _NEEDS_A_SHELL.search(line)


def anchors(page):
    tokens = parse(page)
    titles = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for token in (child for block in parse(page) for child in block.children or [block]):
        in_html = re.findall(r'(?:href|src|srcset)="(.*?)"', token.content) if "html" in token.type else []
        for link in filter(None, [token.attrGet("href"), token.attrGet("src"), *in_html]):
            url = urlsplit(link)
            target = page.parent / unquote(url.path) if url.path else page
            names_heading = url.fragment and target.suffix == ".md"
            if not url.scheme and (
                not target.exists() or (names_heading and url.fragment not in anchors(target))
            ):
                yield link


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [page for page in PAGES if any(b[0] in RUN for b in blocks(page))], ids=name)
def test_the_examples_run(page, command, monkeypatch):
    if any(language in RUN and re.search(r"corevent.train", code) for language, _, code in blocks(page)):
        start_from_a_tiny_model(monkeypatch)
    run_examples(page, command)


def console_commands(page):
    return [
        words
        for language, _, code in blocks(page)
        if language == "console"
        for words in console.commands(code)
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if console_commands(page)], ids=name)
def test_console_commands_exist_and_those_on_the_examples_run(page, command, request):
    for words in console_commands(page):
        console.check(words)
        on_examples = words[0] == "corevent" and any(word.startswith("examples/") for word in words)
        if on_examples and not {"--revision", "--encoder", "--scheduler"} & set(words):
            if "--system" in words:
                # The small spaCy model stands in for the one that the block downloads.
                request.getfixturevalue("parser")
                request.getfixturevalue("wordnet")
                words += ["--spacy-model", "en_core_web_sm"]
            command(words)


@pytest.mark.parametrize(
    "line",
    [
        "corevent extrakt a.txt",
        "corevent extract a.txt --treshold 0.5",
        "corevent extract a.txt --threshold high",
        "dask worker tcp://SCHEDULER:8786 --nwrokers 2",
        "make tests",
        'pip install ".[spacy,panda]"',
        "python -m recipes.absent",
        "python -m recipes.perceptron --sedes 3",
        "python -m benchmarks.scoring --quick",
        "python -m nltk.absent",
        "absent-program",
    ],
)
def test_a_wrong_console_command_is_caught(line):
    with pytest.raises(Exception):  # noqa: B017 (Each program has its own errors.)
        console.check(*console.commands(line))


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_block_says_whether_it_runs(page):
    assert [
        (line, language) for language, line, _ in blocks(page) if language not in RUN | SHOWN | {"console"}
    ] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "examples" / "README.md"], ids=name)
def test_relative_links_resolve(page):
    assert list(broken_links(page)) == []


@pytest.mark.parametrize(
    ("block", "report"),
    [
        ("python\nassert x == 2", 'page.md", line 5'),
        ("bash\nfalse | cat\ntrue", "false | cat"),
        ("bash\ncorevent extract absent.txt\ntrue", "no such file"),
    ],
)
def test_a_failing_example_is_caught_and_placed(tmp_path, command, block, report):
    (tmp_path / "page.md").write_text(f"```python\nx = 1\n```\n```{block}\n```\n")
    with pytest.raises((AssertionError, subprocess.CalledProcessError)) as caught:
        run_examples(tmp_path / "page.md", command)
    assert report in "".join(traceback.format_exception(caught.value))


def test_a_broken_link_is_caught(tmp_path):
    (tmp_path / "page.md").write_text("# The `top`\n[a](page.md#the-top) [b](#end) ![c](gone.png)")
    assert list(broken_links(tmp_path / "page.md")) == ["#end", "gone.png"]
