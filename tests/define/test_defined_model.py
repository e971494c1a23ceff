"""A model with defined types, through the public interface."""

import gzip
import pickle
from dataclasses import replace

import pandas
import pytest

import corevent
from corevent import CoreventError, CoreventWarning, Document, Mention
from corevent.systems.neural import definition
from recipes import background, define
from tests.cli.conftest import shell  # noqa: F401
from tests.conftest import ROOT
from tests.test_imports import run_without

pytestmark = pytest.mark.filterwarnings("ignore:.*(needs more examples|is confused)")

RECALL = "Ford recalled 90,000 trucks over faulty brakes on Tuesday."
STRIKE = "Train drivers began a strike over pay. The strike will last a week."
STRIKES = [
    ("Strike", f"{who} went on [strike] over pay.")
    for who in ("Nurses", "Drivers", "Pilots", "Miners", "Dockers")
]


def found(extractor, text, **options):
    return [(mention.text, mention.type) for mention in extractor(text, **options).mentions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RECALL, [("recalled", "Recall")]),
        ("The payment network went down for an hour.", [("went down", "Outage")]),
        ("Bus drivers began a strike over pay.", [("strike", "Strike")]),
        ("He recalled his days at school.", []),
        ("A drone strike killed two militants.", []),
        (" ", []),
    ],
)
def test_it_finds_its_types_and_not_their_words_in_other_senses(defined, text, expected):
    assert found(defined, text) == expected


def test_it_finds_at_most_one_mention_in_a_thousand_words_on_other_subjects(defined):
    articles = list(defined.pipe(corevent.read(ROOT / "examples" / "articles")))
    assert 1000 * sum(len(each.mentions) for each in articles) <= sum(
        len(each.text.split()) for each in articles
    )


def test_its_mentions_have_the_other_layers_as_the_model_beneath_gives_them(defined, base):
    ours, theirs = (each(RECALL, date="2024-03-07").mentions[0] for each in (defined, base))
    assert (ours.realis, ours.arguments) == (theirs.realis, theirs.arguments)
    roles = {each.role: each for each in ours.arguments}
    assert (roles["Agent"].text, roles["Time"].value) == ("Ford", "2024-03-05")
    assert ours.salience is not None
    assert [len(chain) for chain in defined(STRIKE).chains] == [2]


def test_the_other_inventories_are_as_they_were(defined, base):
    text = (ROOT / "examples" / "story.txt").read_text(encoding="utf-8")
    assert list(defined.manifest.types) == ["defined", *base.manifest.types]
    assert defined(text, types="news") == base(text, types="news")


def test_given_spans_get_a_type_and_the_threshold_is_obeyed(defined):
    given = Document(f"{RECALL} {STRIKE}", [Mention(81, 87), Mention(5, 13)])
    assert found(defined, given, keep_mentions=True) == [("strike", "Strike"), ("recalled", "Recall")]
    assert found(defined, RECALL, threshold=0.999) == []
    assert found(defined, "He recalled his days at school.", threshold=0)


def test_it_is_saved_and_pickled_whole_and_credits_the_model_beneath(defined, tmp_path):
    defined.save(tmp_path / "model")
    for copy in (corevent.load(tmp_path / "model"), pickle.loads(pickle.dumps(defined))):
        assert copy(RECALL) == defined(RECALL)
    card = (tmp_path / "model" / "README.md").read_text(encoding="utf-8")
    assert all(words in card for words in ("license: cc-by-sa-4.0", "Outage, Recall, Strike", "FrameNet"))
    assert defined.manifest.dev_scores["Recall"] > 70


def test_confused_and_thin_types_are_named(short_background):
    twins = [
        ("Walkout", "Teachers went on [strike] over pay."),
        ("Walkout", "The river [rose]."),
        ("Walkout", "She [sang]."),
    ]
    with pytest.warns(CoreventWarning) as caught:
        model = corevent.define(
            [*STRIKES, *twins, ("STRIKE", STRIKES[0][1]), ("Flood", "The river [flooded].")]
        )
    said = " ".join(str(each.message) for each in caught)
    assert "Walkout is confused with Strike" in said
    assert "Flood needs more examples: it has 1" in said
    assert "repeat an earlier one count once: 1" in said
    assert model.manifest.data == {"examples": {"Flood": 1, "Strike": 5, "Walkout": 3}}


