"""Train the embedded model: `python -m recipes.embedded`.

MiniLM learns the mixture of corpora, in about 70 minutes on one core. An interrupted run continues from
`--checkpoints`. The card is carried over as it is, so measure the new model and mend the card's figures.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import corevent
from corevent import card
from corevent.store import EMBEDDED
from corevent.systems.corpus import layer_counts
from recipes import ere_head, mixture
from recipes.data import Printed

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
OPTIONS = {"epochs": 3, "learning_rate": 2e-4, "batch_subwords": 1500, "precision": "int8"}
# Dev would choose 0.5, by under a point. But it annotates only opening sentences, and in whole articles
# that share chains one "said" to the next, which annotators seldom do.
PLAIN_LINKER_SHARE = 0.25


def train(checkpoints: str) -> corevent.Extractor:
    """Train the model, and record how much of each corpus it learnt from."""
    sets = mixture.training_sets()
    model = corevent.train(
        [document for documents in sets.values() for document in documents],
        dev=mixture.dev_set(),
        encoder=ENCODER,
        plain_linker_share=PLAIN_LINKER_SHARE,
        closed_types=["ere"],
        checkpoints=checkpoints,
        progress=Printed(),
        **OPTIONS,
    ).model
    model = ere_head.refit(model)
    manifest = replace(model.manifest, data={name: layer_counts(own) for name, own in sets.items()})
    files = {**model.files, card.NAME: (EMBEDDED / card.NAME).read_bytes()}
    return corevent.Extractor(replace(model, manifest=manifest, files=files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=EMBEDDED)
    parser.add_argument("--checkpoints", default="runs/embedded")
    arguments = parser.parse_args()
    train(arguments.checkpoints).save(arguments.output)


if __name__ == "__main__":
    main()
