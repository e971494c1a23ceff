import json
import multiprocessing
import os
import random
import resource
import signal
import time

import psutil
import pytest

import corevent
from corevent import CoreventError, CoreventWarning
from corevent.batch import processes, run
from tests.batch.fake import Fake, start, wait_for, wait_for_output, write_corpus


def process_id(_):
    return os.getpid()


def sleep(seconds):
    time.sleep(seconds)
    return seconds


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("fork", [True, False])
def test_no_more_workers_start_than_the_work_needs(fork):
    assert list(processes.map_chunks(process_id, [1], workers=8, fork=fork)) == [os.getpid()]
    results = processes.map_chunks(process_id, [1, 2], workers=8, fork=fork)
    first = next(results)
    assert len(multiprocessing.active_children()) == 2
    assert len({first, *results} - {os.getpid()}) == 2
    assert not multiprocessing.active_children()


def test_results_keep_their_order_and_reading_stays_bounded_behind_a_slow_chunk():
    given = [0.3, *(number / 1e9 for number in range(1000))]
    chunks = iter(given)
    results = processes.map_chunks(sleep, chunks, workers=2)
    first = next(results)
    assert chunks.__length_hint__() > 850
    assert [first, *results] == given


def test_a_fault_in_a_worker_is_raised_with_its_traceback(tmp_path, out):
    source = write_corpus(tmp_path / "in.jsonl", 60, line_30='{"text": "BUG"}')
    with pytest.raises(ZeroDivisionError) as caught:
        run(Fake(), source, out, workers=2)
    assert "fake.py" in caught.value.__notes__[0]


def test_killed_workers_are_replaced(corpus, whole, out, monkeypatch):
    monkeypatch.setattr(processes, "_AHEAD", 1)  # Or a quick worker could have finished everything.
    killed = []

    def kill_both(summary):
        if summary.documents > 20 and not killed:
            killed.extend(multiprocessing.active_children())
            for worker in killed:
                worker.kill()

    with pytest.warns(CoreventWarning, match="a worker died"):
        run(Fake(), corpus, out, workers=2, on_progress=kill_both)
    assert out.read_bytes() == whole


@pytest.mark.parametrize(
    ("text", "workers"), [("DIE", 2), ("DIE " * 60_000, 1), ("HOG", 2), ("HOG", 1)], ids=lambda v: str(v)[:7]
)
def test_a_document_that_exhausts_memory_is_named_and_can_be_skipped(tmp_path, out, text, workers):
    source = write_corpus(tmp_path / "in.jsonl", 60, line_30=json.dumps({"id": "big", "text": text}))
    # In a process of its own, which has no threads to keep it from forking.
    stopped = start(source, "-o", out, "--workers", workers)
    messages = stopped.communicate(timeout=120)[1]
    assert (stopped.returncode, out.exists()) == (1, False)
    assert "document 'big': memory ran out" in messages
    assert "29 finished documents are kept" in messages
    start(source, "-o", out, "--workers", workers, "--resume", "--on-error", "skip").communicate(timeout=120)
    assert [each.id for each in corevent.read(out)] == [f"d{n}" for n in range(1, 61) if n != 30]
    assert out.with_name("out.jsonl.skipped.log").read_text().startswith("document 'big'")


def test_a_daemonic_process_works_alone_and_refuses_workers(corpus, whole, out, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with pytest.raises(CoreventError, match=r"run\(workers=2\) was called in .* Pass workers=1"):
        run(Fake(), corpus, out, workers=2)
    run(Fake(), corpus, out)
    assert out.read_bytes() == whole


@pytest.mark.parametrize(
    ("kill", "number", "status"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 143),
        (os.kill, signal.SIGKILL, -9),
        (os.killpg, signal.SIGKILL, -9),
    ],
)
def test_a_run_killed_at_random_points_leaves_no_process_and_resumes(
    corpus, whole, out, kill, number, status
):
    rng = random.Random(f"{kill.__name__} {int(number)}")
    out.write_text("earlier")
    for share, last in ((rng.uniform(0.1, 0.25), "d45"), (rng.uniform(0.5, 0.7), "d110")):
        with start(corpus, "-o", out, "--resume", "--workers", 2, seconds=0.005, stalls_at=last) as command:
            wait_for_output(out, share * len(whole))
            workers = psutil.Process(command.pid).children()
            time.sleep(rng.uniform(0, 0.02))
            kill(command.pid, number)
            _, messages = command.communicate(timeout=60)
        assert (command.returncode, len(workers), out.read_text()) == (status, 2, "earlier")
        assert "Traceback" not in messages
        assert ("add --resume" in messages) == (number != signal.SIGKILL)
        wait_for(lambda: not any(map(alive, workers)))  # noqa: B023
    assert run(Fake(), corpus, out, resume=True, workers=1).resumed > 30
    assert out.read_bytes() == whole


def test_a_full_disk_is_one_message_and_the_run_resumes(corpus, whole, out):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole) // 2, len(whole) // 2))

    command = start(corpus, "-o", out, "--workers", 2, "--quiet", preexec_fn=limit_files)
    error, cure = command.communicate(timeout=60)[1].splitlines()
    assert (command.returncode, out.exists()) == (1, False)
    assert error.startswith(f"error: {out}: cannot keep")
    assert cure.endswith("add --resume.")
    assert run(Fake(), corpus, out, resume=True, workers=1).resumed > 30
    assert out.read_bytes() == whole
