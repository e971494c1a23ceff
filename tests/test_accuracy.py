"""Floors for the embedded model, on development data. They catch a broken model, not a point lost."""

import pytest

import corevent
from corevent.scoring import headline
from tests.conftest import ROOT


def shortfalls(extractor, gold, floors):
    scores = headline(gold, list(extractor.pipe(gold)))
    return {name: scores[name] for name, floor in floors.items() if not scores[name] >= floor}


def test_the_model_agrees_with_the_model_labelled_examples(extractor):
    floors = {"span_f1": 93, "type_accuracy": 76, "realis_accuracy": 93, "conll": 88}
    assert shortfalls(extractor, corevent.read(ROOT / "examples" / "gold.jsonl"), floors) == {}


@pytest.mark.parametrize(
    ("corpus", "floors"),
    [
        ("meantime", {"span_f1": 88, "realis_accuracy": 86, "realis_macro_f1": 66, "conll": 76, "blanc": 63}),
        ("maven_sentences", {"span_f1": 65, "type_accuracy": 79}),
    ],
)
def test_the_model_keeps_its_accuracy(extractor, shared, corpus, floors):
    gold = corevent.read(shared / "corpora" / corpus / "dev.jsonl")[:150]
    assert shortfalls(extractor, gold, floors) == {}
