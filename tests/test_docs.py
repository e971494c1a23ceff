"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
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

# One interpreter serves a page, so that its Python blocks share their names, and it runs the shell blocks in
# their turn. Blank lines before each block make a traceback give the page's own line numbers.
_RUNNER = """
import subprocess
names = {{"__name__": "__main__"}}
for language, line, code in {blocks!r}:
    code = "\\n" * line + code
    if language == "python":
        exec(compile(code, {page!r}, "exec"), names)
    elif subprocess.run(["bash", "-eo", "pipefail", "-c", code, {page!r}]).returncode:
        raise SystemExit("the shell block at line %d failed" % line)
"""


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    return [(token.info, token.map[0] + 1, token.content) for token in parse(page) if token.type == "fence"]


def run_examples(page, folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
    runner = _RUNNER.format(blocks=[block for block in blocks(page) if block[0] in RUN], page=str(page))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        [sys.executable, "-c", runner],
        cwd=folder,
        env=os.environ | {"PATH": path, "HF_HUB_OFFLINE": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
    )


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
def test_the_examples_run(page, tmp_path):
    result = run_examples(page, tmp_path)
    assert result.returncode == 0, result.stderr[-4000:]


def console_commands(page):
    return [
        words
        for language, _, code in blocks(page)
        if language == "console"
        for words in console.commands(code)
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if console_commands(page)], ids=name)
def test_console_commands_exist_and_those_on_the_examples_run(page, request):
    run = request.getfixturevalue("shell")
    shutil.copytree(ROOT / "examples", "examples")
    for words in console_commands(page):
        console.check(words)
        on_examples = words[0] == "corevent" and any(word.startswith("examples/") for word in words)
        if on_examples and not {"--revision", "--encoder", "--scheduler"} & set(words):
            if "--system" in words:
                # The small spaCy model stands in for the one that the block downloads.
                request.getfixturevalue("parser")
                request.getfixturevalue("wordnet")
                words += ["--spacy-model", "en_core_web_sm"]
            result = run(*words[1:])
            assert result.status == 0, (words, result.err)


@pytest.mark.parametrize(
    "command",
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
def test_a_wrong_console_command_is_caught(command):
    with pytest.raises(Exception):  # noqa: B017 (Each program has its own errors.)
        console.check(*console.commands(command))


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
    [("python\nassert x == 2", 'page.md", line 5'), ("bash\nfalse | cat\ntrue", "at line 4")],
)
def test_a_failing_example_is_caught_and_placed(tmp_path, block, report):
    (tmp_path / "page.md").write_text(f"```python\nx = 1\n```\n```{block}\n```\n")
    result = run_examples(tmp_path / "page.md", tmp_path)
    assert result.returncode == 1
    assert report in result.stderr


def test_a_broken_link_is_caught(tmp_path):
    (tmp_path / "page.md").write_text("# The `top`\n[a](page.md#the-top) [b](#end) ![c](gone.png)")
    assert list(broken_links(tmp_path / "page.md")) == ["#end", "gone.png"]
