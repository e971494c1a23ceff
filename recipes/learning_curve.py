"""Plot ProcessBank's test scores against the documents learnt from: `python -m recipes.learning_curve CHART`."""

import argparse
import json
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from recipes.embedded import ENCODER
from recipes.own_corpus import run

SIZES = (10, 30, 60, 120)
MEASURES = {"span_f1": "span F1", "conll": "CoNLL"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    arguments = parser.parse_args()
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    panels = dict(zip(MEASURES, figure.subplots(1, 2), strict=True))
    for start, encoder, marker in (("plain MiniLM", ENCODER, "s"), ("the embedded model", None, "o")):
        tests = [
            [run("processbank", seed, size, encoder=encoder)["test"] for seed in arguments.seeds]
            for size in SIZES
        ]
        for measure, panel in panels.items():
            means = [round(fmean(test[measure] for test in seeds), 1) for seeds in tests]
            print(json.dumps({"from": start, measure: dict(zip(SIZES, means, strict=True))}), flush=True)
            panel.plot(SIZES, means, marker=marker, label=f"from {start}")
    for measure, panel in panels.items():
        panel.set(xlabel="training documents", ylabel=MEASURES[measure], xticks=SIZES)
        panel.spines[["top", "right"]].set_visible(False)
    panels["span_f1"].legend(frameon=False)
    figure.savefig(arguments.chart, dpi=130)


if __name__ == "__main__":
    main()
