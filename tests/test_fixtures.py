"""What a release stored keeps opening. The fixtures are never remade: a new format adds its own."""

import json
import pickle
import shutil
from dataclasses import fields, replace
from pathlib import Path

import pytest

import corevent
from corevent import Document, Mention
from corevent.model import FORMAT_VERSION, Manifest
from corevent.systems import NAMES
from tests.systems.linguistics.installed import parser, wordnet  # noqa: F401

FIXTURES = Path(__file__).parent / "fixtures"


def assert_same_output(found, stored):
    for new, old in zip(found, stored, strict=True):
        assert old.mentions
        # Another processor may round an int8 product the other way.
        assert [m.score for m in new.mentions] == pytest.approx([m.score for m in old.mentions], abs=0.01)
        assert new.with_mentions(replace(m, score=None) for m in new.mentions) == old.with_mentions(
            replace(m, score=None) for m in old.mentions
        )


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("system", NAMES)
def test_a_stored_model_gives_its_stored_output(version, system, request):
    if system != "neural":
        request.getfixturevalue("parser")
        request.getfixturevalue("wordnet")
    folder = FIXTURES / f"format{version}"
    stored = corevent.read(folder / f"{system}.jsonl")
    assert_same_output(corevent.load(folder / system).pipe(stored), stored)


def test_a_stored_run_resumes(tmp_path):
    folder = FIXTURES / "format1"
    shutil.copytree(folder / "run", tmp_path, dirs_exist_ok=True)
    output = tmp_path / "events.jsonl"
    extractor = corevent.load(folder / "neural")
    summary = corevent.run(extractor, tmp_path / "texts.jsonl", output, resume=True, on_error="skip")
    assert (summary.resumed, summary.skipped) == (2, 1)
    assert_same_output(corevent.read(output), corevent.read(folder / "neural.jsonl"))


def test_a_stored_run_that_keeps_mentions_resumes(tmp_path):
    """Its input has keys that format 1 kept in `extra`, such as `date` and `event`, among the user's others."""
    shutil.copytree(FIXTURES / "format1" / "run-keep-mentions", tmp_path, dirs_exist_ok=True)
    output, options = tmp_path / "events.jsonl", {"keep_mentions": True, "resume": True, "on_error": "skip"}
    summary = corevent.run(
        corevent.load(FIXTURES / "format1" / "neural"), tmp_path / "texts.jsonl", output, **options
    )
    assert (summary.resumed, summary.skipped) == (3, 1)
    assert_same_output(corevent.read(output), corevent.read(tmp_path / "expected.jsonl"))


def test_a_stored_run_is_not_resumed_without_a_later_option_that_it_had(tmp_path):
    shutil.copytree(FIXTURES / "format1" / "run", tmp_path, dirs_exist_ok=True)
    log = tmp_path / "events.jsonl.partial" / "log"
    log.write_text(log.read_text().replace('"job": {', '"job": {"--later": true, '))
    extractor = corevent.load(FIXTURES / "format1" / "neural")
    with pytest.raises(corevent.CoreventError, match="--later changed"):
        corevent.run(extractor, tmp_path / "texts.jsonl", tmp_path / "events.jsonl", resume=True)


def unpickle(name):
    return pickle.loads((FIXTURES / "format1" / "pickles" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", ["document", "document-with-chains"])
def test_a_pickled_document_opens_whole(name):
    labels = {"type": "Work", "realis": "Other", "score": 0.75, "extra": {"event": "e1"}}
    mentions = [
        Mention(10, 22, pieces=[(10, 14), (18, 22)], chain=0, **labels),
        Mention(28, 34, typed=True, chain=0),
    ]
    text = "They will tear it down. The razing is due."
    made = Document(text, mentions, id="a", annotated=[(0, 42)], extra={"date": "2024-03-07"})
    stored = unpickle(name)
    # `repr` reads every field, also one that was added since and that equality passes over.
    assert (stored, repr(stored), hash(stored)) == (made, repr(made), hash(made))
    assert (stored.chains, repr(stored.chains)) == (made.chains, repr(made.chains))
    assert stored.with_mentions(stored.mentions[1:]).mentions[0].text == "razing"


def test_a_pickled_extractor_opens_with_its_options(tmp_path):
    stored, made = unpickle("extractor"), corevent.load(FIXTURES / "format1" / "neural", threshold=0.4)
    assert (stored.types, stored.threshold, stored.device, stored.threads) == ("corpus", 0.4, "cpu", 1)
    assert stored.model == made.model
    texts = corevent.read(FIXTURES / "format1" / "neural.jsonl")
    assert_same_output(stored.pipe(texts), made.pipe(texts))
    stored.save(tmp_path / "model")
    header = (FIXTURES / "format1" / "run" / "events.jsonl.partial" / "log").read_text().splitlines()[0]
    assert stored.model.fingerprint == made.model.fingerprint == json.loads(header)["job"]["the model"]


class Older:
    """Pickles as a version of the class that had fewer fields."""

    def __init__(self, kind, state):
        self.kind, self.state = kind, state

    def __reduce__(self):
        return object.__new__, (self.kind,), self.state


def test_the_fields_that_a_pickle_lacks_take_their_defaults():
    assert pickle.loads(pickle.dumps(Older(Mention, [3, 7, "sank"]))) == Mention(3, 7, text="sank")
    assert pickle.loads(pickle.dumps(Older(Manifest, {"system": "neural"}))) == Manifest(system="neural")
    released = "start end text type realis chain score pieces typed extra"
    assert " ".join(field.name for field in fields(Mention)).startswith(released)


class Steps(corevent.Progress):
    def __init__(self):
        self.done = []

    def step(self, task, done, total):
        if task.startswith("Training"):
            self.done.append((done, total))


def train_on(folder, change=lambda document: document, **options):
    """Go on with the stored training. Return its steps, and whether the model has learnt each document."""
    stored, steps = FIXTURES / "format1" / "training", Steps()
    shutil.copytree(stored / "checkpoints", folder, dirs_exist_ok=True)
    corpus = list(map(change, corevent.read(stored / "corpus.jsonl")))
    options |= {"encoder": stored / "encoder", "learning_rate": 3e-3, "device": "cpu", "checkpoints": folder}
    trained = corevent.train(corpus, dev=corpus, progress=steps, **options)

    def events(document):
        return {frozenset((m.spans, m.type, m.realis) for m in chain) for chain in document.chains}

    return steps.done, [events(trained(each)) == events(each) for each in corpus]


def with_arguments(document):
    """Stand for a corpus's file, in which the reader now finds more."""
    return document.with_mentions(
        replace(m, arguments=[corevent.Argument("Agent", 0, 1)]) for m in document.mentions
    )


@pytest.mark.parametrize("change", [lambda document: document, with_arguments])
def test_training_resumes_from_a_stored_checkpoint(tmp_path, change):
    """The stored encoder is random, so three steps learn the corpus only from the checkpoint's weights."""
    steps, learnt = train_on(tmp_path, change, epochs=160)
    assert steps == [(158, 160), (159, 160), (160, 160)]
    assert all(learnt)


def test_a_student_learns_from_stored_labels_without_training_its_teacher_again(tmp_path, monkeypatch):
    # The teacher's name is hashed as it was typed.
    monkeypatch.chdir(FIXTURES / "format1" / "training")
    monkeypatch.setattr("corevent.systems.neural.training.loop._HEAD_LEARNING_RATE", 6e-3)
    steps, learnt = train_on(tmp_path, epochs=50, teacher="encoder", teacher_epochs=160)
    assert {total for _, total in steps} == {50}
    assert sum(learnt) >= 4
