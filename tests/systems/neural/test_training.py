from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import corevent
from corevent import CoreventError, Document, Mention
from corevent.systems.corpus import hold_out
from corevent.systems.neural import runtime
from corevent.systems.neural.training import distillation, examples, loop, pretrained
from corevent.systems.neural.training.network import Network
from tests.systems.neural.tiny import CORPUS, QUICK, events, make_encoder, network_for, overfit, planned


def limitations(corpus):
    return [note for head in planned(corpus) for note in head.limitations()]


class Notes(corevent.Progress):
    def __init__(self, stop_at=None):
        self.lines, self.stop_at = [], stop_at

    def note(self, message):
        self.lines.append(message)

    def step(self, task, done, total):
        if done == self.stop_at:
            raise KeyboardInterrupt


def test_overfits_every_layer_saves_and_loads(tiny_encoder, tmp_path, capfd):
    capfd.readouterr()
    trained = overfit(CORPUS, dev=CORPUS, encoder=tiny_encoder)
    assert capfd.readouterr() == ("", "")
    trained.save(tmp_path / "model")
    loaded = corevent.load(tmp_path / "model")
    found = list(loaded.pipe(CORPUS))
    assert found == list(trained.pipe(CORPUS))
    assert [events(each) for each in found] == [events(each) for each in CORPUS]
    assert loaded.manifest.dev_scores["span_f1"] == 100
    assert tiny_encoder not in (tmp_path / "model" / "manifest.json").read_text()


def test_training_through_a_teacher_keeps_its_labels_for_the_next_student(tiny_encoder, tmp_path):
    options = {"dev": CORPUS, "encoder": tiny_encoder, "teacher": tiny_encoder, "checkpoints": tmp_path}
    runs = [Notes(), Notes()]
    for notes in runs:
        student = overfit(CORPUS, teacher_epochs=1, progress=notes, **options)
        assert events(student(CORPUS[0], keep_labels=True)) == events(CORPUS[0])
    first, second = (sum(line.startswith("Epoch") for line in notes.lines) for notes in runs)
    assert first == second + 1


def test_a_saved_model_teaches_unlabelled_text_the_layers_that_it_has(tiny_encoder, tmp_path):
    untyped = [
        each.with_mentions(replace(m, type=None, typed=False) for m in each.mentions) for each in CORPUS
    ]
    overfit(untyped, dev=untyped, encoder=tiny_encoder).save(tmp_path / "teacher")
    raw = CORPUS[4]
    partly = [replace(each.with_mentions(()), annotated=()) if each is raw else each for each in CORPUS]
    options, notes = {"teacher": str(tmp_path / "teacher"), "teacher_epochs": 0, "dev_share": 0}, Notes()
    student = overfit(partly, encoder=tiny_encoder, progress=notes, **options)
    assert {m.text for m in student(raw.text).mentions} == {"fell", "it", "hurt"}
    assert student.manifest.settings["teacher"] == "teacher"
    assert events(student(CORPUS[0].text)) == events(CORPUS[0])
    assert any("does not teach: corpus" in line for line in notes.lines)


def test_a_teacher_that_is_not_trained_must_be_a_neural_model(tiny_encoder):
    perceptron = Path(__file__).parents[2] / "fixtures/format1/perceptron"
    for teacher, message in ((perceptron, "must be neural"), (tiny_encoder, "has no manifest")):
        with pytest.raises(CoreventError, match=message):
            corevent.train(CORPUS, encoder=tiny_encoder, teacher=str(teacher), teacher_epochs=0, **QUICK)


