"""Train the embedded model: `python -m recipes.embedded`.

The base model learns triggers, types, realis and links. It then learns arguments and whole news articles from their
labels. `--distil` goes on to a roberta-base teacher's labels for many more articles. Each stage takes about an hour on
one core, and is kept in `--checkpoints`, from which an interrupted run continues. The card's text is carried over as it
is, so measure the new model and correct its figures.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from huggingface_hub import snapshot_download

import corevent
from corevent import card
from corevent.store import EMBEDDED, open_model
from corevent.systems.corpus import layer_counts
from recipes import ere_head, mixture, news_mixture
from recipes.data import digests
from recipes.mixture import together
from recipes.stages import stage

ENCODER, TEACHER = "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base"
REVISIONS = {
    ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    TEACHER: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}
# The logistic baseline gains on opening sentences, but in whole articles it chains one "said" to the next.
_SMALL = {
    "closed_types": ["ere", "news"],
    "plain_linker_share": 0.0,
    "learning_rate": 2e-4,
    "batch_subwords": 1024,
}
_LARGE = {"epochs": 1, "learning_rate": 7e-5, "batch_subwords": 640, "plain_linker_share": 0.0}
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


def student(runs: Path, start: str, taught_by: str) -> str:
    """Teach it further from the teacher's labels."""
    options = _SMALL | {"encoder": start, "epochs": 2, "precision": "int8"}
    options |= {"teacher": taught_by, "teacher_epochs": 0, "self_distil": True}
    return stage(runs, "student", together(news_mixture.student_sets()), news_mixture.dev_set(), **options)


def finished(folder: str, sets: news_mixture.Sets) -> corevent.Extractor:
    """Refit the Rich ERE outputs, and record what the model learnt from."""
    model = ere_head.refit(open_model(folder))
    manifest = replace(
        model.manifest,
        data={name: layer_counts(own) for name, own in (sets | mixture.training_sets()).items()},
        settings=model.manifest.settings
        | dict.fromkeys(["encoder", "teacher"], "the recipe's earlier stages"),
        resources={
            "encoder": f"{ENCODER} at {REVISIONS[ENCODER]}",
            "teacher": f"{TEACHER} at {REVISIONS[TEACHER]}",
        },
    )
    text = (EMBEDDED / card.NAME).read_text(encoding="utf-8").partition(_DIGESTS)[0]
    files = {**model.files, card.NAME: (text + _DIGESTS + digests()).encode()}
    return corevent.Extractor(replace(model, manifest=manifest, files=files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=EMBEDDED)
    parser.add_argument("--checkpoints", type=Path, default=Path("runs/embedded"))
    parser.add_argument("--base", help="a model to use in place of the first three stages")
    parser.add_argument(
        "--distil", action="store_true", help="add the stages of the teacher of whole articles"
    )
    arguments = parser.parse_args()
    runs, sets = arguments.checkpoints, news_mixture.direct_sets()
    folder = direct(runs, arguments.base or base(runs))
    if arguments.distil:
        folder, sets = student(runs, folder, teacher(runs)), news_mixture.student_sets() | sets
    finished(folder, sets).save(arguments.output)


if __name__ == "__main__":
    main()
