"""Pretrained word vectors, from a spaCy model or from a word2vec or GloVe file."""

import codecs
import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from corevent.errors import CoreventError, InputError
from corevent.systems.linguistics import load_parser

Floats = NDArray[np.float32]
Entry = tuple[bytes, Floats]
Binary = IO[bytes] | gzip.GzipFile

_LONGEST_LINE = 1 << 20
_TEXT_ENTRY = re.compile(rb"\s*\S+[ \t]+[-+\d.eE]+[ \t]+[-+\d.eE]+\s")
_STRAY_NUMBER = re.compile(rb"\s-?\d+\.\d+(e-?\d+)?$")
_EXPECTED = "Give UTF-8 text with a word and its numbers on each line, or word2vec's binary; gzip is fine."


@dataclass(frozen=True)
class Vectors:
    """A matrix, and a way to find a word's row in it."""

    matrix: NDArray[np.floating[Any]]
    row_of: Callable[[str], int | None]
    words: Sequence[str] = ()
    """The word of each row, for vectors that came from a file and so travel with the model."""

    @classmethod
    def of_words(cls, words: Sequence[str], matrix: NDArray[np.floating[Any]]) -> "Vectors":
        """Index a matrix by the words of its rows. The first of a repeated word counts."""
        return cls(matrix, {word: row for row, word in reversed(list(enumerate(words)))}.get, words)

    def look_up(self, words: Sequence[str]) -> Floats:
        """Return a unit vector for each word, in whichever case is known, and zeros for an unknown one."""
        rows = np.array([self._find(word) for word in words], dtype=np.intp)
        found = self.matrix[rows].astype(np.float32)
        found[rows < 0] = 0
        return found / np.linalg.norm(found, axis=1, keepdims=True).clip(min=1e-12)

    def _find(self, word: str) -> int:
        for spelling in (word, word.capitalize(), word.upper()):
            if (row := self.row_of(spelling)) is not None:
                return row
        return -1


def open_vectors(source: str, limit: int) -> Vectors | None:
    """Open a file's first `limit` vectors, or a spaCy model's. None stands for a source that has none."""
    path = Path(source)
    if source == "none":
        return None
    if path.is_file() or (not path.is_dir() and not source.isidentifier()):
        return read_vectors(path, limit)
    return spacy_vectors(source)


def spacy_vectors(name: str) -> Vectors | None:
    """Borrow the vectors of a spaCy model, if it has any."""
    vocabulary = load_parser(name).nlp.vocab
    rows, strings = vocabulary.vectors.key2row, vocabulary.strings
    return Vectors(vocabulary.vectors.data, lambda word: rows.get(strings[word])) if rows else None


def read_vectors(path: Path, limit: int) -> Vectors:
    """Read GloVe's format, or word2vec's text or binary one, telling them apart by their content."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            entries = list(islice(_entries(file, str(path)), limit))
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(str(path), f"cannot read these vectors: {reason}") from error
    if not entries:
        raise InputError(str(path), f"there are no vectors in it. {_EXPECTED}")
    matrix = np.stack([vector for _, vector in entries])
    if not np.isfinite(matrix).all():
        word = entries[int(np.isfinite(matrix).all(axis=1).argmin())][0].decode(errors="replace")
        raise CoreventError(f"{path}: the vector of {word!r} is not finite. Remove it or export it again.")
    # Only directions are used, and unit vectors lose nothing that matters in half precision.
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-12)
    return Vectors.of_words([word.decode(errors="replace") for word, _ in entries], matrix.astype(np.float16))


def _entries(file: Binary, name: str) -> Iterator[Entry]:
    """Yield each word and vector. word2vec's files begin with their count and size, and GloVe's do not."""
    first = file.readline(_LONGEST_LINE).removeprefix(codecs.BOM_UTF8)
    header = first.split()
    if len(header) != 2 or not all(field.isdigit() and len(field) < 12 for field in header):
        yield from _text_entries(enumerate(chain([first], file), 1), name, None)
        return
    count, size = map(int, header)
    body = file.tell()
    is_text = _TEXT_ENTRY.match(file.read(_LONGEST_LINE))
    file.seek(body)
    read = 0
    for entry in _text_entries(enumerate(file, 2), name, size) if is_text else _binary_entries(file, size):
        read += 1
        yield entry
    if read < count:
        raise InputError(
            name, f"it ends within vector {read + 1:,} of {count:,}. Download or export it again."
        )


def _text_entries(lines: Iterator[tuple[int, bytes]], name: str, size: int | None) -> Iterator[Entry]:
    for number, line in lines:
        if not line.strip():
            continue
        size = size or max(len(line.split()) - 1, 1)
        # A few of GloVe's words have spaces in them, so numbers are counted from the right.
        word, *numbers = line.strip().rsplit(maxsplit=size)
        try:
            vector = np.array(list(map(float, numbers)), dtype=np.float32)
        except ValueError:
            vector = np.zeros(0, dtype=np.float32)
        if len(vector) != size or _STRAY_NUMBER.search(word):
            raise InputError(f"{name}, line {number}", f"this is not a word and {size} numbers. {_EXPECTED}")
        yield word, vector


def _binary_entries(file: Binary, size: int) -> Iterator[Entry]:
    while size:
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        if len(numbers := file.read(4 * min(size, _LONGEST_LINE))) != 4 * size:
            return
        yield bytes(word.strip()), np.frombuffer(numbers, dtype="<f4")
