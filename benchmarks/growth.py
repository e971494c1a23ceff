"""How memory and time grow with a corpus, and with one document.

    python -m benchmarks.growth [--articles 1000 10000] [--posts 100000] [--words 20000 200000]

Each row is one `corevent extract` command, on text from CASIE's training set. Memory is the peak of
the command's largest process, be it a worker or their parent. Single documents run on one core, and
their times leave out the start of the command, which would flatter the ratios. It needs Linux.
"""

import argparse
import base64
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import psutil

from recipes.data import split

POST_WORDS = 20
UNBROKEN: dict[str, Callable[[int], str]] = {
    "one letter": lambda length: "a" * length,
    "base64": lambda length: base64.b64encode(random.Random(0).randbytes(length)).decode()[:length],
    "words and commas": lambda length: ("attack,failed," * length)[:length],
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    parent_seconds: float
    """The processor time of the process that reads, hands out and writes."""


def measure(texts: Iterable[str], flags: list[str], repeats: int = 1) -> Cost:
    """Run the command on these texts. Of several runs, the quickest is the least disturbed."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        with source.open("w") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        command = [sys.executable, "-m", "corevent", "extract", str(source), "-o", str(target), "-q", *flags]
        costs = [_cost(command) for _ in range(repeats)]
    return min(costs, key=lambda cost: cost.seconds)


def _cost(command: list[str]) -> Cost:
    began = time.perf_counter()
    pid = os.posix_spawn(command[0], command, os.environ)
    # Only until it is reaped can a process's own time be told from its children's.
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    seconds, own = time.perf_counter() - began, psutil.Process(pid).cpu_times()
    _, status, usage = os.wait4(pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, own.user + own.system)


def words_of(articles: list[str]) -> Iterator[str]:
    """Yield the articles' words for ever, with the breaks between articles."""
    for article in cycle(articles):
        *words, last = article.split()
        yield from (word + " " for word in words)
        yield last + "\n\n"


def corpora(articles: list[str], sizes: argparse.Namespace, flags: list[str]) -> None:
    print("| corpus | words | seconds | words a second | parent's CPU seconds | largest process, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    where = ["--scheduler", sizes.scheduler] if sizes.scheduler else ["--workers", str(sizes.workers)]

    def row(name: str, texts: Iterable[str], words: int) -> None:
        cost = measure(texts, flags + where)
        figures = f"{words:,} | {cost.seconds:.1f} | {words / cost.seconds:,.0f} | {cost.parent_seconds:.1f}"
        print(f"| {name} | {figures} | {cost.megabytes:.0f} |", flush=True)

    for count in sizes.articles:
        texts = list(islice(cycle(articles), count))
        row(f"{count:,} articles", texts, sum(len(text.split()) for text in texts))
    for count in sizes.posts:
        words = words_of(articles)
        posts = ("".join(islice(words, POST_WORDS)) for _ in range(count))
        row(f"{count:,} posts of {POST_WORDS} words", posts, count * POST_WORDS)


def documents(articles: list[str], sizes: argparse.Namespace, flags: list[str]) -> None:
    flags = [*flags, "--workers", "1"]
    start = measure(["It exploded."], flags, sizes.repeats).seconds
    print(f"\nThe command starts in {start:.2f} seconds, which the times below leave out.\n")
    print("| one document | seconds | times the first of its kind | MB |\n|---|--:|--:|--:|")

    def rows(name: str, make: Callable[[int], str], lengths: list[int]) -> None:
        first = None
        for length in lengths:
            cost = measure([make(length)], flags, sizes.repeats)
            seconds = cost.seconds - start
            first = first or seconds
            # Below this, the ratio would be one of noise in the start.
            ratio = f"{seconds / first:.1f}" if first > 0.1 else "too quick to tell"
            print(f"| {length:,} {name} | {seconds:.2f} | {ratio} | {cost.megabytes:.0f} |", flush=True)

    rows("words", lambda length: "".join(islice(words_of(articles), length)), sizes.words)
    for kind, make in UNBROKEN.items():
        rows(f"characters with no white space: {kind}", make, sizes.unbroken)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--articles", type=int, nargs="*", default=[1_000, 10_000])
    parser.add_argument("--posts", type=int, nargs="*", default=[100_000])
    parser.add_argument("--words", type=int, nargs="*", default=[20_000, 200_000])
    parser.add_argument("--unbroken", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=2, help="runs of each single document")
    parser.add_argument("--scheduler", help="run the corpora on this Dask cluster, and measure the client")
    parser.add_argument("--model")
    sizes = parser.parse_args()
    articles = [document.text for document in split("casie", "train")]
    flags = ["--model", sizes.model] if sizes.model else []
    corpora(articles, sizes, flags)
    documents(articles, sizes, flags)


if __name__ == "__main__":
    main()
