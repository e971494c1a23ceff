"""Loading from the Hugging Face Hub, with a stand-in for it on this machine."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_url

from corevent import CoreventError, store
from corevent.model import Manifest, Model

OLD, NEW = (Model(Manifest(system="window"), {"heads/weights.npz": weights}) for weights in (b"old", b"new"))
OLD_COMMIT, NEW_COMMIT = "a" * 40, "b" * 40


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.asked.append(self.path)
        repository, _, rest = self.path.partition("/resolve/")
        revision, _, name = rest.partition("/")
        commit = hub.refs.get(revision, revision)
        if self.command == "GET":
            hub.refs |= hub.pushed
        file = hub.commits / commit / name
        found = {
            "RepoNotFound": repository == "/acme/events",
            "RevisionNotFound": (hub.commits / commit).is_dir(),
            "EntryNotFound": file.is_file(),
        }
        error = next((code for code, there in found.items() if not there), None)
        content = b"" if error else file.read_bytes()
        self.send_response(404 if error else 200)
        self.send_header(
            *(("X-Error-Code", error) if error else ("ETag", hashlib.sha256(content).hexdigest()))
        )
        self.send_header("X-Repo-Commit", commit)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.commits, server.asked, server.pushed = tmp_path / "commits", [], {}
    server.refs = {"main": NEW_COMMIT, "v1": OLD_COMMIT}
    store.save(OLD, server.commits / OLD_COMMIT)
    store.save(NEW, server.commits / NEW_COMMIT)
    # The library reads HF_ENDPOINT and its other variables once, into these.
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert hf_hub_url("acme/events", "file").startswith(address), "requests would miss the stand-in"
    monkeypatch.chdir(tmp_path)
    threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(("revision", "model"), [(None, NEW), ("v1", OLD), (OLD_COMMIT, OLD)])
def test_a_revision_is_downloaded_and_then_works_offline(hub, monkeypatch, revision, model):
    assert store.open_model("acme/events", revision=revision) == model
    assert {path.rpartition("/")[2] for path in hub.asked} == {"manifest.json", "weights.npz"}
    hub.asked.clear()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert store.open_model("acme/events", revision=revision) == model
    assert hub.asked == []


def test_the_cache_serves_when_the_hub_is_down(hub):
    store.open_model("acme/events")
    hub.shutdown()
    hub.server_close()
    assert store.open_model("acme/events") == NEW


def test_a_hub_that_is_down_is_reported_without_retries(hub, monkeypatch):
    hub.shutdown()
    hub.server_close()
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    with pytest.raises(CoreventError, match="the Hub is out of reach"):
        store.open_model("acme/events")
    assert waits == []


def test_a_push_during_the_download_does_not_mix_two_models(hub):
    hub.refs["main"], hub.pushed = OLD_COMMIT, {"main": NEW_COMMIT}
    assert store.open_model("acme/events") == OLD


def test_offline_with_nothing_cached(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(CoreventError, match=r"no model folder acme/events.* not in the cache"):
        store.open_model("acme/events")


def test_what_the_hub_lacks_is_named(hub):
    with pytest.raises(CoreventError, match="no model folder acme/evnets, and no Hugging Face repository"):
        store.open_model("acme/evnets")
    with pytest.raises(CoreventError, match="acme/events has no revision 'v9'"):
        store.open_model("acme/events", revision="v9")
    (hub.commits / NEW_COMMIT / "manifest.json").unlink()
    with pytest.raises(CoreventError, match=r"acme/events has no manifest\.json. It is not a corevent model"):
        store.open_model("acme/events")


@pytest.mark.parametrize(
    "name", ["modle", "./acme/events", "acme/events/", "a/b/c", "x" * 300, Path("acme/events")]
)
def test_a_mistyped_folder_is_not_looked_for_on_the_hub(hub, name):
    with pytest.raises(CoreventError, match="there is no model folder"):
        store.open_model(name)
    assert hub.asked == []


def test_a_name_inside_a_local_folder_is_a_repository_only_with_a_revision(hub):
    store.save(OLD, "acme/event")
    with pytest.raises(CoreventError, match=r"no model folder acme/events\. Did you mean acme/event\?"):
        store.open_model("acme/events")
    assert hub.asked == []
    assert store.open_model("acme/events", revision="main") == NEW


def test_training_starts_from_a_corevent_model_in_a_repository(hub):
    pretrained = pytest.importorskip("corevent.systems.neural.training.pretrained")
    model = store.open_model(Path(__file__).parent / "fixtures" / "format1" / "neural")
    store.save(model, hub.commits / NEW_COMMIT)
    start = pretrained.open_encoder("acme/events")
    assert (start.name, start.heads.parameters.layout) == ("acme/events", model.manifest.parameters["layout"])


def test_an_encoder_with_only_pickled_weights_is_refused_and_no_bot_is_asked(hub, monkeypatch):
    pretrained = pytest.importorskip("corevent.systems.neural.training.pretrained")
    folder = hub.commits / NEW_COMMIT
    shutil.rmtree(folder)
    shutil.copytree(Path(__file__).parent / "fixtures" / "format1" / "training" / "encoder", folder)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    # The stand-in lacks some of what transformers asks for, and the client waits long between its tries.
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", lambda *_, **__: pytest.fail("asked"))
    with pytest.raises(CoreventError, match=r"does not appear to have a file named model\.safetensors"):
        pretrained.open_encoder("acme/events")
