"""Set `corevent serve` beside `corevent extract`, and watch its memory: `python -m benchmarks.serving`.

Both read some of CASIE's training texts on the same cores, which the clients share with the server. Each is timed
several times, in turn, and its best time counts. The command's start is taken off, since on so few texts it would
flatter the server. The run fails if a result differs or a target is missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psutil

from benchmarks.speed import CORES, best_seconds, command
from corevent.text.sentences import sentence_spans
from recipes.data import split

LEAST_SPEED, MOST_GROWTH = 0.8, 1.05
_STAGES = 10
_SHORT = 40  # characters

Post = Callable[[list[dict[str, str]]], list[str]]


@contextmanager
def server(clients: int, flags: list[str]) -> Iterator[tuple[psutil.Process, Post]]:
    """Start a server, and yield it with a function that sends it a request a document."""
    line = [sys.executable, "-m", "corevent", "serve", "--port", "0", "--queue", str(clients), *flags]
    environment = {name: value for name, value in os.environ.items() if name != "COREVENT_TOKEN"}
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            if not (port := re.search(r"127\.0\.0\.1:(\d+)", said := process.stderr.readline())):
                raise SystemExit(f"the server did not start: {said}")
            yield psutil.Process(process.pid), lambda records: post(int(port[1]), clients, records)
        finally:
            process.terminate()


def post(port: int, clients: int, records: list[dict[str, str]]) -> list[str]:
    own, connections = threading.local(), []

    def connect() -> None:
        own.connection = HTTPConnection("127.0.0.1", port)
        connections.append(own.connection)

    def send(record: dict[str, str]) -> str:
        own.connection.request("POST", "/extract", json.dumps(record).encode())
        response = own.connection.getresponse()
        if response.status != 200:
            raise SystemExit(f"the server answered {response.status}: {response.read()!r}")
        return response.read().decode()

    with ThreadPoolExecutor(clients, initializer=connect) as pool:
        answers = list(pool.map(send, records))
    for connection in connections:
        connection.close()
    return answers


def megabytes(process: psutil.Process) -> float:
    return sum(each.memory_info().rss for each in [process, *process.children()]) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--documents", type=int, default=60, help="how many texts are timed")
    parser.add_argument("--requests", type=int, default=10_000, help="a short sentence each, for memory")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    documents = split("casie", "train")
    records = [{"id": each.id, "text": each.text} for each in documents[: arguments.documents]]
    sentences = [each.text[start:end] for each in documents for start, end in sentence_spans(each.text)]
    sentences = [each for each in sentences if len(each) <= _SHORT]
    flags = ["--model", arguments.model] if arguments.model else []
    answers: list[list[str]] = []
    with tempfile.TemporaryDirectory() as folder, server(arguments.clients, flags) as (process, send):
        given, written = Path(folder, "texts.jsonl"), Path(folder, "events.jsonl")
        given.write_text("".join(json.dumps(record) + "\n" for record in records))
        jobs = {
            "start": command("--text", "A ferry sank near Oslo on Monday.", "--to", "jsonl", *flags),
            "extract": command(given, "-o", written, *flags),
            "serve": lambda: answers.append(send(records)),
        }
        seconds = best_seconds(jobs, arguments.rounds)
        is_same = {"".join(each) for each in answers} == {written.read_text(encoding="utf-8")}
        memory, step = [], max(1, arguments.requests // _STAGES)
        for first in range(0, step * _STAGES, step):
            # No two are alike, so that a cache which only grows would show.
            send([{"text": f"{n}: {sentences[n % len(sentences)]}"} for n in range(first, first + step)])
            memory.append(megabytes(process))
    words = sum(len(record["text"].split()) for record in records)
    seconds["extract"] -= seconds["start"]
    speed, growth = seconds["extract"] / seconds["serve"], max(memory) / memory[0]
    print(f"| on {CORES} cores, {words:,} words | words a second |\n|---|--:|")
    print(f"| corevent extract, without its start | {words / seconds['extract']:,.0f} |")
    print(f"| corevent serve, {arguments.clients} clients | {words / seconds['serve']:,.0f} |")
    print(f"\nServer over command: {speed:.0%} (target: {LEAST_SPEED:.0%}). The same bytes: {is_same}.")
    print(f"MB after each {step:,} requests: {', '.join(f'{each:.0f}' for each in memory)}")
    print(f"Most over first: {growth:.3f} (target: {MOST_GROWTH})")
    if not (is_same and speed >= LEAST_SPEED and growth <= MOST_GROWTH):
        raise SystemExit("a target was missed")


if __name__ == "__main__":
    main()
