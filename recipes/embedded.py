"""Train an embedded model: `python -m recipes.embedded default` or `python -m recipes.embedded news`.

The default model learns triggers, types, realis and links. The news model starts from it, and learns arguments and
whole articles from their labels; `--distil` goes on to a roberta-base teacher's labels for many more articles. Each
stage takes about an hour on one core, and is kept in `--checkpoints`, from which an interrupted run continues. A card's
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
from corevent.store import EMBEDDED, EMBEDDED_NEWS, open_model
from corevent.systems.corpus import layer_counts
from corevent.systems.neural import runtime
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.training.tuning import Tuning
from recipes import ere_head, mixture, news_mixture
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
}
# Chosen on UDS and on M2E2.
_LABEL_SHIFTS = {("realis", "Generic"): -0.5, ("ere", None): 1.0}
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


def teacher(runs: Path) -> str:
    """Train roberta-base on whole articles."""
    dev = news_mixture.news_dev_set()[::2] + mixture.broad_dev_set()[::5]
    options = _LARGE | {"encoder": pinned(TEACHER), "learning_rate": 1e-4, "precision": "int8"}
    return stage(runs, "teacher", together(news_mixture.teacher_sets()), dev, **options)


def direct(runs: Path, start: str) -> str:
    """Teach the base model the other layers, while it teaches itself what it knew."""
    options = _SMALL | {"encoder": start, "teacher": start, "teacher_epochs": 0, "epochs": 1}
    options |= {"learning_rate": 3e-4, "precision": "int8"}
    return stage(runs, "direct", together(news_mixture.direct_sets()), news_mixture.dev_set(), **options)


def further(runs: Path, name: str, start: str, base: str, sets: news_mixture.Sets) -> str:
    """Go on with more articles. The base model still gives the triggers."""
    options = _SMALL | {"encoder": start, "teacher": base, "teacher_epochs": 0, "epochs": 1}
    options |= {"learning_rate": 3e-4, "precision": "int8"}
    return stage(runs, name, together(sets), news_mixture.dev_set(), **options)


def student(runs: Path, start: str, taught_by: str) -> str:
    """Teach it further from the teacher's labels."""
    options = _SMALL | {"encoder": start, "epochs": 2, "precision": "int8"}
    options |= {"teacher": taught_by, "teacher_epochs": 0, "self_distil": True}
    return stage(runs, "student", together(news_mixture.student_sets()), news_mixture.dev_set(), **options)


def tuned(model: Model) -> Model:
    """Apply what was chosen on dev sets that training does not see."""
    heads = Heads.stored(model)
    for (layer, label), shift in _LABEL_SHIFTS.items():
        heads.parameters.weights["label_bias"][heads.get("labels").space.column(layer, label)] += shift
    parameters = model.manifest.parameters | {"decoding": heads.parameters.decoding | _DECODING}
    return Model(replace(model.manifest, parameters=parameters), {**model.files, **heads.file()})


def finished(folder: str, sets: news_mixture.Sets) -> corevent.Extractor:
    """Refit the Rich ERE outputs, and record what the model learnt from."""
    model = tuned(ere_head.refit(open_model(folder)))
    dev = news_mixture.dev_set()
    scores = Tuning(dev, runtime.load(model, device="cpu").reader(threads=1)).report()
    data = {name: layer_counts(own) for name, own in (sets | mixture.training_sets()).items()}
    manifest = _credited(
        model, data=data, dev_scores={name: round(score, 2) for name, score in scores.items()}
    )
    text = (EMBEDDED_NEWS / card.NAME).read_text(encoding="utf-8").partition(_DIGESTS)[0]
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
    parser.add_argument("model", nargs="?", choices=["default", "news"], default="default")
    parser.add_argument("-o", "--output", type=Path, help="by default, the model's place in the package")
    parser.add_argument("--checkpoints", type=Path, default=Path("runs/embedded"))
    parser.add_argument(
        "--distil", action="store_true", help="add the stages of the teacher of whole articles"
    )
    arguments = parser.parse_args()
    runs = arguments.checkpoints
    if arguments.model == "default":
        model = ere_head.refit(open_model(base(runs)))
        data = {name: layer_counts(own) for name, own in mixture.training_sets().items()}
        files = {**model.files, card.NAME: (EMBEDDED / card.NAME).read_bytes()}
        corevent.Extractor(Model(_credited(model, data=data), files)).save(arguments.output or EMBEDDED)
        return
    folder, sets = direct(runs, str(EMBEDDED)), news_mixture.direct_sets()
    if arguments.distil:
        folder, sets = student(runs, folder, teacher(runs)), news_mixture.student_sets() | sets
    finished(folder, sets).save(arguments.output or EMBEDDED_NEWS)


if __name__ == "__main__":
    main()
