"""A quick stand-in for a model. `python -m tests.batch.fake` is the command line that uses it."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import corevent
from corevent import CoreventError, Extractor, Mention
from corevent.model import Manifest, Model

ROOT = Path(__file__).parents[2]
ENVIRONMENT = os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'src'}", "PYTHONUTF8": "1"}
TYPES = {"attack": "Attack", "killed": "Killing", "said": "Statement"}


class FakeSystem:
    """Marks three words. Others, in capitals, make it fail in some way."""

    def __init__(self, seconds):
        self.seconds = seconds

    def annotate(self, documents, request):
        time.sleep(self.seconds * len(documents))
        return [request.answer(document, self.mentions(document, request)) for document in documents]

    def mentions(self, document, request):
        if document.id == os.environ.get("FAKE_STALLS_AT"):
            time.sleep(150)
        if "REFUSE" in document.text:
            raise CoreventError("the model refuses it")
        if "BUG" in document.text:
            raise ZeroDivisionError("a fault of the program")
        if "HOG" in document.text:
            raise MemoryError
        if "DIE" in document.text:
            os.kill(os.getpid(), signal.SIGKILL)
        spans = [found.span() for found in re.finditer("|".join(TYPES), document.text)]
        if request.keep_mentions:
            spans = [(mention.start, mention.end) for mention in document.mentions]
        words = [document.text[start:end] for start, end in spans]
        return [
            Mention(
                *span, type=TYPES.get(word, "Attack"), realis="Actual", chain=words.index(word), score=0.75
            )
            for span, word in zip(spans, words, strict=True)
        ]


class Fake(Extractor):
    """Takes `seconds` a document. Each copy that is unpickled notes its process in the file `FAKE_LOADS`."""

    def __init__(self, name=None, *, seconds=0.0, threshold=None, threads=None, **_):
        manifest = Manifest(system="fake", types={"few": list(TYPES.values()), "ere": ["Conflict.Attack"]})
        self.model = Model(manifest, {"name": str(name).encode()})
        self.types, self.threshold, self.device, self.threads = "few", threshold, "cpu", threads
        self._system = FakeSystem(seconds)

    def __reduce__(self):
        return unpickle, (self._system.seconds,)


def unpickle(seconds):
    if path := os.environ.get("FAKE_LOADS"):
        with Path(path).open("a") as file:
            print(os.getpid(), file=file)
    return Fake(seconds=seconds)


def write_corpus(path, count, words=400, **replaced):
    """Write JSONL. An argument such as `line_7="..."` puts something else on that line."""
    rng = random.Random(count)
    vocabulary = [*TYPES, "café", "\u2028", *["the", "harbour", "yesterday", "officials"] * 12]
    with path.open("w", encoding="utf-8") as file:
        for number in range(1, count + 1):
            text = " ".join(rng.choices(vocabulary, k=rng.randrange(2 * words)))
            line = json.dumps({"id": f"d{number}", "text": text, "page": number})
            print(replaced.get(f"line_{number}", line), file=file)
    return path


def expected(source, target, **options):
    """The bytes that the plain interface writes, with no workers and no journal."""
    corevent.write(Fake().pipe(corevent.read(source)), target, **options)
    return target.read_bytes()


def start(*arguments, seconds=0.0, stalls_at=None, **settings):
    """Start `corevent extract` in a process group of its own.

    It never gets past the document with the id `stalls_at`, so even a slow test kills it unfinished.
    """
    environment = ENVIRONMENT | ({"FAKE_STALLS_AT": stalls_at} if stalls_at else {})
    command = [sys.executable, "-m", "tests.batch.fake", str(seconds), "extract", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        command, env=environment, encoding="utf-8", start_new_session=True, **pipes | settings
    )


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


def wait_for_output(output, size):
    """Wait until a run has this many bytes of finished work."""
    documents = Path(f"{output}.partial", "documents")
    wait_for(lambda: documents.exists() and documents.stat().st_size >= size)


if __name__ == "__main__":
    from corevent.cli import extract, main
    from tests.batch import fake

    # A shell's background job, as the tests may be, passes on a deafness to Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    extract.load = partial(fake.Fake, seconds=float(sys.argv[1]))
    main(sys.argv[2:])
