"""The token, the limits, the queue and stopping."""

import base64
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import psutil
import pytest

from tests.cli.conftest import shell  # noqa: F401
from tests.server.conftest import Client, serving, until

ONE = {"text": "A ferry sank."}


class Held:
    """An extractor that works only when it is let go."""

    def __init__(self, extractor):
        self.model, self.manifest, self.types = extractor.model, extractor.manifest, extractor.types
        self.go, self.seen = threading.Event(), []

    def __call__(self, text):
        return type("Warm", (), {"text": text})

    def pipe(self, documents):
        self.seen += [document.text for document in documents]
        assert self.go.wait(120)
        return documents


def test_the_token(extractor):
    with serving(extractor, token="s3:cret") as client:
        assert client("/health").status == 200
        basic = "Basic " + base64.b64encode(b"anyone:s3:cret").decode()
        for good in ("Bearer s3:cret", basic):
            assert client("/extract", ONE, Authorization=good).status == 200
        for bad in ("", "Bearer", "Bearer s3", "Bearer é", "Basic é", "Basic a", "s3:cret"):
            assert client("/extract", ONE, Authorization=bad).status == 401
        for path in ("/view", "/predict", "/setup", "/webhook", "/extract?threshold=7"):
            assert client(path, ONE).status == 401
        assert client("/").headers["WWW-Authenticate"].startswith("Basic")


def test_a_body_must_be_small_and_prompt(extractor):
    with serving(extractor, max_body_bytes=100, upload_seconds=1) as client:
        body = b'{"text": "a"}'.ljust(100)
        assert client("/extract", body).status == 200
        assert "100 bytes" in client("/extract", body + b" ").json["detail"]
        assert client("/extract", iter([body, b" "])).status == 413
        assert client("/extract", body * 100_000, Connection="close").status == 413
        assert client("/extract", b"{", **{"Content-Length": "50"}).status == 408
        assert client("/health").json["requests"] == 0


def test_a_full_queue_refuses_and_health_still_answers(extractor):
    held = Held(extractor)
    with serving(held, queue=2) as client, ThreadPoolExecutor() as pool:
        running = pool.submit(client, "/extract", {"text": "first"})
        until(lambda: held.seen)
        leaving = HTTPConnection("127.0.0.1", client.port)
        leaving.request("POST", "/extract", '{"text": "unwanted"}')
        waiting = pool.submit(client, "/extract", {"text": "second"})
        client.wait_for(requests=3)
        leaving.close()
        refused = client("/extract", ONE)
        assert client("/setup", {"project": "1.17"}).json["model_version"]
        held.go.set()
        assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
        assert (running.result().json["text"], waiting.result().json["text"]) == ("first", "second")
        assert client("/extract", {"text": "third"}).status == 200
        assert held.seen == ["first", "second", "third"]


def test_mistakes_at_the_start(shell):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = shell("serve", "--port", str(taken.getsockname()[1]))
    assert result.status == 1
    assert "already in use" in result.err
    assert "token is empty" in shell("serve", "--token", " ").err


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_workers_are_replaced_and_sigterm_lets_requests_finish(extractor):
    line = [sys.executable, "-m", "corevent", "serve", "--port", "0", "--workers", "2"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            client = Client(int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stderr.readline())[1]))
            worker = next(
                each for each in psutil.Process(server.pid).children() if "spawn_main" in str(each.cmdline())
            )
            worker.kill()
            until(lambda: not worker.is_running())
            assert [client("/extract", ONE).json for _ in range(2)] == [extractor(ONE["text"]).to_json()] * 2
            # The request's last byte comes after the signal, so it is surely still in hand.
            connection = HTTPConnection("127.0.0.1", client.port, timeout=120)
            connection.request("POST", "/extract", b'{"text": "A ferry sank."', {"Content-Length": "25"})
            client.wait_for(requests=1)
            family = psutil.Process(server.pid).children()
            os.killpg(server.pid, signal.SIGTERM)
            until(
                lambda: all(each.status != "LISTEN" for each in psutil.Process(server.pid).net_connections())
            )
            connection.send(b"}")
            assert b'"sank"' in connection.getresponse().read()
            assert (server.wait(120), server.stderr.read()) == (0, "")
            until(lambda: all(not each.is_running() or each.status() == "zombie" for each in family))
        finally:
            server.kill()
