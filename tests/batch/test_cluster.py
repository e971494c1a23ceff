import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from corevent import CoreventError, Document
from corevent.batch import map_bag, run
from tests.batch.fake import ENVIRONMENT, Fake, expected, wait_for, write_corpus

distributed = pytest.importorskip("distributed")
bags = pytest.importorskip("dask.bag")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_command(*arguments, folder):
    environment = ENVIRONMENT | {"FAKE_LOADS": str(folder / "loads"), "DASK_TEMPORARY_DIRECTORY": str(folder)}
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers."""
    file = tmp_path / "scheduler.json"
    worker = ["worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny"]
    with (
        dask_command("scheduler", "--port", "0", "--scheduler-file", file, folder=tmp_path) as scheduler,
        dask_command(*worker, folder=tmp_path) as first,
        dask_command(*worker, folder=tmp_path) as second,
    ):
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            yield SimpleNamespace(
                address=address, client=client, scheduler=scheduler, workers=[first, second]
            )


def test_a_cluster_gives_the_same_output_whatever_befalls_it(cluster, tmp_path, out):
    """One test, since a cluster takes seconds to start."""
    source = write_corpus(tmp_path / "in.jsonl", 600, line_100="{")
    clean = tmp_path / "clean.jsonl"
    clean.write_text(source.read_text().replace("\n{\n", "\n"))
    whole = expected(clean, tmp_path / "expected.jsonl")
    loads = tmp_path / "loads"

    texts = [Document(f"attack number {number}", id=str(number)) for number in range(40)]
    bag = map_bag(Fake(seconds=0.01), bags.from_sequence(texts, npartitions=8))
    assert bag.compute(scheduler=cluster.client) == list(Fake().pipe(texts))
    assert len(loads.read_text().split()) <= 2
    loads.unlink()

    with pytest.raises(CoreventError, match="line 100"):
        run(Fake(), source, out, scheduler=cluster.address)
    assert sorted(map(int, loads.read_text().split())) == sorted(worker.pid for worker in cluster.workers)
    plugins = cluster.client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "corevent" not in str(plugins)

    def kill_a_worker(summary):
        if summary.documents > 200:
            cluster.workers[0].kill()

    slow = Fake(seconds=0.002)
    options = {"scheduler": cluster.address, "on_error": "skip"}
    summary = run(slow, source, out, resume=True, on_progress=kill_a_worker, **options)
    assert cluster.workers[0].wait(60) == -9
    assert (summary.resumed, summary.skipped) == (99, 1)
    assert out.read_bytes() == whole

    def kill_the_scheduler(summary):
        if summary.documents:
            cluster.scheduler.kill()

    with pytest.raises(CoreventError, match="was lost") as caught:
        run(slow, source, out, on_progress=kill_the_scheduler, **options)
    assert "--resume" in caught.value.__notes__[0]


def test_an_unreachable_scheduler_is_a_clear_error(corpus, out, monkeypatch):
    monkeypatch.setattr("corevent.batch.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(CoreventError, match=f"cannot reach a Dask scheduler at {address}"):
            run(Fake(), corpus, out, scheduler=address)
    assert list(out.parent.iterdir()) == [corpus]


def test_a_bag_keeps_mentions_when_asked():
    given = next(Fake().pipe(["The attack killed four."]))
    given = given.with_mentions(given.mentions[:1])
    bag = map_bag(Fake(), bags.from_sequence([given]), keep_mentions=True)
    assert bag.compute(scheduler="sync") == [given]
    with pytest.raises(CoreventError, match="takes a Dask bag"):
        map_bag(Fake(), ["text"])


def test_a_worker_that_fails_the_check_of_its_version_does_no_work(monkeypatch):
    from corevent.batch import cluster

    holder = cluster._Holder(lambda chunk: pytest.fail("it worked"))
    worker = SimpleNamespace(plugins={"run": holder}, address="late")
    monkeypatch.setattr(cluster, "__version__", "0.0.1")
    monkeypatch.setattr(distributed, "get_worker", lambda: worker)
    with pytest.raises(CoreventError, match=r"has corevent 0\.0\.1"):
        holder.setup(worker)
    with pytest.raises(CoreventError, match=r"the worker late, which has corevent 0\.0\.1"):
        cluster.annotate("run", None)
