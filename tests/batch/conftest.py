import pytest

from tests.batch.fake import expected, write_corpus


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "in.jsonl", 120)


@pytest.fixture
def whole(corpus, tmp_path_factory):
    """The output of the corpus."""
    return expected(corpus, tmp_path_factory.mktemp("expected") / "out.jsonl")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"
