"""What extraction and training need installed. `make lint` checks which of our modules import which."""

import subprocess
import sys

import pytest

from corevent.systems import NAMES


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
