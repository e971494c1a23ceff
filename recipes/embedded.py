"""Train the embedded model: `python -m recipes.embedded`.

MiniLM learns the mixture of corpora, and roberta-base the part of it that marks every event. MiniLM then learns the
text again, as roberta-base labels it. Each stage takes about an hour on one core, and is kept in `--checkpoints`, from
which an interrupted run continues. The card is carried over as it is, so measure the new model and mend its figures.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import corevent
from corevent import card
from corevent.store import EMBEDDED
from corevent.systems.corpus import layer_counts
from recipes import ere_head, mixture
from recipes.data import Printed

ENCODER, TEACHER = "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base"
# Dev would choose 0.5, by under a point. But it annotates only opening sentences, and in whole articles
# that share chains one "said" to the next, which annotators seldom do.
PLAIN_LINKER_SHARE = 0.25


def train(runs: Path) -> corevent.Extractor:
    """Train the model, and record how much of each corpus it learnt from."""
    stage = partial(
        corevent.train, plain_linker_share=PLAIN_LINKER_SHARE, checkpoints=runs, progress=Printed()
    )
    small = partial(stage, dev=mixture.dev_set(), closed_types=["ere"], precision="int8")
    sets = mixture.training_sets()
    first = _kept(
        runs / "first",
        lambda: small(
            mixture.together(sets), encoder=ENCODER, epochs=3, learning_rate=2e-4, batch_subwords=1500
        ),
    )
    teacher = _kept(
        runs / "teacher",
        lambda: stage(
            mixture.teacher_set(),
            dev=mixture.broad_dev_set(),
            encoder=TEACHER,
            epochs=1,
            learning_rate=7e-5,
            batch_subwords=640,
            precision="float32",
        ),
    )
    student = small(
        mixture.student_set(),
        encoder=first,
        teacher=teacher,
        teacher_epochs=0,
        epochs=2,
        # The teacher's links have their share already. A second gains 0.6 CoNLL on dev, but chains most "said".
        plain_linker_share=0.0,
        learning_rate=2e-4,
        batch_subwords=1024,
    )
    model = ere_head.refit(student.model)
    manifest = replace(
        model.manifest,
        data={name: layer_counts(own) for name, own in sets.items()},
        settings=model.manifest.settings
        | {"encoder": f"{ENCODER}, once trained", "teacher": f"{TEACHER}, once trained"},
        resources={"encoder": ENCODER},
    )
    files = {**model.files, card.NAME: (EMBEDDED / card.NAME).read_bytes()}
    return corevent.Extractor(replace(model, manifest=manifest, files=files))


def _kept(folder: Path, make: Callable[[], corevent.Extractor]) -> str:
    if not folder.exists():
        make().save(folder)
    return str(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=EMBEDDED)
    parser.add_argument("--checkpoints", type=Path, default=Path("runs/embedded"))
    arguments = parser.parse_args()
    train(arguments.checkpoints).save(arguments.output)


if __name__ == "__main__":
    main()
