"""The embedded model's layers for news, through the public interface."""

from dataclasses import replace

import pytest

import corevent
from corevent.scoring import headline
from recipes import evaluate_layers, labelling, news, probes
from tests.conftest import ROOT

TEXT = "Gunmen attacked a checkpoint near Gao on Tuesday, killing 12 soldiers."


@pytest.fixture(scope="module")
def model():
    return corevent.load(types="news")


def test_it_says_who_did_what_to_whom_where_and_when(model):
    found = model(TEXT, date="2024-03-07")
    attack, killing = ({each.role: each for each in mention.arguments} for mention in found.mentions)
    assert [each.type for each in found.mentions] == ["Attack", "Killing"]
    assert (attack["Agent"].text, attack["Patient"].text) == ("Gunmen", "a checkpoint")
    assert (attack["Place"].place.country, attack["Time"].value, killing["Patient"].count) == (
        "ML",
        "2024-03-05",
        12,
    )
    assert ("Causes", 0, 1) in [(each.kind, each.source, each.target) for each in found.relations]


def test_switching_layers_off_leaves_the_triggers(model):
    whole, bare = model(TEXT), model(TEXT, without=["arguments", "salience", "relations"])
    assert [(m.start, m.type, m.chain, m.score) for m in bare.mentions] == [
        (m.start, m.type, m.chain, m.score) for m in whole.mentions
    ]
    assert (bare.relations, bare.mentions[0].arguments, bare.mentions[0].salience) == (None, None, None)


def test_the_probes_of_roles_and_values(model):
    results = probes.layer_results(model)
    assert [
        name for name in ("noun-roles", "passive", "namesake", "coming", "sense") if not results[name]
    ] == []


def test_the_manual_defines_each_of_its_types(model):
    page = (ROOT / "docs" / "news-types.md").read_text(encoding="utf-8")
    assert sorted(labelling.TYPES) == model.manifest.types["news"]
    assert [name for name in labelling.TYPES if f"| `{name}` |" not in page] == []


def test_it_keeps_its_agreement_with_the_model_labelled_articles(model, shared):
    gold = news.labelled("dev")[:20]
    scores = headline(gold, model.pipe(map(evaluate_layers.triggers_only, gold), keep_mentions=True))
    floors = {"type_accuracy": 72, "argument_f1": 66, "conll": 72, "relation_f1": 38, "salience_f1": 58}
    assert {name: scores[name] for name, floor in floors.items() if not scores[name] >= floor} == {}


def test_a_program_that_knows_only_mentions_may_drop_sort_and_move_them(model):
    found = model(f"The rain ended. {TEXT}")

    def causes(document):
        texts = [mention.text for mention in document.mentions]
        return [
            (texts[each.source], texts[each.target]) for each in document.relations if each.kind == "Causes"
        ]

    later = [each for each in found.mentions if each.start >= 16]
    for mentions in (later, found.mentions[::-1]):
        assert ("attacked", "killing") in causes(replace(found, mentions=mentions))
    widened = [replace(m, start=m.start - 7, text="") if m.text == "attacked" else m for m in found.mentions]
    longer = replace(found, mentions=[*widened, corevent.Mention(0, 3)])
    assert ("Gunmen attacked", "killing") in causes(longer)
    assert replace(found, mentions=later[:1]).relations == ()
    with pytest.warns(corevent.CoreventWarning, match="do not fit"):
        cut = corevent.Document(TEXT, [replace(m, start=m.start - 16, end=m.end - 16) for m in later])
    assert [(each.text, each.arguments) for each in cut.mentions] == [("attacked", None), ("killing", None)]
