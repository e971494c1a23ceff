import pickle
from dataclasses import replace

import numpy as np
import pytest

import corevent
from corevent import CoreventError, Document, Extractor, Mention
from corevent.systems.window.settings import FEATURES, PAIR_FEATURES, Settings
from tests.systems.window.samples import STORY, annotated, stories


class Notes(corevent.Progress):
    def __init__(self):
        self.text = ""

    def note(self, message):
        self.text += message + "\n"


@pytest.fixture(scope="module")
def train(small_model):
    def train(documents, **options):
        quick = {"spacy_model": small_model, "epochs": 25, "dev_share": 0, "hidden_units": 20}
        return corevent.train(documents, system="window", **quick | options)

    return train


@pytest.fixture(scope="module")
def trained(train, tmp_path_factory):
    """A model of every layer. Its vectors file is gone by the time that it runs."""
    words = sorted({word.strip(".").lower() for story in stories() for word in story.text.split()})
    rows = np.random.default_rng(0).normal(size=(len(words), 16))
    path = tmp_path_factory.mktemp("vectors") / "tiny.txt"
    path.write_text(
        "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, rows, strict=True))
    )
    extractor = train(stories(), token_vectors=path, features=FEATURES, pair_features=PAIR_FEATURES)
    path.unlink()
    return extractor


def labels(document):
    return [replace(mention, score=None) for mention in document.mentions]


def test_it_overfits_saves_loads_and_predicts_the_same(trained, tmp_path):
    found = list(trained.pipe(stories()))
    assert list(map(labels, found)) == list(map(labels, stories()))
    trained.save(tmp_path / "model")
    assert list(corevent.load(tmp_path / "model").pipe(stories())) == found
    assert pickle.loads(pickle.dumps(trained))(stories()[0]) == found[0]


def test_the_manifest_records_labels_and_resources(trained):
    manifest = trained.manifest
    assert manifest.types == {"corpus": ["Conflict.Attack", "Life.Die"]}
    assert (sorted(manifest.realis), manifest.chains) == (["Actual", "Generic", "Other"], True)
    assert manifest.resources.keys() == {"spacy", "wordnet", "token_vectors", "lemma_vectors"}
    assert manifest.resources["lemma_vectors"] == "tiny.txt"


@pytest.mark.parametrize(
    "options",
    [
        {"criterion": "isolated", "window": 3, "dropout": 0, "snapshots": 1},
        {"criterion": "sentence", "window": 7},
        {"criterion": "isolated", "direct": True},
        {"criterion": "sentence", "direct": True, "clustering": "average"},
    ],
)
def test_each_variant_overfits(train, options):
    extractor = train(stories(), **options)
    assert list(map(labels, extractor.pipe(stories()))) == list(map(labels, stories()))
    assert ("type.npz" not in extractor.model.files) == options.get("direct", False)


def test_a_quarter_of_the_documents_choose_the_epochs(train):
    manifest = train(stories(), dev_share=0.25).manifest
    assert (manifest.data["dev"]["documents"], manifest.dev_scores["span_f1"]) == (3, 100)
    assert manifest.parameters["phases"]["nuggets"]["epoch"] < 25


def test_the_seed_decides_the_model(train):
    first, again, other = (train(stories(4), epochs=2, seed=seed).model for seed in (1, 1, 2))
    assert first.fingerprint == again.fingerprint
    assert first.files["nuggets.npz"] != other.files["nuggets.npz"]


def test_a_corpus_of_spans_trains_nuggets_alone(train):
    corpus = [story.with_mentions(Mention(m.start, m.end) for m in story.mentions) for story in stories()]
    extractor = train(corpus, direct=True)
    assert (extractor.manifest.types, extractor.manifest.realis, extractor.manifest.chains) == ({}, [], False)
    assert "wordnet" in extractor.manifest.resources
    assert "wordnet" not in train(corpus, features=["token"], epochs=1).manifest.resources
    expected = [replace(mention, chain=chain) for chain, mention in enumerate(corpus[0].mentions)]
    assert labels(extractor(corpus[0].text)) == expected


