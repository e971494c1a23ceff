"""Reproduce the experiments of Araki and Mitamura (2015), and repeat their main one on ECB+.

python -m recipes.perceptron [processbank] [variants] [ecbplus] [growth] [--seeds N]
"""

import argparse
import time
import tracemalloc
from collections.abc import Iterable, Sequence
from functools import partial

import corevent
from recipes.perceptron_study import Study, lead, link_equal_lemmas, mean, spread

METRICS = {"muc": "MUC", "b3": "B³", "ceafm": "CEAFm", "ceafe": "CEAFe", "blanc": "BLANC"}
MEASURES = ("recall", "precision", "f1")
HEADLINE = {"trigger F1": "exact.plain.f1", "CoNLL": "coreference.conll", "BLANC": "coreference.blanc.f1"}

PUBLISHED_TABLE_2 = {
    "paper: pipeline": ["26.66 / 19.51 / 22.53", "55.47 / 58.64 / 57.01", "53.08 / 60.38 / 56.50",
                        "52.68 / 63.14 / 57.44", "30.13 / 25.10 / 25.05", "45.66"],
    "paper: joint": ["20.00 / 37.50 / 26.08", "53.37 / 63.36 / 57.93", "53.93 / 62.95 / 58.09",
                     "55.06 / 62.11 / 58.38", "27.51 / 38.43 / 31.91", "47.45"],
}  # fmt: skip
PUBLISHED_TABLE_3 = {
    "paper: pipeline": ["57.02", "64.85", "60.68"],
    "paper: joint": ["55.89", "65.24", "60.21"],
}

# Without the three additions to the paper's training.
PLAIN = {"margin": 0, "dropout": 0, "link_rate": 1}
VARIANTS = {
    "defaults: standard update, beam 1": {},
    "early update": {"update": "early"},
    "max-violation update": {"update": "max-violation"},
    "beam 2": {"beam": 2},
    "beam 4": {"beam": 4},
    "batches of 8": {"batch_size": 8},
    "plain perceptron": PLAIN,
}


def processbank(study: Study) -> None:
    """Print the paper's tables 2 and 3, and whether joint decoding helps."""
    systems = _systems(study) | {
        "pipeline, plain perceptron": study.predict("test", pipeline=True, **PLAIN),
        "joint, plain perceptron": study.predict("test", **PLAIN),
    }
    coreference, triggers = dict(PUBLISHED_TABLE_2), dict(PUBLISHED_TABLE_3)
    for name, runs in systems.items():
        results = study.score("test", runs)
        coreference[name] = [
            " / ".join(mean(results, f"coreference.{metric}.{measure}") for measure in MEASURES)
            for metric in METRICS
        ] + [mean(results, "coreference.conll")]
        if "lemma" not in name:
            triggers[name] = [mean(results, f"exact.plain.{measure}") for measure in MEASURES]
    show("Table 2: coreference on test (R / P / F1)", [*METRICS.values(), "CoNLL"], coreference)
    show("Table 3: triggers on test", ["recall", "precision", "F1"], triggers)
    joint_or_pipeline(study)


def joint_or_pipeline(study: Study) -> None:
    """Print the three systems' test figures, and the joint model's lead over the other two."""
    systems = _systems(study)
    rows = {name: _headline(study.score("test", runs)) for name, runs in systems.items()}
    for other in ("pipeline", "joint's triggers, equal lemmas"):
        leads = lead(study.splits["test"], systems["joint"], systems[other])
        figures = [leads[path.removesuffix(".f1")] for path in HEADLINE.values()]
        rows[f"lead over: {other}"] = [
            "{difference:+.2f} [{low:+.2f}, {high:+.2f}]".format(**f) for f in figures
        ]
    show(f"{study.corpus}, test: mean ± deviation over seeds, lead [95% interval]", HEADLINE, rows)


def variants(study: Study) -> None:
    """Compare updates and beam widths on dev, as the paper does."""
    rows = {}
    for name, options in VARIANTS.items():
        results = study.score("dev", study.predict("dev", **options))
        rows[name] = [*_headline(results), f"{study.seconds(**options):.0f}"]
    show(f"{study.corpus}, dev: variants of the joint model", [*HEADLINE, "CPU seconds to train"], rows)


def growth(study: Study) -> None:
    """Show how the cost of two iterations grows with the corpus, and with the length of a document."""
    documents = study.splits["train"]
    train = partial(corevent.train, system="perceptron", dev_share=0, iterations=2)
    corpora = {f"{copies} × the corpus": documents * copies for copies in (1, 4)}
    corpora |= {f"{copies} × the corpus, as one document": [_joined(documents * copies)] for copies in (1, 4)}
    rows = {}
    for name, corpus in corpora.items():
        train(corpus, iterations=1)  # The parse is cached, and so left out of both figures.
        start = time.process_time()
        train(corpus)
        seconds = time.process_time() - start
        tracemalloc.start()
        train(corpus, iterations=1)
        rows[name] = [f"{seconds:.1f}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}"]
        tracemalloc.stop()
    show(f"{study.corpus}: growth", ["CPU seconds", "peak MB"], rows)


def _joined(documents: Sequence[corevent.Document]) -> corevent.Document:
    text, mentions = "", []
    for document in documents:
        spans = [(len(text) + m.start, len(text) + m.end, len(mentions) + m.chain) for m in document.mentions]
        mentions += [corevent.Mention(start, end, chain=chain) for start, end, chain in spans]
        text += document.text + "\n\n"
    return corevent.Document(text, mentions)


def _systems(study: Study) -> dict[str, list[list[corevent.Document]]]:
    joint = study.predict("test")
    return {
        "pipeline": study.predict("test", pipeline=True),
        "joint": joint,
        "joint's triggers, equal lemmas": [
            [link_equal_lemmas(document, study.spacy_model) for document in run] for run in joint
        ],
    }


def _headline(results: Sequence[dict]) -> list[str]:
    return [f"{mean(results, path)} ± {spread(results, path)}" for path in HEADLINE.values()]


def show(title: str, columns: Iterable[str], rows: dict[str, list[str]]) -> None:
    """Print a table in Markdown."""
    header = ["", *columns]
    lines = [header, ["---"] * len(header), *([name, *cells] for name, cells in rows.items())]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


PARTS = {
    "processbank": ("processbank", processbank),
    "variants": ("processbank", variants),
    "ecbplus": ("ecbplus", joint_or_pipeline),
    "growth": ("processbank", growth),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seeds", type=int, default=5, help="models to average (default: 5)")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}. Choose from: {', '.join(PARTS)}")
    studies: dict[str, Study] = {}
    for part in arguments.parts or PARTS:
        corpus, run = PARTS[part]
        if corpus not in studies:
            studies[corpus] = Study.of(corpus, arguments.seeds)
        run(studies[corpus])


if __name__ == "__main__":
    main()
