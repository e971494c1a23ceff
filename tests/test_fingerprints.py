"""A field or option that a later release adds changes no fingerprint until it is used."""

from dataclasses import field, fields, make_dataclass
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent import Document, Mention
from corevent.batch import chunks, job
from corevent.fingerprints import serialise
from corevent.formats import ReadOptions, WriteOptions
from corevent.model import Manifest, Model
from tests.formats.samples import RAID


def grown(record, name="later", default=None, **value):
    """Copy a dataclass's object into a class of the same name that has one more field."""
    kind = type(record)
    declared = field(default_factory=list) if default == [] else field(default=default)
    copy = object.__new__(
        make_dataclass(kind.__name__, [(name, object, declared)], bases=(kind,), frozen=True, kw_only=True)
    )
    for each in fields(record):
        object.__setattr__(copy, each.name, getattr(record, each.name))
    object.__setattr__(copy, name, value.get("value", default))
    return copy


def of_run(extractor, reading, writing):
    annotator = chunks.Annotator(extractor, False, False, writing, False)
    return job.describe(annotator, [Path("absent.txt")], reading, None, "jsonl")


MENTION = Mention(3, 7, text="sank", type="Sink")
FINGERPRINTS = {
    "mention": lambda _, grow: chunks.digest([Document("It sank.", [grow(MENTION)])]),
    "document": lambda _, grow: chunks.digest([grow(Document("It sank.", [MENTION], extra={"a": 1}))]),
    "manifest": lambda _, grow: Model(grow(Manifest(system="neural")), {}).fingerprint,
    "reading": lambda extractor, grow: of_run(extractor, grow(ReadOptions()), WriteOptions()),
    "writing": lambda extractor, grow: of_run(extractor, ReadOptions(), grow(WriteOptions())),
}


@pytest.mark.parametrize(("default", "other"), [(None, ()), (False, True), ("a", None), ([], ["a"])])
@pytest.mark.parametrize("name", FINGERPRINTS)
def test_a_later_field_counts_only_away_from_its_default(extractor, name, default, other):
    fingerprint = FINGERPRINTS[name]
    before = fingerprint(extractor, lambda record: record)
    assert fingerprint(extractor, lambda record: grown(record, default=default)) == before
    assert fingerprint(extractor, lambda record: grown(record, default=default, value=other)) != before


def test_a_schedule_may_move_and_grow():
    names = "epochs learning_rate batch_subwords window_subwords seed word_dropout adversarial"
    schedule = make_dataclass("Schedule", names.split(), frozen=True)(3, 0.001, 384, 128, 0, 0.15, True)
    settings = ("bert", schedule, None)
    assert serialise(("bert", grown(schedule, default=1), None)) == repr(settings)
    assert serialise(("bert", grown(schedule, default=1, value=2), None)) != repr(settings)


def test_a_later_field_counts_as_the_key_that_format_1_kept_in_extra():
    both = Document("It sank.", extra={"later": "2024-03-07", "source": "wire"})
    assert serialise(grown(both, value="2024-03-07")) == serialise(both)
    moved = grown(Document("It sank."), value="2024-03-07")
    assert serialise(moved) == serialise(Document("It sank.", extra={"later": "2024-03-07"}))


def test_what_a_later_field_holds_may_grow_too():
    argument = make_dataclass("Argument", ["role"], frozen=True)
    one, same, other = (
        serialise(grown(MENTION, value=(each,)))
        for each in (argument("Agent"), grown(argument("Agent")), argument("Place"))
    )
    assert one == same != other


@given(st.text(min_size=1), st.dictionaries(st.text(), st.text() | st.floats() | st.lists(st.integers())))
def test_a_document_is_spelt_as_format_1_spelt_it(text, extra):
    document = Document(
        text, [Mention(0, 1, chain=0, score=0.5, extra=extra)], annotated=[(0, 1)], extra=extra
    )
    assert serialise(document) == (
        f"Document(text={text!r}, mentions=(Mention(start=0, end=1, text={text[0]!r}, type=None, realis=None, "
        f"chain=0, score=0.5, pieces=(), typed=False, extra={extra!r}),), id='text', annotated=((0, 1),), "
        f"extra={extra!r})"
    )


def test_a_run_whose_reader_passed_the_layers_over_is_still_the_same_run():
    mentions = [Mention(m.start, m.end, type=m.type, realis=m.realis, chain=m.chain) for m in RAID.mentions]
    stored = chunks.digest([Document(RAID.text, mentions, id=RAID.id)])
    assert chunks.is_digest_of(stored, [RAID])
    assert not chunks.is_digest_of(stored, [RAID.with_mentions(RAID.mentions[1:])])
