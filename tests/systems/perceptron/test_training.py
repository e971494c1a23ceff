import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import corevent
from corevent import CoreventError, Document, Extractor, Mention
from corevent.systems.perceptron import features
from tests.systems.perceptron.samples import CORPUS, NOMLEX, marked, write_verbnet

STORY = CORPUS[0]


@pytest.fixture(scope="module")
def train(parser, wordnet):
    def train(documents, notes=None, **options):
        progress = SimpleNamespace(note=([] if notes is None else notes).append, step=lambda *_: None)
        return corevent.train(
            documents, system="perceptron", spacy_model=parser.name, progress=progress, **options
        )

    return train


@pytest.fixture(scope="module")
def model(train):
    return train(CORPUS, iterations=40)


def unscored(document):
    return [replace(mention, score=None) for mention in document.mentions]


def without(document, **blanks):
    return document.with_mentions(replace(mention, **blanks) for mention in document.mentions)


def test_it_overfits_saves_loads_and_predicts_the_same(model, tmp_path):
    found = list(model.pipe(CORPUS))
    assert list(map(unscored, found)) == list(map(unscored, CORPUS))
    assert all(0.5 < mention.score <= 1 for document in found for mention in document.mentions)
    model.save(tmp_path / "model")
    assert [corevent.load(tmp_path / "model")(document) for document in CORPUS] == found
    assert model.manifest.types == {"corpus": ["Attack", "Arrest", "Die"]}


def test_the_same_seed_gives_the_same_model(train):
    first, again = (train(CORPUS, iterations=2, seed=3).model for _ in range(2))
    assert first.fingerprint == again.fingerprint


@pytest.mark.parametrize(
    "blanks", [{"type": None, "typed": False}, {"realis": None}, {"chain": None}], ids=lambda b: next(iter(b))
)
def test_a_corpus_without_a_layer_trains_the_others(train, blanks):
    corpus = [without(document, **blanks) for document in CORPUS]
    found = train(corpus, iterations=40)(STORY)
    if "chain" in blanks:
        assert [mention.chain for mention in found.mentions] == [0, 1, 2]
        found = without(found, chain=None)
    assert unscored(found) == unscored(corpus[0])


def test_a_corpus_without_mentions_or_words_is_an_error(train):
    with pytest.raises(CoreventError, match="no event mentions"):
        train([Document("Nothing here.")])
    with pytest.raises(CoreventError, match="holds a word"):
        train([Document("a  b", [Mention(1, 2)])])


def test_text_outside_the_annotated_regions_teaches_nothing(train):
    checked = marked("Rebels [attacked|0] the port.\n\nThieves attacked a bank.", annotated=[(0, 25)])
    extractor = train([checked])
    assert [mention.text for mention in extractor(checked).mentions] == ["attacked", "attacked"]


def test_training_says_what_it_cannot_learn_as_it_is(train):
    text = "They shot him. We took the old base over. Stop it."
    mentions = [
        Mention(5, 9, type="Attack"),
        Mention(5, 9, type="Die"),
        Mention(18, 40, pieces=[(18, 22), (36, 40)]),
        Mention(23, 35),
        Mention(42, 44),
        Mention(46, 47),
    ]
    notes = []
    extractor = train([Document(text, mentions), Document("")], notes, longest_trigger=2, workers=3)
    said = "\n".join(notes)
    for fact in ("double tag", "discontinuous", "more than 2 tokens", "inside a token", "no annotated word"):
        assert fact in said
    assert "NOMLEX is off" in said
    assert "VerbNet is off" in said
    assert "only 1 of 3 will work" in said
    assert [mention.text for mention in extractor(text).mentions] == ["shot", "took", "base", "Stop"]


