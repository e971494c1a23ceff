"""Time scoring on a corpus the size of TAC's, and on single documents of 20,000 mentions.

    python -m benchmarks.scoring

The peer is scorch (`pip install scorch`), whose metric functions get the same chains in the same run.
"""

import importlib.util
import random
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import corevent
from corevent import Document, Mention
from corevent.document import REALIS
from corevent.scoring.coreference import METRICS, overlap

TYPES = ("Conflict_Attack", "Life_Die", "Life_Injure", "Contact_Meet", "Justice_Arrest-Jail")
LONG = 20_000
REPEATS = 5

# The child reports its own peak: the figure that the kernel gives its parent includes the parent's memory.
COMMAND = """
import atexit, sys
from corevent.cli import main
peak = lambda: open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
atexit.register(lambda: print(peak(), file=sys.stderr))
main()
"""

Chain = Callable[[int], int]


def annotated(id: str, size: int, chain: Chain, rng: random.Random) -> Document:
    mentions = [
        Mention(12 * n, 12 * n + 6, type=rng.choice(TYPES), realis=rng.choice(REALIS), chain=chain(n))
        for n in range(size)
    ]
    return Document("attack then " * size, mentions, id=id)


def spoilt(gold: Document, chain: Chain, rng: random.Random) -> Document:
    """Imitate a system: a tenth of the spans are beside the mark, a tenth too long, and some labels wrong."""
    mentions = []
    for n, mention in enumerate(gold.mentions):
        shift, growth = rng.choices([(0, 0), (7, 5), (0, 5)], [8, 1, 1])[0]
        mentions.append(
            replace(
                mention,
                start=mention.start + shift,
                end=mention.end + growth,
                text="",
                type=mention.type if rng.random() < 0.8 else rng.choice(TYPES),
                realis=mention.realis if rng.random() < 0.7 else rng.choice(REALIS),
                chain=chain(n),
            )
        )
    return gold.with_mentions(mentions)


def corpus(rng: random.Random) -> tuple[list[Document], list[Document]]:
    gold = [annotated(f"d{n}", 25, lambda _: rng.randrange(25), rng) for n in range(700)]

    def often_right(document: Document) -> Chain:
        return lambda n: document.mentions[n].chain if rng.random() < 0.7 else rng.randrange(25)

    return gold, [spoilt(document, often_right(document), rng) for document in gold]


def cpu_time() -> float:
    """Seconds of this process and its children. Scoring uses one core, and this ignores others' work."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = cpu_time()
        work()
        times.append(cpu_time() - start)
    return min(times)


def save(gold: list[Document], predicted: list[Document], folder: Path) -> list[Path]:
    paths = [folder / "gold.tbf", folder / "predicted.tbf"]
    with warnings.catch_warnings(action="ignore", category=corevent.CoreventWarning):
        corevent.write(gold, paths[0])
        corevent.write(predicted, paths[1])
    return paths


def command(paths: list[Path]) -> float:
    """Run `corevent score --json`, and return its peak memory in MB."""
    arguments = [sys.executable, "-c", COMMAND, "score", *map(str, paths), "--json"]
    return int(subprocess.run(arguments, capture_output=True, check=True).stderr.split()[-1]) / 1024


def beside_scorch(gold: list[Document], predicted: list[Document]) -> None:
    if importlib.util.find_spec("scorch") is None:
        print("  scorch is not installed, so there is no ratio")
        return
    from scorch import scores

    pairs = [
        [[{mention.spans for mention in chain} for chain in document.chains] for document in pair]
        for pair in zip(gold, predicted, strict=True)
    ]
    theirs = (scores.muc, scores.b_cubed, scores.ceaf_m, scores.ceaf_e, scores.blanc)
    peer = best_time(lambda: [metric(*pair) for pair in pairs for metric in theirs])
    ours = best_time(
        lambda: [[m(table) for m in METRICS.values()] for table in map(overlap, *zip(*pairs, strict=True))]
    )
    print(f"  coreference metrics alone       {ours:5.2f} s; scorch takes {peer / ours:.1f} times as long")


def main() -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        gold, predicted = corpus(rng)
        paths = save(gold, predicted, Path(scratch))
        print(f"700 documents of 25 nuggets, all metrics (CPU time, best of {REPEATS})")
        print(
            f"  documents in memory             {best_time(lambda: corevent.score(gold, predicted)):5.2f} s"
        )
        print(f"  reading both TBF files too      {best_time(lambda: corevent.score(*paths)):5.2f} s")
        print(f"  the whole command               {best_time(lambda: command(paths)):5.2f} s")
        beside_scorch(gold, predicted)

        print(f"One document of {LONG:,} mentions, the whole command")
        shapes: dict[str, tuple[Chain, Chain]] = {
            "all singletons": (lambda n: n, lambda n: n),
            "one giant chain": (lambda _: 0, lambda _: 0),
            "giant against singletons": (lambda _: 0, lambda n: n),
            "pairs that interlock": (lambda n: n // 2, lambda n: (n + 1) // 2),
            "random chains of about 4": (lambda _: rng.randrange(LONG // 4),) * 2,
        }
        for name, (key, response) in shapes.items():
            document = annotated("long", LONG, key, rng)
            paths = save([document], [spoilt(document, response, rng)], Path(scratch))
            start = cpu_time()
            memory = command(paths)
            print(f"  {name:30}  {cpu_time() - start:5.2f} s, {memory:.0f} MB")


if __name__ == "__main__":
    main()
