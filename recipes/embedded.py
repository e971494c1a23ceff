"""Train the embedded model: `python -m recipes.embedded`.

A roberta-large teacher learns the mixture of corpora, then labels their text and reworded copies of it. MiniLM
learns from all that. It takes minutes on a GPU and days without one; `--no-teacher` makes a lesser model in an
hour on a CPU. An interrupted run continues from `--checkpoints`.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import corevent
from corevent.store import EMBEDDED
from corevent.systems.corpus import layer_counts
from recipes import mixture, reworded
from recipes.data import Printed

STUDENT, TEACHER = "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-large"
OPTIONS = {
    "teacher_epochs": 4,
    "epochs": 8,
    "learning_rate": 3e-4,
    "batch_subwords": 8192,
    "precision": "int8",
}
COPIES = 4
ALONE = {"epochs": 3, "learning_rate": 2e-4, "batch_subwords": 1500, "precision": "int8"}


def train(student: str, teacher: str | None, checkpoints: str) -> corevent.Extractor:
    """Distil the model, and record how much of each corpus it learnt from."""
    sets = mixture.training_sets()
    labelled = [document for documents in sets.values() for document in documents]
    model = corevent.train(
        labelled + (_reworded(labelled, teacher, Path(checkpoints, "reworded.jsonl")) if teacher else []),
        dev=mixture.dev_set(),
        encoder=student,
        teacher=teacher,
        closed_types=["ere"],
        checkpoints=checkpoints,
        progress=Printed(),
        **(OPTIONS if teacher else ALONE),
    ).model
    encoders = {"encoder": STUDENT} | ({"teacher": TEACHER} if teacher else {})
    manifest = replace(
        model.manifest,
        data={name: layer_counts(documents) for name, documents in sets.items()},
        settings=model.manifest.settings | encoders,
        resources=encoders,
    )
    return corevent.Extractor(replace(model, manifest=manifest))


def _reworded(documents: list[corevent.Document], teacher: str, saved: Path) -> list[corevent.Document]:
    if not saved.exists():
        texts = list(dict.fromkeys(document.text for document in documents))
        saved.parent.mkdir(parents=True, exist_ok=True)
        corevent.write(reworded.copies(texts, teacher, COPIES), saved)
    return corevent.read(saved)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=EMBEDDED)
    parser.add_argument("--student", default=STUDENT, help="a local copy of the student's encoder")
    parser.add_argument("--teacher", default=TEACHER, help="a local copy of the teacher's encoder")
    parser.add_argument("--no-teacher", dest="teacher", action="store_const", const=None)
    parser.add_argument("--checkpoints", default="runs/embedded")
    arguments = parser.parse_args()
    train(arguments.student, arguments.teacher, arguments.checkpoints).save(arguments.output)


if __name__ == "__main__":
    main()
