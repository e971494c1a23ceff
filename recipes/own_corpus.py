"""Train on one corpus and score its test set: `python -m recipes.own_corpus CORPUS [--encoder NAME]`.

Prints a JSON line a seed. `--documents N` learns from only that many, for the learning curve.
"""

import argparse
import json
import random
import time

import corevent
from corevent.scoring import headline
from recipes.data import Printed, split
from recipes.evaluate import with_decoding


def measure(extractor: corevent.Extractor, gold: list[corevent.Document]) -> dict[str, float]:
    """Score from raw text, jointly and as a pipeline, and on what is given where the corpus has labels."""
    figures = headline(gold, list(extractor.pipe(gold)))
    if extractor.manifest.realis:
        figures["conll_keep_labels"] = headline(gold, list(extractor.pipe(gold, keep_labels=True)))["conll"]
    elif extractor.manifest.chains:
        pipelined = headline(gold, list(with_decoding(extractor, lift=0).pipe(gold)))
        figures |= {f"pipelined_{name}": figure for name, figure in pipelined.items()}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=["processbank", "ecbplus", "casie", "litbank"])
    parser.add_argument("--encoder")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--learning-rate", type=float)
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--documents", type=int)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    train, dev, gold = (split(arguments.corpus, name) for name in ("train", "dev", arguments.split))
    options = {name: getattr(arguments, name) for name in ("encoder", "epochs", "learning_rate", "precision")}
    for seed in arguments.seeds:
        documents = random.Random(seed).sample(train, arguments.documents) if arguments.documents else train
        started = time.monotonic()
        extractor = corevent.train(documents, dev=dev, seed=seed, progress=Printed(), **options)
        settings = extractor.manifest.settings
        run = {
            "corpus": arguments.corpus,
            "documents": len(documents),
            "seconds": round(time.monotonic() - started),
        }
        run |= {
            name: settings[name]
            for name in ("encoder", "seed", "epochs", "learning_rate", "device", "precision")
        }
        figures = {name: round(figure, 2) for name, figure in measure(extractor, gold).items()}
        print(json.dumps(run | figures | {"dev": extractor.manifest.dev_scores}), flush=True)


if __name__ == "__main__":
    main()
