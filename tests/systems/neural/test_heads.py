"""A model has whichever heads it has, and a new one needs only registering."""

import io
from dataclasses import replace

import numpy as np
import pytest

import corevent
from corevent import CoreventError, Extractor
from corevent.store import open_model
from corevent.systems.neural import heads
from corevent.systems.neural.heads.protocol import Head
from corevent.systems.neural.heads.spans import MENTION
from tests.systems.neural.tiny import CORPUS, QUICK

TEXT = "Rebels attacked the port. The attack killed four guards."


def without(prefix):
    model, stored = open_model(), io.BytesIO()
    weights = np.load(io.BytesIO(model.files[heads.FILE]))
    np.savez(stored, **{name: own for name, own in weights.items() if not name.startswith(prefix)})
    return Extractor(replace(model, files={**model.files, heads.FILE: stored.getvalue()}))


def test_a_model_without_the_link_head_runs_without_chains():
    found = without("link_")(TEXT)
    assert [(m.text, m.type, m.chain) for m in found.mentions] == [
        ("attacked", "Attack", 0),
        ("attack", "Attack", 1),
        ("killed", "Killing", 2),
    ]


def test_a_model_without_the_label_head_runs_without_labels():
    found = without("label_")(TEXT)
    assert [(m.text, m.typed, m.realis) for m in found.mentions] == [
        (text, False, None) for text in ("attacked", "attack", "killed")
    ]


@pytest.mark.parametrize("needed", [{"spans": 99}, {"mood": 1}])
def test_a_head_of_a_later_release_is_refused(needed):
    model = open_model()
    manifest = replace(model.manifest, parameters=model.manifest.parameters | {"heads": needed})
    with pytest.raises(CoreventError, match="newer corevent"):
        Extractor(replace(model, manifest=manifest))


class LengthHead(Head):
    """Says whether a trigger has over four letters."""

    name = taught = "long"

    def shapes(self, hidden):
        return {"long_out": (MENTION,)}

    def targets(self, example):
        targets = np.full(len(example.places), np.nan, np.float16)
        for row, mention in example.gold():
            targets[row] = len(mention.text) > 4
        return {"long": targets}

    def loss(self, batch):
        return self.binary_loss(batch["mentions"] @ self.weights["long_out"], batch["long"])

    def decode(self, prediction, decisions):
        logits = prediction.arrays["mentions"] @ self.weights["long_out"]
        decisions.fields["extra"] = [{"long": logit > 0} for logit in logits.tolist()]


def test_a_registered_head_is_trained_saved_and_run(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(heads, "HEADS", [*heads.HEADS, LengthHead])
    corevent.train(CORPUS[:1], encoder=tiny_encoder, **QUICK | {"epochs": 80}).save(tmp_path / "model")
    found = corevent.load(tmp_path / "model")(CORPUS[0].text)
    assert {m.text: m.extra["long"] for m in found.mentions} == {"dug": False, "digging": True, "ended": True}
