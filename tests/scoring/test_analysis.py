from hypothesis import given

from corevent.scoring import score
from tests.scoring.samples import GOLD, PREDICTED, at, stories, story


def test_scores_by_type_keep_golds_spelling():
    types = score(GOLD, PREDICTED, by_type=True)["by_type"]
    assert [(name, row["gold"], row["predicted"], row["exact"]["f1"]) for name, row in types.items()] == [
        ("Conflict_Attack", 2, 3, 80),
        ("Event", 1, 1, 0),
        ("Life_Die", 1, 0, 0),
        ("Movement_Transport-Person", 0, 1, 0),
    ]


def test_the_confusion_matrix_has_a_row_and_a_column_for_no_mention():
    assert score(GOLD, PREDICTED, confusion=True)["confusion"]["realis"] == {
        "labels": ["Actual", "Other", "Generic", "none"],
        "counts": [[2, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0], [1, 1, 0, 0]],
    }


@given(stories, stories)
def test_the_confusion_matrix_counts_every_mention_once(gold, predicted):
    counts = score(gold, predicted, confusion=True)["confusion"]["type"]["counts"]
    assert sum(map(sum, counts[:-1])) == len(gold.mentions)
    assert sum(sum(row[:-1]) for row in counts) == len(predicted.mentions)


def test_each_kind_of_mistake():
    gold = GOLD.with_mentions([*GOLD.mentions, at("Rebels")])
    found = score(gold, PREDICTED, errors=True)["errors"]
    assert [(e["kind"], *(m["text"] for m in e["gold"] + e["predicted"])) for e in found] == [
        ("miss", "Rebels"),
        ("false alarm", "port"),
        ("wrong realis", "attack", "attack"),
        ("missed link", "attacked", "attack"),
        ("wrong type", "killed", "killed"),
        ("wrong link", "attack", "killed"),
        ("wrong span", "buried", "were buried"),
    ]
    assert found[1]["predicted"][0]["before"] == "Rebels attacked the "


def test_a_merger_of_two_chains_is_one_wrong_link():
    words = ("attacked", "attack", "killed", "buried")
    gold = story(*(at(word, chain=n % 2) for n, word in enumerate(words)))
    found = score(gold, story(*(at(word, chain=0) for word in words)), errors=True)["errors"]
    assert [mistake["kind"] for mistake in found] == ["wrong link"]
