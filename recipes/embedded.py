"""Train the embedded model: `python -m recipes.embedded`.

A roberta-large teacher learns the mixture of corpora, and MiniLM learns from both. That takes minutes on a
GPU and days without one. An interrupted run continues from `--checkpoints`.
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


def train(student: str, teacher: str, checkpoints: str) -> corevent.Extractor:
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
        **OPTIONS,
    ).model
    manifest = replace(
        model.manifest,
        data={name: layer_counts(documents) for name, documents in sets.items()},
        settings=model.manifest.settings | {"encoder": STUDENT, "teacher": TEACHER},
        resources={"encoder": STUDENT, "teacher": TEACHER},
    )
    return corevent.Extractor(replace(model, manifest=manifest))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=EMBEDDED)
    parser.add_argument("--student", default=STUDENT, help="a local copy of the student's encoder")
    parser.add_argument("--teacher", default=TEACHER, help="a local copy of the teacher's encoder")
    parser.add_argument("--checkpoints", default="runs/embedded")
    arguments = parser.parse_args()
    train(arguments.student, arguments.teacher, arguments.checkpoints).save(arguments.output)


if __name__ == "__main__":
    main()
