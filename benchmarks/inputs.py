"""How the time and memory of reading grow with each kind of file, under a cap on memory.

    python -m benchmarks.inputs [KIND...]

A table or mailbox holds 1,000 and then 10,000 articles of 280 words. Any other file holds one document,
of 10,000 and then 100,000 words. Time is the processor's, after the libraries are loaded, and memory is
the process's peak. It needs Linux.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.formats.saving import KINDS

CAP = 1_000_000_000
OF_MANY = ("csv", "jsonl", "xlsx", "ods", "parquet", "mbox")
# VmHWM, since the peak that getrusage gives is inherited from the parent.
_READER = f"""
import re, resource, sys, time
resource.setrlimit(resource.RLIMIT_DATA, ({CAP}, {CAP}))
import corevent
corevent.read(sys.argv[1])
began = time.process_time()
words = sum(len(document.text.split()) for document in corevent.iter_documents(sys.argv[2]))
print(words, time.process_time() - began, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def measure(kind: str, folder: Path, article: list[str], copies: int) -> str:
    small, large = folder / f"small.{kind}", folder / f"large.{kind}"
    KINDS[kind](small, article)
    KINDS[kind](large, article, copies)
    words, seconds, peak = subprocess.check_output([sys.executable, "-c", _READER, small, large]).split()
    return f"{int(words):,} | {float(seconds):.2f} | {int(peak) / 1000:.0f}"


def main() -> None:
    title, *body = (Path(__file__).parent.parent / "examples" / "story.txt").read_text().strip().split("\n\n")
    article = [title, *(" ".join(body[turn:] + body[:turn]) for turn in range(3)), *body]
    print("| kind | words | seconds | MB | words | seconds | MB |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for kind in sys.argv[1:] or KINDS:
            usual = 1000 if kind in OF_MANY else 36
            cells = [measure(kind, Path(folder), article, copies) for copies in (usual, 10 * usual)]
            print(f"| {kind} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
