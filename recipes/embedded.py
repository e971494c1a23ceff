"""Rebuild the embedded model: `python -m recipes.embedded`.

A base model learns triggers, types, realis and links, through a roberta-base teacher. It then learns arguments and
whole articles in three rounds, each with more labelled articles, and last gets its ranker of antecedents. Each stage
takes about an hour on one core, and is kept in `--checkpoints`, from which an interrupted run continues. The card's
text is carried over as it is, so measure the new model and correct it.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

import corevent
from corevent import card
from corevent.model import Manifest, Model
from corevent.store import EMBEDDED, open_model
from corevent.systems.corpus import layer_counts
from corevent.systems.neural import runtime
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.training.tuning import Tuning
from recipes import ere_head, mixture, news_mixture, ranker, realis_head
from recipes.data import digests
from recipes.mixture import together
from recipes.stages import stage

ENCODER, TEACHER = "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base"
REVISIONS = {
    ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    TEACHER: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}
# The logistic baseline gains on opening sentences, but in whole articles it merges events that share a word.
_SMALL = {
    "closed_types": ["ere", "news"],
    "plain_linker_share": 0.0,
    "learning_rate": 2e-4,
    "batch_subwords": 1024,
}
_LARGE = {"epochs": 1, "learning_rate": 7e-5, "batch_subwords": 640, "plain_linker_share": 0.0}
# The order's threshold is chosen on TimeSET, and the salience's shift to give about five main events an article.
_DECODING = {
    "link_threshold": 0.4,
    "given_link_threshold": 0.3,
    "order_threshold": 0.2,
    "salience_shift": 0.0,
    "typed_by_chain": ["news"],
}
# Added to the logit of having no Rich ERE subtype. It is chosen on M2E2.
_NO_SUBTYPE = 0.8
_DIGESTS = "## Data files\n\n"


def pinned(name: str) -> str:
    """Download an encoder at its pinned revision, and return its folder."""
    return snapshot_download(
        name, revision=REVISIONS[name], allow_patterns=["*.json", "*.txt", "model.safetensors"]
    )


def base(runs: Path) -> str:
    """Train MiniLM on the corpora of triggers, then again on their text as a roberta-base teacher labels it."""
    small, dev = _SMALL | {"closed_types": ["ere"], "precision": "int8"}, mixture.dev_set()
    options = small | {"encoder": pinned(ENCODER), "epochs": 3, "batch_subwords": 1500}
    first = stage(runs, "first", together(mixture.training_sets()), dev, **options)
    options = _LARGE | {"encoder": pinned(TEACHER), "precision": "float32"}
    teacher = stage(runs, "trigger-teacher", mixture.teacher_set(), mixture.broad_dev_set(), **options)
    options = small | {"encoder": first, "teacher": teacher, "teacher_epochs": 0, "epochs": 2}
    return stage(runs, "base", mixture.student_set(), dev, **options)


def further(runs: Path, name: str, start: str, base: str, sets: news_mixture.Sets) -> str:
    """Teach a model whole articles, while the base model's labels keep its triggers and MAVEN's types."""
    options = _SMALL | {"encoder": start, "teacher": base, "teacher_epochs": 0, "epochs": 1}
    options |= {"learning_rate": 3e-4, "precision": "int8"}
    return stage(runs, name, together(sets), news_mixture.dev_set(), **options)


def tuned(model: Model) -> Model:
    """Apply what was chosen on dev sets that training does not see."""
    heads = Heads.stored(model)
    heads.parameters.weights["label_bias"][heads.get("labels").space.column("ere", None)] += _NO_SUBTYPE
    parameters = model.manifest.parameters | {"decoding": heads.parameters.decoding | _DECODING}
    return Model(replace(model.manifest, parameters=parameters), {**model.files, **heads.file()})


def finished(folder: str) -> corevent.Extractor:
    """Refit the Rich ERE and realis outputs, add the ranker, and record what the model learnt from."""
    model = realis_head.refit(ere_head.refit(open_model(folder)), realis_head.training())
    model = tuned(ranker.added(model))
    dev = news_mixture.dev_set()
    scores = Tuning(dev, runtime.load(model, device="cpu").reader(threads=1)).report()
    data = {name: layer_counts(own) for name, own in news_mixture.every_set().items()}
    manifest = _credited(
        model, data=data, dev_scores={name: round(score, 2) for name, score in scores.items()}
    )
    text = (EMBEDDED / card.NAME).read_text(encoding="utf-8").partition(_DIGESTS)[0]
    files = {**model.files, card.NAME: (text + _DIGESTS + digests()).encode()}
    return corevent.Extractor(replace(model, manifest=manifest, files=files))


def _credited(model: Model, **fields: Any) -> Manifest:
    """Name the encoders that the stages began from, in place of the stages' folders."""
    settings = model.manifest.settings | dict.fromkeys(["encoder", "teacher"], "the recipe's earlier stages")
    resources = {
        "encoder": f"{ENCODER} at {REVISIONS[ENCODER]}",
        "teacher": f"{TEACHER} at {REVISIONS[TEACHER]}",
    }
    return replace(model.manifest, settings=settings, resources=resources, **fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=EMBEDDED)
    parser.add_argument("--checkpoints", type=Path, default=Path("runs/embedded"))
    arguments = parser.parse_args()
    runs = arguments.checkpoints
    folder = first = base(runs)
    for name, sets in news_mixture.ROUNDS.items():
        folder = further(runs, name, folder, first, sets())
    finished(folder).save(arguments.output)


if __name__ == "__main__":
    main()
