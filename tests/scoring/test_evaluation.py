import json
from dataclasses import replace

import pytest
from hypothesis import given

import corevent
from corevent import CoreventError, CoreventWarning, Document, Mention
from corevent.scoring import headline, nuggets, score
from tests.scoring.samples import GOLD, PREDICTED, TEXT, at, stories, story

pytestmark = pytest.mark.filterwarnings("error::corevent.CoreventWarning")


def f1(gold, predicted, mapping="plain", **options):
    return score(gold, predicted, **options)["exact"][mapping]["f1"]


def test_a_worked_example():
    result = corevent.score([GOLD], [PREDICTED])
    assert result["exact"]["plain"] == pytest.approx({"precision": 60, "recall": 75, "f1": 200 / 3})
    assert [result["exact"][name]["recall"] for name in ("type", "realis", "type+realis")] == [50, 50, 25]
    assert result["nuggets"]["plain"]["recall"] == pytest.approx(100 * (3 + 12 / 17) / 4)
    assert result["labels"]["type"] == pytest.approx({"accuracy": 200 / 3, "macro_f1": (80 + 0) / 2})
    assert result["coreference"]["ceafm"]["recall"] == 50
    assert result["tac_coreference"]["ceafm"]["recall"] == 25
    assert result["mentions"] == {"gold": 4, "predicted": 5}
    assert json.loads(json.dumps(result)) == result


@given(stories)
def test_gold_scores_full_marks_in_any_order(gold):
    result = score(gold, gold.with_mentions(gold.mentions[::-1]))
    assert {found["f1"] for part in ("exact", "nuggets") for found in result[part].values()} == {100}
    assert result["labels"]["type"] == result["labels"]["realis"] == {"accuracy": 100, "macro_f1": 100}


@given(stories, stories)
def test_the_sweep_finds_the_overlaps_that_comparing_characters_does(gold, predicted):
    def characters(mention):
        return {offset for start, end in mention.spans for offset in range(start, end)}

    expected = sorted(
        (-2 * len(a & b) / (len(a) + len(b)), p, g)
        for g, a in enumerate(map(characters, gold.mentions))
        for p, b in enumerate(map(characters, predicted.mentions))
        if a & b
    )
    found = nuggets.candidates(*(list(map(nuggets.nugget, d.mentions)) for d in (gold, predicted)))
    assert [(-dice, p, g) for dice, p, g in found] == expected


def test_double_tags_are_paired_by_their_labels():
    die, attack = at("killed", type="Die", chain=0), at("killed", type="Attack", chain=1)
    earlier = at("attacked", type="Attack", chain=1)
    assert score(story(earlier, die, attack), story(earlier, attack, die))["coreference"]["conll"] == 100


def test_a_layer_that_gold_lacks_is_null():
    result = score(story(at("attacked", realis="Actual")), PREDICTED, by_type=True, confusion=True)
    assert [name for name, found in result["exact"].items() if found] == ["plain", "realis"]
    assert result["nuggets"]["type"] is result["labels"]["type"] is result["confusion"]["type"] is None
    assert result["coreference"] is result["tac_coreference"] is result["by_type"] is None


def test_an_absent_label_is_not_judged_and_null_is_a_label():
    gold = story(at("attacked"), at("killed", typed=True), at("buried", typed=True), at("port", type="A"))
    predicted = story(
        at("attacked", type="B"), at("killed", typed=True), at("buried"), at("port", typed=True)
    )
    with pytest.warns(CoreventWarning, match="share no type"):
        result = score(gold, predicted)
    assert result["labels"]["type"]["accuracy"] == pytest.approx(100 / 3)
    assert result["exact"]["type"]["f1"] == 50


def test_mentions_and_documents_without_chains_are_not_judged_on_them():
    linked = [at("attacked", chain=0), at("attack", chain=0)]
    gold = [story(*linked, at("killed")), story(at("killed"), id="e")]
    predicted = [story(*linked, at("killed", chain=0)), story(at("port", chain=0), id="e")]
    assert score(gold, predicted)["coreference"]["conll"] == 100


def test_a_prediction_is_inside_the_annotated_regions_when_its_start_is():
    gold = story(at("attacked"), at("buried"), annotated=[(0, 10), (10, 20)])
    predicted = story(at("attacked"), at("the port"), at("port"), at("killed"))
    assert score(gold, predicted)["exact"]["plain"] == pytest.approx(
        {"precision": 50, "recall": 100, "f1": 200 / 3}
    )


def test_aces_transport_matches_either_of_rich_eres():
    ace, person, artifact = (
        story(at("buried", type=f"Movement.{name}"))
        for name in ("Transport", "TransportPerson", "Transport-Artifact")
    )
    assert f1(ace, person, "type") == f1(ace, artifact, "type") == f1(person, ace, "type") == 100
    assert f1(ace, person, "type", only_type="Movement.Transport") == 100
    assert f1(person, artifact, "type") == 0


