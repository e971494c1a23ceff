"""Label Studio's ML backend protocol, with the requests that it sends."""

import json

import pytest

import corevent
from tests.cli.conftest import shell  # noqa: F401

TEXT = "🔥 Rebels attacked the port. The attack killed two guards."
OWN = """<View><Labels name="tag" toName="story">{}</Labels><Text name="story" value="$body" {}/></View>"""


def predict(client, config, **data):
    tasks = [{"id": 7, "data": data}]
    return client(
        "/predict", {"tasks": tasks, "project": "1.17", "label_config": config, "params": {"context": None}}
    )


def test_the_handshake(client):
    assert client("/health").json["status"] == "UP"
    version = client("/setup", {"project": "1.17", "schema": "<View/>", "extra_params": None}).json[
        "model_version"
    ]
    for blank in ("", None):
        assert predict(client, None, text=blank).json["results"] == [{"model_version": version, "result": []}]
    assert client("/webhook", {"action": "ANNOTATION_CREATED"}).status == 200


def test_predictions_hold_the_events_in_the_projects_inventory(client, shell, extractor, tmp_path):  # noqa: F811
    config = shell("info", "--label-studio", "--types", "ere").out
    [found] = predict(client, config, text=TEXT).json["results"]
    (tmp_path / "export.json").write_text(json.dumps([{"data": {"text": TEXT}, "annotations": [found]}]))

    def events(document):
        return [
            (m.start, m.end, m.type, m.realis, [(a.role, a.text) for a in m.arguments or ()])
            for chain in document.chains
            for m in chain
        ]

    assert events(corevent.read(tmp_path / "export.json")[0]) == events(extractor(TEXT, types="ere")) != []


def test_a_project_gets_only_its_own_labels_and_names(client):
    [found] = predict(client, OWN.format('<Label value="ATTACK"/>', ""), body=TEXT).json["results"]
    assert {(each["from_name"], each["to_name"], *each["value"]["labels"]) for each in found["result"]} == {
        ("tag", "story", "ATTACK")
    }


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("<View", "XML"),
        ("<View/>", "needs a <Text>"),
        (OWN.format("", 'valueType="url"'), "never opens"),
        (OWN.format('<Label value="PER"/>', ""), "none of the model's types"),
        (OWN.format('<Label value="Event"/>', ""), 'task 0: an object lacks "body"'),
    ],
)
def test_a_project_that_does_not_fit_is_told_why(client, config, cause):
    answer = predict(client, config, text=TEXT)
    assert answer.status == 422
    assert cause in answer.json["detail"]
