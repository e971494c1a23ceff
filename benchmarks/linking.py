"""How the time and memory of `corevent link` grow, and what it costs beside extraction.

    python -m benchmarks.linking [--articles 10000 100000] [--sample 200] [-m MODEL]

A sample of ECB+'s articles is extracted once. Larger collections repeat it with other names, numbers and
dates, so every article has a story of about ten, and its other words recur in many more: a hard case. Times
are CPU seconds of the whole command, and ratios leave out its start. It needs Linux.
"""

import argparse
import json
import os
import random
import re
import string
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path
from typing import Any

from recipes.data import split

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|\d+")


def cost(*arguments: object) -> tuple[float, float]:
    """Run a command of corevent's, and return its CPU seconds and its peak megabytes."""
    command = [sys.executable, "-m", "corevent", *map(str, arguments), "-q"]
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def variants(records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield the records for ever, each round a day later and with its names and numbers spelt in another cipher."""
    for turn in count():
        draw, alphabets = random.Random(turn), (string.ascii_lowercase, string.digits)
        shuffled = "".join("".join(draw.sample(each, len(each))) for each in alphabets)
        cipher = str.maketrans("".join(alphabets), shuffled) if turn else {}
        day = str(date(2020, 1, 1) + timedelta(turn))
        for record in records:
            text = _NAME.sub(lambda name, cipher=cipher: name[0].translate(cipher), record["text"])
            yield record | {"id": f"{turn}-{record['id']}", "text": text, "date": day}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--articles", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("-m", "--model")
    chosen = parser.parse_args()
    sample = split("ecbplus/collection", "train")[: chosen.sample]
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")

        def run(records: Any, *command: object) -> tuple[float, float]:
            with source.open("w") as file:
                file.writelines(json.dumps(record) + "\n" for record in records)
            return cost(*command, source, "-o", target)

        extract = ["extract", "--workers", 1, *(["--model", chosen.model] if chosen.model else [])]
        # The first run of a command may compile its modules.
        start = min(run([{"text": "It exploded."}], *extract)[0] for _ in range(2))
        texts = ({"id": each.id, "text": each.text} for each in sample)
        extraction = (run(texts, *extract)[0] - start) / len(sample)
        with target.open() as file:
            records = [json.loads(line, object_hook=_without_words) for line in file]
        start = min(run(records[:1], "link")[0] for _ in range(2))
        print(
            f"Extraction takes {1000 * extraction:.0f} ms an article. Linking starts in {start:.1f} seconds.\n"
        )
        print("| articles | seconds | times the first | share of extraction | MB |\n|--:|--:|--:|--:|--:|")
        first = None
        for size in chosen.articles:
            seconds, megabytes = run(islice(variants(records), size), "link")
            first = first or seconds - start
            ratios = f"{(seconds - start) / first:.1f} | {(seconds - start) / size / extraction:.0%}"
            print(f"| {size:,} | {seconds:.1f} | {ratios} | {megabytes:.0f} |", flush=True)


def _without_words(record: dict[str, Any]) -> dict[str, Any]:
    """A mention or an argument would otherwise quote words that the cipher has changed."""
    return {key: value for key, value in record.items() if key != "text" or "start" not in record}


if __name__ == "__main__":
    main()