def test_a_model_keeps_its_lexicons(train, tmp_path):
    (tmp_path / "nomlex.txt").write_text(NOMLEX)
    notes, paths = [], {"nomlex": tmp_path / "nomlex.txt", "verbnet": Path(write_verbnet(tmp_path))}
    extractor = train([marked("The [theft|0] was quick. They [stole|0] it.")], notes, **paths)
    extractor.save(tmp_path / "model")
    for path in paths.values():
        path.unlink()
    loaded = corevent.load(tmp_path / "model")
    assert loaded("A theft came first.") == extractor("A theft came first.")
    assert json.loads(loaded.model.files["lexicons.json"])["nomlex"]["theft"] == ["steal", "verb-nom"]
    assert set(loaded.manifest.resources) == {"spacy", "wordnet", "nomlex", "verbnet"}
    assert not any("is off" in note for note in notes)


def test_whatever_is_missing_at_load_is_an_error(model):
    def load(files=model.model.files, **changes):
        return Extractor(replace(model.model, files=files, manifest=replace(model.manifest, **changes)))

    with pytest.raises(CoreventError, match="spacy download en_no_such"):
        load(resources={"spacy": "en_no_such 1.0"})
    with pytest.raises(CoreventError, match=r"lexicons\.json"):
        load({"weights.npz": model.model.files["weights.npz"]})
    with pytest.raises(CoreventError, match="newer corevent"):
        load(parameters=model.manifest.parameters | {"features": features.VERSION + 1})
    with pytest.raises(CoreventError, match="only on the CPU"):
        Extractor(model.model, device="cuda")


def test_given_spans_are_labelled_and_linked_in_their_own_order(model):
    backwards = STORY.with_mentions(reversed(STORY.mentions))
    bare = without(backwards, type=None, typed=False, realis=None, chain=None)
    assert unscored(model(bare, keep_mentions=True)) == unscored(backwards)


def test_given_spans_score_as_found_ones_do_and_odd_ones_score_low(model):
    found = model(STORY)
    kept = model(found, keep_mentions=True)
    assert [m.score for m in kept.mentions] == pytest.approx([m.score for m in found.mentions], abs=1e-3)
    odd = [
        Mention(16, 19),
        Mention(6, 7),
        Mention(16, 24, pieces=[(16, 19), (20, 24)]),
        Mention(0, len(STORY.text)),
    ]
    answers = model(STORY.with_mentions(odd), keep_mentions=True).mentions
    assert [mention.spans for mention in answers] == [mention.spans for mention in odd]
    assert all(mention.chain is not None and 0 <= mention.score < 0.5 for mention in answers[:3])


def test_a_double_tag_gets_two_types_and_two_chains(model):
    doubled = STORY.with_mentions(Mention(m.start, m.end) for m in STORY.mentions[:2] for _ in range(2))
    first, twin, second, second_twin = model(doubled, keep_mentions=True).mentions
    assert (first.type, first.chain) == (second.type, second.chain) == ("Attack", 0)
    assert "Attack" not in (twin.type, second_twin.type)
    assert 0 not in (twin.chain, second_twin.chain)


@pytest.mark.parametrize(("types", "chains"), [(["New", "new"], 1), (["Attack", "New"], 2)])
def test_kept_labels_decide_links_even_if_the_model_never_saw_them(model, types, chains):
    given = STORY.with_mentions(replace(m, type=name) for m, name in zip(STORY.mentions, types, strict=False))
    found = model(given, keep_labels=True)
    assert [mention.type for mention in found.mentions] == types
    assert len(found.chains) == chains


def test_the_threshold_is_the_least_score(model):
    text = "Rebels attacked the port. Workers repaired the cranes and left the town."
    counts = []
    for threshold in (0, 0.01, 0.5, 1):
        mentions = Extractor(model.model, threshold=threshold)(text).mentions
        assert all(threshold <= mention.score <= 1 for mention in mentions)
        counts.append(len(mentions))
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > counts[2] > counts[3]


def test_hard_inputs_give_valid_documents_alone_or_in_a_batch(model):
    lines = (Path(__file__).parents[2] / "probes.jsonl").read_text(encoding="utf-8").splitlines()
    texts = ["", " \n", "x", *(json.loads(line)["text"][:500] for line in lines)]
    assert [document.mentions for document in model.pipe(texts)] == [model(text).mentions for text in texts]
    assert model("").mentions == model("", keep_mentions=True).mentions == ()
