import gzip

import numpy as np
import pytest

from corevent import CoreventError
from corevent.systems.window.vectors import open_vectors

WORDS = {"attack": [3.0, 0.0, 4.0], "Paris": [0.0, 2.0, 0.0], "café": [1.0, 0.0, 0.0]}
GLOVE = "".join(f"{word} {' '.join(map(str, numbers))}\n" for word, numbers in WORDS.items())


def binary(end=b"\n"):
    return b"3 3\n" + b"".join(
        w.encode() + b" " + np.array(n, "<f4").tobytes() + end for w, n in WORDS.items()
    )


def opened(tmp_path, content, name="vectors.txt", limit=10):
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return open_vectors(str(tmp_path / name), limit)


@pytest.mark.parametrize("name", ["vectors", "vectors.gz"])
@pytest.mark.parametrize(
    "content",
    [
        GLOVE.encode(),
        GLOVE.replace(" ", "\t").encode(),
        ("\n" + GLOVE + "\n").replace("\n", " \r\n").encode("utf-8-sig"),
        ("3 3\n" + GLOVE).encode(),
        ("3 3\n\n" + GLOVE).encode("utf-8-sig"),
        binary(),
        binary(end=b""),
    ],
)
def test_every_format_gives_the_same_vectors(tmp_path, content, name):
    found = opened(tmp_path, content, name).look_up(["attack", "paris", "café", "unknown"])
    assert found == pytest.approx(np.array([[0.6, 0, 0.8], [0, 1, 0], [1, 0, 0], [0, 0, 0]]), abs=1e-3)


def test_a_word_may_hold_spaces(tmp_path):
    assert opened(tmp_path, (GLOVE + ". . . 0 1 0\n").encode()).words[-1] == ". . ."


def test_only_the_first_words_are_read(tmp_path):
    assert opened(tmp_path, binary(), limit=2).words == ["attack", "Paris"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no vectors in it"),
        (b"a 1 2 3\nb 1 2\n", "line 2: this is not a word and 3 numbers"),
        (b"a 1 2\nb 0.1 2 3\n", "line 2: this is not a word and 2 numbers"),
        (b"a 1 2\nb nan 2\n", "'b' is not finite"),
        (GLOVE.encode("utf-16"), "UTF-8"),
        (binary()[:-5], "ends within vector 3 of 3"),
        (("4 3\n" + GLOVE).encode(), "ends within vector 4 of 4"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, content, message):
    with pytest.raises(CoreventError, match=message):
        opened(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CoreventError, match=r"glove\.txt: cannot read"):
        open_vectors(str(tmp_path / "glove.txt"), 10)
