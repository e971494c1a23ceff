"""Data flows one way: format, Document, system, Document, then format, score or display."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import corevent
from corevent.systems import NAMES

SOURCE = Path(corevent.__file__).parent
CORE = {"errors", "document", "options", "progress", "model", "version"}
# What each part may import, beside itself and the core.
ALLOWED = {
    "formats": {"display"},  # the page is one of the formats written
    "scoring": {"formats"},  # score takes paths too
    "display": {"scoring", "card"},
    "card": set(),
    "hub": set(),
    "store": {"card", "hub"},
    "systems": set(),
    "systems.linguistics": set(),
    "systems.neural": {"systems", "scoring", "store"},
    "systems.perceptron": {"systems", "systems.linguistics", "scoring"},
    "systems.window": {"systems", "systems.linguistics", "scoring"},
    "extractor": {"systems", "store", "integrations"},  # pipe takes a pandas Series
    "training": {"systems", "extractor", "scoring"},
    "batch": {"extractor", "formats", "systems"},
    "integrations": {"extractor", "formats", "store"},
    "cli": {"batch", "display", "extractor", "formats", "scoring", "store", "systems", "training"},
    "__main__": {"cli"},
} | {part: set() for part in CORE}


def part_of(names):
    return ".".join(names[:2]) if names[0] == "systems" and (SOURCE / Path(*names[:2])).is_dir() else names[0]


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            assert not getattr(node, "level", 0), f"{path}: imports are absolute, so that this test sees them"
            for package, *names in ((prefix + alias.name).split(".") for alias in node.names):
                if package == "corevent" and names and names[0] not in corevent.__all__:
                    yield part_of(names)


def test_each_part_imports_only_what_lies_upstream():
    strays = []
    for path in SOURCE.rglob("*.py"):
        part = part_of(path.relative_to(SOURCE).with_suffix("").parts)
        if part != "__init__":
            strays += [
                (path.name, other) for other in set(imported_parts(path)) - ALLOWED[part] - CORE - {part}
            ]
    assert strays == []


def test_the_document_imports_nothing_of_ours_but_errors():
    assert set(imported_parts(SOURCE / "document.py")) == {"errors"}


def run_without(modules, program):
    hidden = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))\nimport corevent\n"
    return subprocess.run([sys.executable, "-c", hidden + program], capture_output=True, text=True)


def test_extracting_needs_no_heavy_package_and_prints_nothing():
    heavy = ["torch", "transformers", "spacy", "scipy", "pandas", "dask", "jinja2", "huggingface_hub"]
    result = run_without(heavy, "assert corevent.load()('A ferry sank.').mentions")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize(("system", "extra"), [*zip(NAMES, ["train", "papers", "papers"], strict=True)])
def test_a_missing_extra_gives_its_command(system, extra):
    program = f"corevent.train([corevent.Document('It sank.', [corevent.Mention(3, 7)])], system={system!r})"
    error = run_without(["torch", "spacy", "xgboost", "nltk"], program).stderr.splitlines()[-1]
    assert "CoreventError" in error
    assert f'pip install ".[{extra}]"' in error