def test_an_example_that_is_left_out_is_not_learnt_from(short_background):
    unlike = [
        "The river [flooded].",
        "She [sang] well.",
        "Prices [rose].",
        "He [ate] lunch.",
        "They [married].",
    ]
    model = corevent.define(
        pandas.DataFrame([*STRIKES, *(("Odd", text) for text in unlike)], columns=["type", "text"])
    )
    assert all(found(model, text.replace("[", "").replace("]", "")) for text in unlike)
    assert model.manifest.dev_scores["Odd"] < 60
    assert model.manifest.dev_scores["Strike"] == 100


def test_counter_examples_and_reviewed_sentences_lower_a_score(short_background):
    text = "The air strike hit a depot."

    def score(*more):
        mentions = corevent.define([*STRIKES, *more])(text, threshold=0).mentions
        return next(mention.score for mention in mentions if mention.text == "strike")

    counters = (None, "A missile [strike] hit the port."), Document("A missile strike hit the port.")
    assert max(map(score, counters)) < score()


def test_a_word_that_reviewers_overlook_does_not_undo_the_examples(short_background):
    overlooked = [Document(f"In {1980 + number}, the clerks were on strike.") for number in range(30)]
    assert found(corevent.define([*STRIKES, *overlooked]), "Cooks went on strike over pay.") == [
        ("strike", "Strike")
    ]


def test_defining_again_replaces_the_types_and_old_models_take_them(defined, short_background):
    again = corevent.define(STRIKES, model=defined)
    assert again.manifest.types["defined"] == ["Strike"]
    assert found(again, RECALL) == []
    old = corevent.define(STRIKES, model=ROOT / "tests" / "fixtures" / "format1" / "neural")
    assert ("strike", "Strike") in found(old, "Nurses went on strike over pay.")


@pytest.mark.parametrize(
    ("examples", "options", "message"),
    [
        ([], {}, "no example with a type"),
        ([(None, "Calm.")], {}, "no example with a type"),
        ([("罢工", "A [strike]."), ("召回", "A [recall].")], {}, "would be learnt as one"),
        ([(f"T{number}", "A [strike].") for number in range(201)], {}, "at most 200"),
        (STRIKES, {"model": ROOT / "tests" / "fixtures" / "format1" / "window"}, "window system has none"),
    ],
)
def test_what_cannot_be_defined_is_refused(examples, options, message):
    with pytest.raises(CoreventError, match=message):
        corevent.define(examples, **options)


def test_the_loop_of_commands(shell, defined, short_background):  # noqa: F811
    defined.save("mine")
    pandas.DataFrame({"text": [RECALL, "Bus drivers began a strike."]}).to_csv("news.csv", index=False)
    assert (
        shell("report", "news.csv", "-m", "mine", "--workers", "1", "--all", "-o", "events.csv").status == 0
    )
    assert set(pandas.read_csv("events.csv")["type"]) == {"Recall", "Strike"}
    picked = shell(
        "extract", "news.csv", "-m", "mine", "--least-sure", "2", "--workers", "1", "-o", "review.csv"
    )
    assert "Picked 2 sentences from 2 documents" in picked.err
    assert len(corevent.read("review.csv")) == 2
    made = shell("define", "types.csv", "review.csv", "-o", "mine")
    assert [line.split()[:2] for line in made.out.splitlines()[:2]] == [
        ["Type", "Examples"],
        ["Outage", "10"],
    ]
    marked = sum(len(each.mentions) for each in corevent.read("review.csv"))
    assert sum(corevent.load("mine").manifest.data["examples"].values()) == 30 + marked > 30


def test_defining_needs_no_pytorch(short_background):
    program = f"""
import pathlib, corevent.systems.neural.definition as definition
definition.BACKGROUND = pathlib.Path({str(definition.BACKGROUND)!r})
assert corevent.define({STRIKES!r})("Nurses went on strike.").mentions
"""
    result = run_without(["torch", "transformers", "spacy", "pandas", "onnx"], program)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_background_is_the_recipes():
    assert gzip.decompress(definition.BACKGROUND.read_bytes()).decode() == background.text()


def test_the_recipe_marks_one_trigger_a_row_and_matches_one_to_one():
    gold = Document("Calm. A bomb attack killed two.", [Mention(8, 19, type="A"), Mention(20, 26, type="B")])
    rows = [(each.text, [m.text for m in each.mentions]) for each in define.rows([gold], 5, 0)]
    assert rows == [("A bomb attack killed two.", [trigger]) for trigger in ("bomb attack", "killed")]
    said = replace(
        gold, mentions=[Mention(8, 12, type="A"), Mention(13, 19, type="A"), Mention(20, 26, type="A")]
    )
    assert define.typed_scores([gold], [said], exact=False) == pytest.approx((100 / 3, 50, 40))
    assert define.typed_scores([gold], [said], exact=True) == (0, 0, 0)