def test_unannotated_text_is_no_evidence(train):
    unchecked = [Document(story.text, annotated=[(0, 6)]) for story in stories()] * 3
    assert len(train(stories() + unchecked)(stories()[0].text).mentions) == 5


def test_training_says_what_it_cannot_learn(train):
    mentions = [
        Mention(5, 9),
        Mention(5, 9),
        Mention(10, 21, pieces=((10, 14), (18, 21))),
        Mention(4, 5),
        Mention(0, 2),
    ]
    notes = Notes()
    train([Document("They shot took it out", mentions), Document("")], epochs=1, progress=notes)
    for limit in ("white space", "chains only", "first piece only", "whole tokens"):
        assert any(limit in line and line.endswith(": 1.") for line in notes.text.splitlines())
    assert "No pretrained vectors for tokens and lemmas, as en_core_web_sm has none" in notes.text


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([Document("Nothing here.")], {}, "no event mentions"),
        ([Document("a b", [Mention(1, 2)])], {}, "only white space"),
        (stories(1), {"features": []}, "at least one of: token"),
        (stories(1), {"window": 4}, "1, 3, 5, 7"),
        (stories(1), {"lemma_vectors": "missing.txt"}, "missing.txt"),
    ],
)
def test_mistakes_are_named(train, documents, options, message):
    with pytest.raises(CoreventError, match=message):
        train(documents, **options)


def test_missing_vectors_are_an_error_at_load_time(trained):
    parameters = trained.manifest.parameters | {"vectors": {"token": {"resource": "en_core_web_xx 3.8.0"}}}
    with pytest.raises(CoreventError, match="spacy download en_core_web_xx"):
        Extractor(replace(trained.model, manifest=replace(trained.manifest, parameters=parameters)))


def test_kept_mentions_are_labelled_anew_in_their_own_order(trained):
    story = stories()[0]
    given = [Mention(m.start, m.end, type="Wrong") for m in reversed(story.mentions)]
    assert labels(trained(story.with_mentions(given), keep_mentions=True)) == labels(story)[::-1]


def test_kept_labels_decide_which_mentions_may_link(trained):
    story = annotated(
        STORY.replace("attack|Conflict.Attack", "attack|Life.Injure").format(place="port", number=2)
    )
    assert len(trained(story, keep_mentions=True).chains) == 4
    assert len(trained(story, keep_labels=True).chains) == 5


@pytest.mark.parametrize("text", ["", " \n", "Rebels attacked it", "\ud800 attack\x00 😀"])
def test_odd_text_and_odd_spans_get_an_answer(trained, text):
    assert trained(text).text == text
    given = [Mention(start, start + 1) for start in range(len(text))] * 2
    found = trained(Document(text, given), keep_mentions=True).mentions
    assert len(found) == len(given)
    assert all(0 <= mention.score <= 1 and mention.chain is not None for mention in found)


def test_a_higher_threshold_keeps_a_subset(trained):
    found = [Extractor(trained.model, threshold=least)(stories()[0].text).mentions for least in (0, 0.5, 1)]
    every, sure, none = ({(mention.start, mention.end) for mention in mentions} for mentions in found)
    assert every > sure > none


def test_the_papers_schedule_can_be_run(train):
    paper = Settings(decay_power=0.7, least_rate=0.01)
    assert [paper.rate(epoch) for epoch in (1, 8, 243)] == pytest.approx([0.1, 0.1 / 8**0.7, 0.01])
    trained = train(stories(), dev=stories(), phase_epochs="2,7,3", token_cosine="lemma")
    epochs = {name: phase["epoch"] for name, phase in trained.manifest.parameters["phases"].items()}
    assert epochs == {"nuggets": 2, "type": 7, "realis": 3}
    with pytest.raises(CoreventError, match="three numbers"):
        Settings(phase_epochs="8,0")
