"""Any document survives a write and a read in each format, as far as the format can hold it."""

import warnings
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings

import corevent
from corevent import CoreventWarning
from corevent.formats import WRITABLE
from tests.formats.samples import RAID, layered_corpora

_NAMES = {
    "jsonl": "a.jsonl",
    "brat": "a/",
    "csv": "a.csv",
    "tsv": "a.tsv",
    "tbf": "a.tbf",
    "conll": "a.conll",
    "bio": "a.bio",
}


def round_trip(documents, folder, format):
    with warnings.catch_warnings(record=True, action="always") as caught:
        corevent.write(documents, target := f"{folder}/{_NAMES[format]}")
        read = corevent.read(target)
    for document in read:
        for mention in document.mentions:
            assert mention.text == " ".join(document.text[start:end] for start, end in mention.spans)
            assert all(each.text == document.text[each.start : each.end] for each in mention.arguments or ())
    return read, " ".join(str(warning.message) for warning in caught)


def letters(text):
    return "".join(text.split())


def test_every_format_that_is_read_back_is_tried():
    """The annotation tools have such a test beside their others."""
    assert set(WRITABLE) - {"html", "doccano", "labelstudio", "prodigy"} <= set(_NAMES)


@pytest.mark.parametrize("format", ["jsonl", "brat"])
@settings(max_examples=40)
@given(documents=layered_corpora())
def test_everything_survives(tmp_path_factory, format, documents):
    read, warned = round_trip(documents, tmp_path_factory.mktemp(format), format)
    assume("nothing but line breaks" not in warned)
    assert ({each.id: each for each in read}, warned) == ({each.id: each for each in documents}, "")


@pytest.mark.parametrize("format", ["csv", "tsv"])
@settings(max_examples=30)
@given(documents=layered_corpora())
def test_a_table_keeps_all_but_the_text_between_its_sentences(tmp_path_factory, format, documents):
    read, warned = round_trip(documents, tmp_path_factory.mktemp(format), format)
    assert [replace(new, text=old.text) for new, old in zip(read, documents, strict=True)] == documents
    assert "cannot hold" not in warned


@settings(max_examples=30)
@given(documents=layered_corpora())
def test_tbf_keeps_spans_and_labels(tmp_path_factory, documents):
    read, warned = round_trip(documents, tmp_path_factory.mktemp("tbf"), "tbf")
    new, old = (
        [[(m.spans, m.type, m.typed, m.realis, m.chain) for m in each.mentions] for each in side]
        for side in (read, documents)
    )
    assert new == old
    assert all(layer in warned for layer in ("arguments", "salience", "relations"))


@pytest.mark.parametrize("format", ["conll", "bio"])
@settings(max_examples=30)
@given(documents=layered_corpora())
def test_token_formats_keep_the_words_of_mentions_that_stand_apart(tmp_path_factory, format, documents):
    documents = [
        each.with_mentions([m for m in each.mentions if not m.pieces and m.text.strip()][:1])
        for each in documents
        if each.text.strip() and "\ufeff" not in each.text
    ]
    read, warned = round_trip(documents, tmp_path_factory.mktemp(format), format)
    new, old = (
        [(letters(each.text), [letters(m.text) for m in each.mentions]) for each in side]
        for side in (read, documents)
    )
    assert new == old
    assert "arguments" in warned


def test_a_layer_that_is_empty_is_no_loss(tmp_path):
    bare = corevent.Document("It sank.", [corevent.Mention(3, 7, type="Sink", arguments=())], relations=())
    warned = round_trip([bare], tmp_path, "bio")[1]
    assert "arguments" not in warned
    assert "relations" not in warned


def test_tbf_keeps_the_relations_of_the_sequencing_task(tmp_path):
    relations = (corevent.Relation("After", 0, 2), corevent.Relation("Subevent", 0, 1))
    with pytest.warns(CoreventWarning) as caught:
        corevent.write([replace(RAID, relations=relations)], tmp_path / "a.tbf")
    assert "relations" not in str(caught[0].message)
    assert "@After\tR2\tE1,E3\n" in (tmp_path / "a.tbf").read_text()
    assert corevent.read(tmp_path / "a.tbf")[0].relations == relations
