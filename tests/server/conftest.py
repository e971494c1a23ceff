"""Servers on a free port of 127.0.0.1, in a thread of the tests' own process."""

import json
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

uvicorn = pytest.importorskip("uvicorn")


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Client:
    def __init__(self, port):
        self.port = port

    def __call__(self, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        sent = json.dumps(body).encode() if isinstance(body, dict | list) else body
        connection.request("GET" if body is None else "POST", path, sent, headers)
        response = connection.getresponse()
        text = response.read().decode()
        connection.close()
        is_json = response.headers["content-type"] == "application/json"
        parsed = json.loads(text) if is_json else None
        return SimpleNamespace(status=response.status, headers=response.headers, text=text, json=parsed)

    def wait_for(self, requests):
        until(lambda: self("/health").json["requests"] == requests)


@contextmanager
def serving(extractor, token=None, **limits):
    from corevent.server.app import create_app
    from corevent.server.running import listen
    from corevent.server.settings import Limits

    app = create_app(extractor, Limits(workers=1, **limits), token)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        until(lambda: server.started or not thread.is_alive())
        try:
            yield Client(listener.getsockname()[1])
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def client(extractor):
    with serving(extractor) as client:
        yield client