def test_a_run_is_not_resumed_under_another_teacher(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    brief, resumed = {"encoder": tiny_encoder, **QUICK, "epochs": 2}, []
    for seed in (0, 0, 1):
        corevent.train(CORPUS, seed=seed, **brief).save(tmp_path / "teacher")
        taught, notes = {"teacher": tmp_path / "teacher", "teacher_epochs": 0}, Notes()
        corevent.train(CORPUS, checkpoints=tmp_path / "run", progress=notes, **taught, **brief)
        resumed.append(any(line.startswith("Resuming") for line in notes.lines))
    assert resumed == [False, True, False]


def test_a_teacher_keeps_the_two_types_of_a_double_tag(tiny_encoder):
    heads = planned(CORPUS, teacher=tiny_encoder)
    course = list(examples.cut(CORPUS[1], heads))
    answers = distillation.consult(network_for(heads, tiny_encoder).reader(64), course, heads, Notes())
    [example] = distillation.enrich(course, answers, heads)
    doubled, types = example.places[:, 0] == 1, heads.get("labels").space.columns["corpus"]
    assert example.targets["labels"][doubled, types].max(1).tolist() == [1, 1]


def test_teacher_epochs_need_a_teacher():
    with pytest.raises(CoreventError, match="no teacher"):
        corevent.train(CORPUS, teacher_epochs=0)


def test_text_that_is_annotated_nowhere_is_not_held_out():
    raw = [Document("Rain fell.", annotated=(), id=str(number)) for number in range(60)]
    train, dev = hold_out([*raw, *CORPUS[:4]], 0.5, seed=0)
    assert (len(train), [bool(each.mentions) for each in dev]) == (62, [True, True])


def test_a_large_encoder_keeps_its_lowest_third_on_a_cpu(tiny_encoder, monkeypatch):
    monkeypatch.setattr("corevent.systems.neural.training.network.SMALL_WIDTH", 1)
    start = pretrained.open_encoder(tiny_encoder)
    start.encoder.config.num_hidden_layers = 3
    encoder = type(start.encoder)(start.encoder.config)
    Network(replace(start, encoder=encoder), planned(CORPUS), torch.device("cpu"))
    parts = [encoder.embeddings, *encoder.encoder.layer]
    assert [any(p.requires_grad for p in part.parameters()) for part in parts] == [False, False, True, True]


def test_a_teacher_fills_what_is_untaught_and_gold_keeps_its_full_weight():
    partly = Document("Crews dug. Walls fell.", [Mention(6, 9, realis="Other")], annotated=[(0, 10)])
    heads = planned([partly, Document("Rain.", [Mention(0, 4, realis="Actual")])], teacher="any")
    spans = torch.zeros(6, 12).half()
    spans[[1, 4], 0] = 0.5
    answers = {"spans": spans, "labels": torch.full((2, 2), 0.5).half(), "links": torch.zeros(0).half()}
    [example] = distillation.enrich(list(examples.cut(partly, heads)), answers, heads)
    assert example.targets["spans"][:, 0].tolist() == [0, 1, 0, 0, 0.5, 0]
    assert example.places.tolist() == [[1, 1], [4, 4]]
    assert example.targets["labels"].tolist() == [[0, 1], [0.5, 0.5]]


def test_an_interrupted_run_resumes_to_the_same_model(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    options = {"dev": CORPUS, "encoder": tiny_encoder, **QUICK, "epochs": 8}
    whole = corevent.train(CORPUS, **options)
    with pytest.raises(KeyboardInterrupt):
        corevent.train(CORPUS, checkpoints=tmp_path, progress=Notes(stop_at=6), **options)
    notes = Notes()
    resumed = corevent.train(CORPUS, checkpoints=tmp_path, progress=notes, **options)
    assert any(line.startswith("Resuming from step") for line in notes.lines)
    assert resumed.model.files[runtime.ENCODER] == whole.model.files[runtime.ENCODER]

    notes = Notes()
    corevent.train(CORPUS[:3], checkpoints=tmp_path, progress=notes, **options)
    assert not any(line.startswith("Resuming") for line in notes.lines)


def test_training_starts_from_what_the_embedded_model_knows():
    spans_only = [
        each.with_mentions(Mention(m.start, m.end) for m in each.mentions[:1]) for each in CORPUS[:2]
    ]
    trained = corevent.train(spans_only, epochs=1, learning_rate=1e-6, device="cpu")
    [mention] = trained("A glacier collapsed yesterday.").mentions
    assert (mention.text, mention.typed, mention.realis) == ("collapsed", False, None)
    assert (trained.manifest.types, trained.manifest.chains) == ({}, False)


def test_an_encoder_of_another_architecture_is_exported_too(tmp_path):
    encoder = make_encoder(tmp_path, "distilbert")
    trained = overfit(CORPUS[:2], dev=CORPUS[:2], encoder=encoder)
    assert [events(trained(each)) for each in CORPUS[:2]] == [events(each) for each in CORPUS[:2]]


def test_a_long_document_is_learnt_to_its_end():
    text = "Nothing much here. " * 2000 + "Crews dug."
    document = Document(text, [Mention(len(text) - 4, len(text) - 1)])
    parts = examples.prepare([document], planned([document]))
    assert sum(len(part.words) for part in parts) == 8003
    assert [np.nansum(part.targets["spans"]) for part in parts] == [0] * (len(parts) - 1) + [1]


def test_only_annotated_regions_and_layers_are_taught():
    text = "Crews dug. Walls fell."
    partly = Document(text, [Mention(6, 9), Mention(17, 21, type="Fall")], annotated=[(0, 10)])
    heads = planned([partly, *CORPUS])
    [example] = examples.prepare([partly], heads)
    np.testing.assert_array_equal(example.targets["spans"][:, 0], [0, 1, 0, np.nan, np.nan, np.nan])
    for layer in ("corpus", "realis"):
        assert not example.targets["labels"][:, heads.get("labels").space.columns[layer]].any()

    [example] = examples.prepare([replace(partly, extra={"teaches": {"notion": None}})], planned([partly]))
    assert np.isnan(example.targets["spans"]).all()


def test_says_what_it_cannot_learn():
    text = "one two three four five six seven eight nine ten"
    mentions = [Mention(0, len(text)), Mention(1, 3, type="Rare"), Mention(4, 28, pieces=[(4, 13), (24, 28)])]
    notes = " ".join(limitations([Document(text, mentions)]))
    for cause in ("longer than 8 words", "inside a word", "first piece", "overlap", "Rare"):
        assert cause in notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": 0}, "at least 1"),
        ({"beam": 2}, "no option 'beam'"),
        ({"closed_types": ["ere"]}, "no inventory"),
        ({"seed": -1}, "seed"),
        ({"threads": 0}, "1 or more"),
        ({"progress": True}, "corevent.Progress"),
        ({"dev": [replace(CORPUS[0], extra={"teaches": 1})], "encoder": "."}, "'teaches' must be"),
        ({"system": "oracle"}, "no system"),
        pytest.param(
            {"device": "cuda"},
            "no GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="has a GPU"),
        ),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(CoreventError, match=message):
        corevent.train(CORPUS, **options)


def labelled(*labels, layer="type", **fields):
    mentions = [Mention(4 * n, 4 * n + 3, **{layer: label}, **fields) for n, label in enumerate(labels)]
    return Document("dug " * len(labels), mentions)


@pytest.mark.parametrize("layer", ["type", "realis"])
@pytest.mark.parametrize("labels", [("Работа", "Вред"), ("攻击", "会议"), ("+", "-"), ("Tür", "Tår")])
def test_labels_that_would_be_learnt_as_one_are_refused(layer, labels):
    with pytest.raises(CoreventError, match="learnt as one"):
        corevent.train([labelled(*labels, layer=layer)])


def test_the_report_counts_null_types_and_names_labels_that_only_dev_has(tiny_encoder):
    corpus, notes = [labelled("Décès", "Вред", "décès", None, typed=True)], Notes()
    corevent.train(corpus, dev=[labelled("DÉCÈS", "Fall")], encoder=tiny_encoder, epochs=1, progress=notes)
    assert "  types: 2 Décès, 1 Вред, 1 (null)" in notes.lines
    assert "  Only dev has these type labels, so they are not learnt: Fall." in notes.lines


def test_says_that_repeated_tags_and_other_notions_teach_no_more_mentions():
    twice = Document("dug", [Mention(0, 3, chain=n) for n in range(3)], extra={"teaches": {"notion": "mine"}})
    repeated, notion = limitations([twice])
    assert repeated.startswith("2 of the mentions repeat another's span and type")
    assert "finding mentions is not taught" in notion


@pytest.mark.parametrize("labels", [[], [1], "Actual"])
def test_one_of_must_list_labels(labels):
    with pytest.raises(CoreventError, match="list of labels"):
        corevent.train([labelled("Work", extra={"one_of": {"realis": labels}})])


def test_one_of_overrides_a_type(tiny_encoder):
    corpus = [labelled("Work", extra={"one_of": {"corpus": ["Dig", "Mine"]}})]
    assert corevent.train(corpus, encoder=tiny_encoder, epochs=1).manifest.types == {
        "corpus": ["Dig", "Mine"]
    }


def test_a_type_inherits_from_a_type_and_not_from_the_realis_of_its_name():
    network = network_for(planned([labelled("ATTACK", "Other")]), None)
    labels = network.start.heads.get("labels")
    known = labels.weights["label_out"][
        :, [labels.space.column(*each) for each in (("maven", "Attack"), ("news", "Other"))]
    ]
    assert (network.weights["label_out"].detach().numpy() == known).all()


def test_one_long_document_gets_as_many_steps_as_any_small_corpus(tiny_encoder):
    corpus = [Document("Crews dug a well. " * 200, [Mention(6, 9)])]
    network, course = network_for(planned(corpus), tiny_encoder), examples.prepare(corpus, planned(corpus))
    assert len(loop._Steps(network, course, loop.default_schedule(network, course, 64, 0))) == 60


def test_a_folder_that_is_no_encoder_is_refused(tmp_path):
    with pytest.raises(CoreventError, match="cannot load the encoder"):
        corevent.train(CORPUS, encoder=tmp_path)


def test_a_corpus_without_mentions_is_refused():
    with pytest.raises(CoreventError, match="no event mentions"):
        corevent.train([Document("Plain text.")])


def test_an_encoder_that_cannot_be_exported_is_refused_before_training(tmp_path, monkeypatch):
    monkeypatch.setattr("corevent.systems.neural.training.fit", lambda *_: pytest.fail("it trained"))
    with pytest.raises(CoreventError, match="longformer encoders cannot be saved"):
        corevent.train(CORPUS, encoder=make_encoder(tmp_path, "longformer"))


def test_a_small_dev_set_is_warned_of_and_threads_are_bounded(tiny_encoder):
    seen, before = set(), torch.get_num_threads()

    class Threads(corevent.Progress):
        def step(self, *_):
            seen.add((torch.get_num_threads(), corevent.systems.usable_cores()))

    torch.set_num_threads(2)
    with pytest.warns(corevent.CoreventWarning, match=r"too few mentions \(3\)"):
        corevent.train(CORPUS, dev=CORPUS[:1], encoder=tiny_encoder, epochs=1, threads=1, progress=Threads())
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert (seen, after) == ({(1, 1)}, 2)


def test_a_run_that_passed_over_a_jsonl_key_resumes_without_its_head(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    options = {"encoder": tiny_encoder, **QUICK, "epochs": 3, "checkpoints": tmp_path}
    then, now = (
        [
            each.with_mentions(replace(m, extra={"salience": 1.0}, **read) for m in each.mentions)
            for each in CORPUS
        ]
        for read in ({}, {"salience": 1.0})
    )
    with pytest.raises(KeyboardInterrupt):
        corevent.train(then, progress=Notes(stop_at=2), **options)
    notes = Notes()
    assert not corevent.train(now, progress=notes, **options).manifest.salience
    assert any(line.startswith("Resuming from step") for line in notes.lines)


@pytest.mark.parametrize("stored", ["Crews dug a well.", "Crews dug a deep cold well in the barn."])
def test_a_teachers_labels_for_other_words_are_not_used(tiny_encoder, stored):
    heads = planned(CORPUS, teacher=tiny_encoder)
    then, now = (list(examples.cut(Document(text), heads)) for text in (stored, "Crews dug a deep well."))
    answers = distillation.consult(network_for(heads, tiny_encoder).reader(64), then, heads, Notes())
    with pytest.raises(distillation.StaleAnswersError):
        distillation.enrich(now, answers, heads)


def test_a_teacher_may_have_nothing_to_label(tiny_encoder):
    corpus = [replace(each, extra={"teaches": {"distil": False}}) for each in CORPUS]
    heads = planned(corpus, teacher=tiny_encoder)
    course = list(examples.cut(corpus[0], heads))
    answers = distillation.consult(network_for(heads, tiny_encoder).reader(64), course, heads, Notes())
    [example] = distillation.enrich(course, answers, heads)
    assert np.nansum(example.targets["spans"]) == 3
