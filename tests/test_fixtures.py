"""What a release stored keeps opening. The fixtures are never remade: a new format adds its own."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import corevent
from corevent.model import FORMAT_VERSION
from corevent.systems import NAMES
from tests.systems.linguistics.installed import parser, wordnet  # noqa: F401

FIXTURES = Path(__file__).parent / "fixtures"


def assert_same_output(found, stored):
    for new, old in zip(found, stored, strict=True):
        assert old.mentions
        # Another processor may round an int8 product the other way.
        assert [m.score for m in new.mentions] == pytest.approx([m.score for m in old.mentions], abs=0.01)
        assert new.with_mentions(replace(m, score=None) for m in new.mentions) == old.with_mentions(
            replace(m, score=None) for m in old.mentions
        )


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("system", NAMES)
def test_a_stored_model_gives_its_stored_output(version, system, request):
    if system != "neural":
        request.getfixturevalue("parser")
        request.getfixturevalue("wordnet")
    folder = FIXTURES / f"format{version}"
    stored = corevent.read(folder / f"{system}.jsonl")
    assert_same_output(corevent.load(folder / system).pipe(stored), stored)


def test_a_stored_run_resumes(tmp_path):
    folder = FIXTURES / "format1"
    shutil.copytree(folder / "run", tmp_path, dirs_exist_ok=True)
    output = tmp_path / "events.jsonl"
    extractor = corevent.load(folder / "neural")
    summary = corevent.run(extractor, tmp_path / "texts.jsonl", output, resume=True, on_error="skip")
    assert (summary.resumed, summary.skipped) == (2, 1)
    assert_same_output(corevent.read(output), corevent.read(folder / "neural.jsonl"))
