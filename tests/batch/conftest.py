import shutil

import pytest

from tests.batch.fake import expected, write_corpus


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "in.jsonl", 120)


@pytest.fixture
def corpus(original, tmp_path):
    return shutil.copy(original, tmp_path / "in.jsonl")


@pytest.fixture(scope="session")
def whole(original):
    """The output of the corpus."""
    return expected(original, original.with_name("out.jsonl"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"