def test_only_some_types():
    assert score(GOLD, PREDICTED, only_type=["CONFLICT ATTACK"])["mentions"] == {"gold": 2, "predicted": 3}
    with pytest.warns(CoreventWarning, match="none of the types.*Conflict_Attack, Life_Die"):
        score(GOLD, PREDICTED, only_type="Attack")


def test_the_2015_scorers_split_a_text_that_has_no_token_table():
    gold, predicted = story(at("attack")), story(at("The attack"))
    assert score(gold, predicted, evmeval="1.7")["nuggets"]["plain"]["f1"] == 100
    assert score(gold, predicted)["nuggets"]["plain"]["f1"] == 75
    textless = replace(gold, extra={"text_missing": True})
    with pytest.raises(CoreventError, match="--token-tables"):
        score(textless, textless, evmeval="1.7")


def test_documents_that_one_side_lacks_are_reported():
    with pytest.warns(CoreventWarning) as caught:
        result = score([GOLD, replace(GOLD, id="lost")], [replace(GOLD, id="new"), GOLD])
    assert ["'lost'" in str(caught[0].message), "'new'" in str(caught[1].message)] == [True, True]
    assert result["documents"] == {"gold": 2, "missing": ["lost"], "extra": ["new"], "different_text": []}
    assert (result["exact"]["plain"]["precision"], result["exact"]["plain"]["recall"]) == (100, 50)


def test_texts_that_differ_are_reported():
    with pytest.warns(CoreventWarning, match="different texts.*'d'"):
        result = score(GOLD, replace(GOLD, text=TEXT + " More followed."))
    assert result["documents"]["different_text"] == ["d"]


def test_a_text_with_other_spacing_is_scored_by_its_words():
    spaced = TEXT.replace(".", " .\r\n")
    start = spaced.index("killed")
    with pytest.warns(CoreventWarning, match="differ in spacing"):
        assert f1(story(at("killed")), Document(spaced, [Mention(start, start + 6)], id="d")) == 100


@pytest.mark.parametrize("ids", [("text", "text"), ("0", "1"), ("out:1", "out:2")])
def test_documents_without_ids_of_their_own_are_paired_by_text(ids):
    gold = [Document("It exploded.", [Mention(3, 11)]), Document("They fled.", [Mention(5, 9)])]
    assert f1(gold, [replace(document, id=id) for document, id in zip(gold[::-1], ids, strict=True)]) == 100


def test_headline_has_the_layers_of_gold_and_pairs_by_position():
    full, result = headline([GOLD, GOLD], [PREDICTED, PREDICTED]), score(GOLD, PREDICTED)
    assert list(full) == ["span_f1", "type_accuracy", "realis_accuracy", "realis_macro_f1", "conll", "blanc"]
    assert full["conll"] == pytest.approx(result["coreference"]["conll"])
    assert headline([story(at("attacked"))], [replace(PREDICTED, id="other")]) == pytest.approx(
        {"span_f1": 100 / 3}
    )
    assert headline([story()], [PREDICTED]) == {"span_f1": 0}


@pytest.mark.parametrize(
    ("predicted", "options", "message"),
    [
        ([TEXT], {}, "predicted must be a path or hold corevent.Document"),
        (None, {}, "not NoneType"),
        ("absent.jsonl", {}, "no such file"),
        (GOLD, {"mapping": "type"}, "no option 'mapping'"),
        (GOLD, {"coref_threshold": 2}, "at most 1"),
        (replace(GOLD, extra={"tac_tokens": ["a"]}), {}, "each token's start and end"),
    ],
)
def test_mistakes_of_use(predicted, options, message):
    with pytest.raises(CoreventError, match=message):
        score(GOLD, predicted, **options)


def test_a_heap_of_mentions_on_one_span_is_refused(monkeypatch):
    monkeypatch.setattr(nuggets, "MOST_OVERLAPS", 99)
    heap = story(*[at("attack")] * 10)
    with pytest.raises(CoreventError, match="document 'd': more than 99 pairs"):
        score(heap, heap)


def test_two_inventories_that_share_no_type_are_warned_of():
    def typed(label):
        return Document("Rebels attacked.", [Mention(7, 15, type=label)])

    gold, same, other = map(typed, ("Conflict.Attack", "conflict_attack", "Attack"))
    cause = "share no type.*gold has Conflict.Attack; the predictions have Attack.*--types"
    with pytest.warns(CoreventWarning, match=cause):
        assert f1(gold, other, "type") == 0
    with pytest.warns(CoreventWarning, match="too few"), pytest.warns(CoreventWarning, match=cause):
        corevent.compare(gold, same, other, samples=100)
    assert f1(gold, same, "type") == 100
