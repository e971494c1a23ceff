"""Print the counterparts of tables 2 to 9 of Reimers and Gurevych (2015), beside the published figures.

    python -m recipes.window                      # on CASIE, with the headline figures of ECB+
    python -m recipes.window --tac TRAINING EVAL  # on the LDC's folders for TAC KBP 2015

Finished rows are kept under --out, so a second run resumes. Delete that folder after changing the code.
"""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from corevent import CoreventError
from corevent.document import label_key
from corevent.systems.window.settings import PAIR_FEATURES, Settings
from recipes.window_study import Corpus, Result, Study

Row = Sequence[Any]

TOKEN = ("token", "capitalisation")
PAPER_VECTORS = {
    "google-news": ("word2vec, Google News", 58.93, 59.32),
    "levy-dependencies": ("word2vec, Wikipedia, dependency links", 60.70, 59.76),
    "levy-words": ("word2vec, Wikipedia, word context", 60.16, 59.23),
    "glove-6b-100": ("GloVe 6B, 100d", 58.38, 58.62),
    "glove-6b-300": ("GloVe 6B, 300d", 57.76, 58.23),
    "glove-840b": ("GloVe 840B, 300d", 58.12, 59.43),
}


def vectors_table(study: Study, files: Mapping[str, str]) -> Iterator[Row]:
    yield "Vectors", "Token", "Lemma", "Paper: token", "Paper: lemma"
    default = Settings(**study.options).spacy_model
    rows = {name: (name, None, None) for name in ("none", default)} | PAPER_VECTORS
    rows |= {name: (name, None, None) for name in files if name not in rows}
    for name, (title, *published) in rows.items():
        source = files.get(name, name)
        if source in PAPER_VECTORS:
            yield title, f"not run: needs `--vectors {name}=FILE`", None, *published
            continue
        vectors = {} if source == default else {"token_vectors": source}
        runs = (
            study.nuggets(window=3, features=(word, "capitalisation"), **vectors)
            for word in ("token", "lemma")
        )
        yield title, *(run["f1"] for run in runs), *published


def windows_table(study: Study) -> Iterator[Row]:
    yield "Window", "Precision", "Recall", "F1", "Paper: F1"
    for window, published in {1: 60.04, 3: 60.70, 5: 61.08, 7: 61.73}.items():
        yield window, *_figures(study.nuggets(window=window, features=TOKEN)), published


def features_table(study: Study) -> Iterator[Row]:
    yield "Features", "F1", "Paper"
    yield "token", study.nuggets(window=7, features=TOKEN)["f1"], 61.73
    sources = {document.extra.get("source_type") for document in study.corpus.train}
    added = {
        "tag": 60.84,
        "affixes": 61.67,
        "lemma": 61.15,
        "arguments": 62.10,
        "source": 62.24,
        "quotes": 61.84,
    }
    for feature, published in added.items():
        if feature == "source" and len(sources) < 2:
            yield "token + source", "not run: the corpus has one source type", published
        else:
            yield f"token + {feature}", study.nuggets(window=7, features=(*TOKEN, feature))["f1"], published


def variants_table(study: Study) -> Iterator[Row]:
    yield "Variant", "Precision", "Recall", "F1"
    variants = {
        "isolated criterion, nuggets alone": {},
        "sentence criterion": {"criterion": "sentence"},
        "types tagged directly": {"direct": True},
        "no averaging and no bias, as in the paper": {"snapshots": 1, "nugget_bias": 0.0},
    }
    for name, options in variants.items():
        yield name, *_figures(study.nuggets(window=3, features=TOKEN, **options))


def nuggets_table(study: Study) -> Iterator[Row]:
    yield "Measure", "Here", "95% interval", "Paper"
    result = study.full_system()
    for measure, published in {"plain": 65.31, "type": 55.56, "realis": 49.16}.items():
        yield f"{measure} F1", *_with_interval(result["raw"], "nuggets", measure), published
    for layer, published in {"type": 71.38, "realis": 73.00}.items():
        yield f"{layer} accuracy on gold spans", result["spans"]["labels"][layer]["accuracy"], None, published


def types_table(study: Study) -> Iterator[Row]:
    yield "Type", "Precision", "Recall", "F1"
    counts, groups = _confusion(study)
    for name, members in list(groups.items())[:-1]:
        right = 100 * float(counts[members, members].sum())
        found, gold = int(counts[:, members].sum()), int(counts[members].sum())
        yield (
            name,
            right / found if found else None,
            right / gold if gold else None,
            2 * right / (found + gold),
        )


def confusion_table(study: Study) -> Iterator[Row]:
    counts, groups = _confusion(study)
    yield "Gold, by predicted", *groups
    for name, rows in groups.items():
        yield name, *(int(counts[np.ix_(rows, columns)].sum()) for columns in groups.values())


def pairs_table(study: Study) -> Iterator[Row]:
    yield "Features", "Accuracy", "Paper"
    yield "majority class", study.links()["majority"], 82.90
    yield "final set", study.links()["accuracy"], 87.03
    removals = {
        "distance": ({"distance"}, 86.78),
        "token similarity": ({"token_similarity", "lemma_similarity"}, 86.54),
        "sentence similarity": ({"sentence_similarity"}, 85.32),
    }
    for name, (removed, published) in removals.items():
        kept = tuple(feature for feature in Settings().pair_features if feature not in removed)
        yield f"without {name}", study.links(pair_features=kept)["accuracy"], published
    yield "all of section 7.2", study.links(pair_features=PAIR_FEATURES)["accuracy"], None


