"""Time the whole `corevent extract` command beside its peers: `python -m benchmarks.speed [--chart FILE]`.

All read CASIE's training texts on the same cores. Each is timed several times, in turn, and its best time counts.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from corevent.store import open_model
from corevent.systems import usable_cores
from corevent.systems.neural import runtime
from corevent.text import words
from recipes.data import SHARED, split

CORPUS = SHARED / "corpora" / "casie" / "train.jsonl"
CORES = usable_cores()
# The tagger would need ten minutes for all the texts, so it reads every fortieth.
_TAGGER_STRIDE = 40
_TAGGER_BATCH = 8
_OURS = "corevent extract"

Job = Callable[[], object]


def command(*arguments: str | Path, cores: int = CORES) -> Job:
    """Our whole command: start-up, reading, the model and writing."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    line = [sys.executable, "-m", "corevent", "extract", "--quiet", *arguments]
    return partial(
        subprocess.run,
        line,
        check=True,
        capture_output=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )


def bare_encoder(texts: list[str]) -> Job:
    """Our encoder alone, loaded, over windows that are already cut."""
    reader = runtime.load(open_model(), device="cpu").reader(CORES)
    windows = [window for text in texts for window in reader.windows(words.split(text))]
    return lambda: sum(1 for _ in reader.read(windows))


def roberta_tagger(texts: list[str]) -> Job:
    """A token classifier as users would run it: float32 PyTorch, warm, batched by length."""
    import torch
    import transformers

    torch.set_num_threads(CORES)
    transformers.utils.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    tagger = transformers.AutoModelForTokenClassification.from_pretrained(
        "FacebookAI/roberta-base", num_labels=3
    )

    @torch.inference_mode()
    def tag(texts: list[str]) -> None:
        pieces = tokenizer(texts, truncation=True, max_length=256, return_overflowing_tokens=True)[
            "input_ids"
        ]
        pieces.sort(key=len)
        for start in range(0, len(pieces), _TAGGER_BATCH):
            batch = tokenizer.pad({"input_ids": pieces[start : start + _TAGGER_BATCH]}, return_tensors="pt")
            tagger(**batch).logits.argmax(-1)

    tag(texts[:2])
    return partial(tag, texts)


def spacy_small(texts: list[str]) -> Job:
    """spaCy's small pipeline, loaded, with a process a core."""
    import spacy

    nlp = spacy.load("en_core_web_sm")
    return lambda: sum(1 for _ in nlp.pipe(texts, n_process=CORES, batch_size=16))


def best_seconds(jobs: dict[str, Job], rounds: int) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - started)
    return {name: min(own) for name, own in times.items()}


def draw(rates: dict[str, float], path: Path) -> None:
    from matplotlib.figure import Figure

    names = sorted(rates, key=rates.__getitem__)
    figure = Figure(figsize=(7, 2.6), layout="constrained")
    axes = figure.subplots()
    colours = ["#1f6feb" if name.startswith(_OURS) else "#9aa4af" for name in names]
    axes.bar_label(axes.barh(names, [rates[name] for name in names], color=colours), fmt="{:,.0f}", padding=3)
    axes.set(xlabel=f"words a second on {CORES} cores", xmargin=0.12)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--chart", type=Path)
    arguments = parser.parse_args()
    texts = [document.text for document in split("casie", "train")]
    sample = texts[::_TAGGER_STRIDE]
    with tempfile.TemporaryDirectory() as folder:
        whole = (CORPUS, "-o", Path(folder, "events.jsonl"))
        jobs = {
            _OURS: command(*whole),
            f"{_OURS}, 1 core": command(*whole, cores=1),
            f"{_OURS}, triggers and links only": command(*whole, "--without", "arguments,salience,relations"),
            "our bare encoder": bare_encoder(texts),
            "spaCy en_core_web_sm": spacy_small(texts),
            "roberta-base tagger": roberta_tagger(sample),
        }
        seconds = best_seconds(jobs, arguments.rounds)
    counts = {name: len(" ".join(sample if "roberta" in name else texts).split()) for name in jobs}
    rates = {name: counts[name] / seconds[name] for name in jobs}
    print(f"| on {CORES} cores | words a second | {_OURS}, as a multiple |\n|---|--:|--:|")
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.0f} | {rates[_OURS] / rate:.2f} |")
    sentence = "--text", "A ferry sank near Oslo on Monday, killing two sailors.", "--date", "2024-03-07"
    print(f"\nOne sentence, from the shell: {best_seconds({_OURS: command(*sentence)}, 5)[_OURS]:.2f} s")
    if arguments.chart:
        draw(rates, arguments.chart)


if __name__ == "__main__":
    main()
