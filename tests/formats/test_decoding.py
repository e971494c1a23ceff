import gzip
import io
import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corevent
from corevent import CoreventError, CoreventWarning
from corevent.formats import ReadOptions
from corevent.formats.registry.source import Source
from tests.formats.samples import save

TEXTS = [
    "£5",
    "né",
    "It’s a “coup” – naïve\r\nor not\r",
    "ÀÉ××÷÷¤¤",
    "plain " * 30_000 + "£",
    "££ 5. " * 40_000,
    "",
]


@pytest.mark.filterwarnings("ignore:files that are not UTF-8")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_text_is_the_same_in_every_encoding(tmp_path, text, encoding):
    assert corevent.read(save(tmp_path / "a.txt", text.encode(encoding)))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("padding", range(3))
def test_utf16_needs_its_mark_or_its_name(tmp_path, encoding, padding):
    text = "x" * padding + "😀上" * 50_000
    assert corevent.read(save(tmp_path / "a.txt", f"\ufeff{text}".encode(encoding)))[0].text == text
    unmarked = save(tmp_path / "a.txt", "It’s over.".encode(encoding))
    assert corevent.read(unmarked, encoding=encoding)[0].text == "It’s over."
    with pytest.raises(CoreventError, match="UTF-16 with no byte-order mark"):
        corevent.read(unmarked)


@given(text=st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])), padding=st.integers(0, 3))
def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path, text, padding):
    # Long enough that blocks end inside characters.
    for whole in ("x" + text, "x" * (padding + 1) + text * (140_000 // (len(text.encode()) + 1))):
        assert corevent.read(save(tmp_path / "a.txt", whole), format="text")[0].text == whole


@pytest.mark.parametrize(
    "added", ["The dam burst.", "2,Dam hit\r\n", "It fell.\n", '{"text":"b"}\n', "x y z\n", "THE DAM BURST."]
)
@pytest.mark.parametrize("lines", [1, 20_000])
@pytest.mark.parametrize("encodings", [("utf-16", "ascii"), ("utf-8", "utf-16"), ("ascii", "utf-16-le")])
def test_text_appended_in_another_encoding_is_refused(tmp_path, added, lines, encodings):
    content = ("It sank.\r\n" * lines).encode(encodings[0]) + added.encode(encodings[1])
    with pytest.raises(CoreventError, match=r"UTF-16 joined to something else|not in the encoding"):
        corevent.read(save(tmp_path / "a.txt", content))


def test_a_named_encoding_is_used(tmp_path):
    path = save(tmp_path / "a.txt", "café".encode("mac-roman"))
    assert corevent.read(path, encoding="mac-roman")[0].text == "café"
    with pytest.raises(CoreventError, match="no encoding 'klingon'"):
        corevent.read(path, encoding="klingon")


@pytest.mark.parametrize(("lines", "encoding"), [(1, "utf-8"), (20_000, None)])
def test_a_bad_byte_in_utf8_is_named_by_its_line(tmp_path, lines, encoding):
    path = save(tmp_path / "a.txt", "It’s fine.\n".encode() * lines + b"caf\xe9\n")
    with pytest.raises(CoreventError, match=rf"a.txt, line {lines + 1}: .*--encoding"):
        corevent.read(path, encoding=encoding)


@pytest.mark.parametrize("content", ["café".encode("mac-roman"), "It’s ".encode() + b"caf\xe9"])
def test_a_guess_of_windows_1252_is_never_silent(tmp_path, content):
    with pytest.warns(CoreventWarning, match=r"read as Windows-1252 \(--encoding .*a.txt"):
        corevent.read(save(tmp_path / "a.txt", content))


@given(
    lines=st.lists(st.text("a é\r\x85\u2028😀", max_size=6), min_size=1),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
)
def test_only_line_feeds_end_lines_and_a_long_one_spoils_no_other(tmp_path, lines, encoding):
    path = save(tmp_path / "a.txt", "".join(f"{line}\n" for line in lines).encode(encoding))
    read = [line for _, line in Source(path, ReadOptions(max_line_length=3)).raw_lines()]
    assert [line if isinstance(line, str) else None for line in read] == [
        f"{line}\n" if len(line) <= 3 else None for line in lines
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(range(256)),
        random.Random(0).randbytes(5000),
        b"%PDF-1.7\n",
        bytes(99),
    ],
    ids=["png", "all", "random", "pdf", "zeros"],
)
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv", "a"])
def test_binary_files_are_refused(tmp_path, name, content):
    with pytest.raises(CoreventError, match=f"{name}: this (is a binary file|cannot be read as a PDF)"):
        corevent.read(save(tmp_path / name, content))


def test_a_stray_nul_does_not_make_a_text_binary(tmp_path):
    text = "A fixed-width export left this.\0"
    assert corevent.read(save(tmp_path / "a.txt", text))[0].text == text


def test_gzip_is_known_by_its_content(tmp_path):
    packed = gzip.compress('{"text": "café"}\n'.encode("utf-16"))
    for name in ("a.jsonl.gz", "a.jsonl"):
        assert corevent.read(save(tmp_path / name, packed)) == [corevent.Document("café", id="a")]
    with pytest.raises(CoreventError, match="cut short"):
        corevent.read(save(tmp_path / "b.jsonl.gz", packed[:-9]))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("It fell.\r\n", ("stdin", "It fell.\r\n")),
        ("{sic} It fell.", ("stdin", "{sic} It fell.")),
        ("Well, text me, he said.", ("stdin", "Well, text me, he said.")),
        ("Plan B\nVitamin B\n", ("stdin", "Plan B\nVitamin B\n")),
        ('{"id": "a", "text": "It fell."}', ("a", "It fell.")),
        ("id,text\na,It fell.\n", ("a", "It fell.")),
        ("It\tO\nfell\tB-Motion\n", ("stdin", "It fell")),
    ],
)
def test_standard_input_is_recognised_by_content(monkeypatch, content, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    [document] = corevent.read("-")
    assert (document.id, document.text) == expected