def chains_table(study: Study) -> Iterator[Row]:
    yield "Linking", "Threshold", "TAC average", "CoNLL", "Paper: average"
    runs = {
        "any link, the paper's threshold": (study.links(link_threshold=0.5), 70.02),
        "any link (the default)": (study.links(), None),
        "average link": (study.links(clustering="average"), None),
        "any link, all features": (study.links(pair_features=PAIR_FEATURES), None),
        "average link, all features": (study.links(clustering="average", pair_features=PAIR_FEATURES), None),
        "equal types": (study.linked_by(lambda mention: label_key(mention.type or "")), None),
    }
    for name, (run, published) in runs.items():
        yield (
            name,
            run.get("threshold"),
            run["tac_coreference"]["average"],
            run["coreference"]["conll"],
            published,
        )


def headline_table(studies: Iterable[Study]) -> Iterator[Row]:
    yield "Corpus", "Measure", "Here", "95% interval"
    for study in studies:
        result, name = study.full_system(), study.corpus.name
        for measure in ("plain", "type"):
            if result["raw"]["nuggets"][measure]:
                yield name, f"nuggets, {measure} F1", *_with_interval(result["raw"], "nuggets", measure)
        yield name, "exact span F1", *_with_interval(result["raw"], "exact", "plain")
        givens = {"raw": "raw text", "spans": "gold spans"}
        givens |= {"labels": "gold spans and labels"} if result["raw"]["nuggets"]["type"] else {}
        for mode, given in givens.items():
            yield name, f"CoNLL from {given}", *_with_interval(result[mode], "coreference", "conll")
        yield name, "minutes of CPU to train", result["seconds"] / 60, None


def _figures(score: Result) -> Row:
    return score["precision"], score["recall"], score["f1"]


def _with_interval(result: Result, block: str, measure: str) -> Row:
    figure, interval = result[block][measure], result["intervals"][f"{block}.{measure}"]
    return figure["f1"] if isinstance(
        figure, dict
    ) else figure, f"{interval['low']:.1f} to {interval['high']:.1f}"


def _confusion(study: Study) -> tuple[Any, dict[str, list[int]]]:
    """Return the counts by subtype, and the subtypes of each main type. The last group is "none"."""
    confusion = study.full_system()["raw"]["confusion"]["type"]
    groups: dict[str, list[int]] = {}
    for place, label in enumerate(confusion["labels"]):
        groups.setdefault(re.split("[._]", label)[0], []).append(place)
    return np.array(confusion["counts"]), groups


def show(title: str, rows: Iterable[Row]) -> None:
    """Print a table in Markdown, each row as soon as it is known."""
    print(f"\n### {title}\n")
    for number, row in enumerate(rows):
        cells = (
            "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row
        )
        print("|", " | ".join(cells), "|", flush=True)
        if not number:
            print("|---" * len(row) + "|")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--tac", nargs=2, type=Path, metavar=("TRAINING", "EVAL"), help="the LDC's two folders"
    )
    parser.add_argument(
        "--only", nargs="+", metavar="TABLE", help="headline, variants, or numbers from 2 to 9"
    )
    parser.add_argument(
        "--vectors",
        action="append",
        default=[],
        metavar="NAME=FILE",
        help=f"a row of table 2: a spaCy model, or a file named as one of {', '.join(PAPER_VECTORS)}",
    )
    parser.add_argument("--spacy-model", default=Settings().spacy_model)
    parser.add_argument("--full", action="store_true", help="give the ablations all documents and all epochs")
    parser.add_argument(
        "--out", type=Path, default=Path("runs/window"), help="for models, TBF and finished rows"
    )
    chosen = parser.parse_args(arguments)

    options = {"spacy_model": chosen.spacy_model}
    ablation = {"criterion": "isolated", "dropout": 0.0} | ({} if chosen.full else {"epochs": 5})
    corpus = Corpus.of_tac(*chosen.tac) if chosen.tac else Corpus.shared("casie")
    study = Study(corpus, chosen.out, options, ablation, 1.0 if chosen.full else 0.5)
    others = [] if chosen.tac else [Study(Corpus.shared("ecbplus"), chosen.out, options)]
    files = {entry.partition("=")[0]: entry.split("=", 1)[-1] for entry in chosen.vectors}
    tables = {
        "headline": ("Headline figures", headline_table([study, *others])),
        "2": ("Table 2: word vectors", vectors_table(study, files)),
        "3": ("Table 3: window sizes", windows_table(study)),
        "4": ("Table 4: features", features_table(study)),
        "variants": ("Criteria and phases", variants_table(study)),
        "5": ("Table 5: nuggets", nuggets_table(study)),
        "6": ("Table 6: scores by type", types_table(study)),
        "7": ("Table 7: confusion of types", confusion_table(study)),
        "8": ("Table 8: pair accuracy on dev", pairs_table(study)),
        "9": ("Table 9: coreference of gold mentions", chains_table(study)),
    }
    if unknown := set(chosen.only or ()) - set(tables):
        parser.error(f"there is no table {min(unknown)}. Choose from: {', '.join(tables)}")
    for name in chosen.only or tables:
        show(*tables[name])


if __name__ == "__main__":
    try:
        main()
    except CoreventError as error:
        sys.exit(f"error: {error}")
