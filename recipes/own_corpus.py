"""Train on one corpus and score its test set: `python -m recipes.own_corpus CORPUS [--encoder NAME]`.

Prints a JSON line a seed, with the dev scores too.
"""

import argparse
import json
import random
import time
from typing import Any

import corevent
from corevent.scoring import headline
from recipes.data import Printed, split
from recipes.evaluate import with_decoding

_OPTIONS = {"encoder": str, "epochs": int, "learning_rate": float, "batch_subwords": int, "precision": str}


def run(corpus: str, seed: int, documents: int | None = None, **options: Any) -> dict[str, Any]:
    """Train on the corpus, or on a sample of so many of its documents, and describe the result."""
    train, dev, test = (split(corpus, name) for name in ("train", "dev", "test"))
    train = random.Random(seed).sample(train, documents) if documents else train
    started = time.process_time()
    extractor = corevent.train(train, dev=dev, seed=seed, progress=Printed(), **options)
    return {
        "corpus": corpus,
        "documents": len(train),
        "cpu_seconds": round(time.process_time() - started),
        **{name: extractor.manifest.settings[name] for name in (*_OPTIONS, "seed", "device")},
        "dev": extractor.manifest.dev_scores,
        "test": {name: round(figure, 2) for name, figure in _measure(extractor, test).items()},
    }


def _measure(extractor: corevent.Extractor, gold: list[corevent.Document]) -> dict[str, float]:
    """Score from raw text, jointly and as a pipeline, and on what is given where the corpus has labels."""
    figures = headline(gold, list(extractor.pipe(gold)))
    if extractor.manifest.realis:
        figures["conll_keep_labels"] = headline(gold, list(extractor.pipe(gold, keep_labels=True)))["conll"]
    elif extractor.manifest.chains:
        pipelined = headline(gold, list(with_decoding(extractor, lift=0).pipe(gold)))
        figures |= {f"pipelined_{name}": figure for name, figure in pipelined.items()}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("corpus", choices=["processbank", "ecbplus", "casie", "litbank"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    for name, kind in _OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind)
    arguments = vars(parser.parse_args())
    for seed in arguments.pop("seeds"):
        print(json.dumps(run(seed=seed, **arguments)), flush=True)


if __name__ == "__main__":
    main()
