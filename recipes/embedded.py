"""Train the embedded model: `python -m recipes.embedded`.

A roberta-large teacher learns the mixture of corpora, and MiniLM learns from both. That takes minutes on a
GPU and days without one; `--no-teacher` makes a lesser model in an hour on a CPU. An interrupted run continues
from `--checkpoints`.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import corevent
from corevent.store import EMBEDDED
from corevent.systems.corpus import layer_counts
from recipes import mixture
from recipes.data import Printed

STUDENT, TEACHER = "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-large"
OPTIONS = {
    "teacher_epochs": 4,
    "epochs": 16,
    "learning_rate": 3e-4,
    "batch_subwords": 8192,
    "precision": "int8",
}
ALONE = {"epochs": 3, "learning_rate": 2e-4, "batch_subwords": 1500, "precision": "int8"}


def train(student: str, teacher: str | None, checkpoints: str) -> corevent.Extractor:
    """Distil the model, and record how much of each corpus it learnt from."""
    sets = mixture.training_sets()
    model = corevent.train(
        [document for documents in sets.values() for document in documents],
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
