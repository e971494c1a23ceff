"""What the server answers."""

import json
import re
from urllib.parse import urlencode

import pytest

from tests.cli.conftest import shell  # noqa: F401
from tests.display import chromium

TEXT = "Rebels attacked the port on Tuesday. The attack killed two guards."
RECORDS = [
    {"id": "a", "text": TEXT, "date": "7 March 2024", "desk": {"name": "wörld"}, "label": [[0, 6, "X"]]},
    {"id": "b", "text": ""},
    {"id": 3, "Text": "A ferry sank \ud83d\u2028 yesterday.", "mentions": [{"start": 2, "end": 7}]},
]


@pytest.mark.parametrize(
    "options",
    [{}, {"types": "ere", "threshold": "0.2"}, {"date": "2020-01-01", "without": "relations,salience"}],
)
def test_the_answer_is_the_commands(client, shell, tmp_path, options):  # noqa: F811
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    flags = [f"--{name}={value}" for name, value in options.items()]
    assert shell("extract", "in.jsonl", "-o", "out.jsonl", "--workers", "1", *flags).status == 0
    lines = (tmp_path / "out.jsonl").read_text().splitlines(keepends=True)
    path = f"/extract?{urlencode(options)}"
    assert client(path, RECORDS).json == list(map(json.loads, lines))
    assert client(path, RECORDS[0]).text == lines[0]
    assert json.loads(lines[0])["mentions"]


def test_lists_keep_their_shape_and_spans_can_be_kept(client):
    assert client("/extract", []).json == []
    assert [each["id"] for each in client("/extract", [{"text": "a"}, {"text": "b"}]).json] == ["0", "1"]
    [mention] = client("/extract?keep_mentions=true", RECORDS[2]).json["mentions"]
    assert mention["text"] == "ferry"


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ("", b"", "not valid JSON"),
        ("", b'{"text": "a"}\n{"text": "b"}', "or a list of them"),
        ("", b'{"text": "\xe9"}', "not UTF-8"),
        ("", b'"a"', "must be a JSON object"),
        ("", b"[" * 100_000, "nested too deeply"),
        ("", {"path": "story.txt"}, 'no "text" key. The keys are: path'),
        ("", {"\ud83d": 1}, 'no "text" key'),
        ("", [{"text": "a"}, {"text": 5}], 'document 1: "text" must be a string'),
        ("threshold=2", {"text": "a"}, "threshold: "),
        ("threshold=nan", {"text": "a"}, "threshold"),
        ("types=acme", {"text": "a"}, "no type inventory 'acme'"),
        ("date=soon", {"text": "a"}, "'soon'"),
        ("model=other", {"text": "a"}, "no option 'model'"),
        ("keep_mentions=1", {"text": "a", "mentions": [{"start": 0, "end": 9}]}, "runs past the text"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_bad_input_gets_422_with_the_cause(client, query, body, cause):
    answer = client(f"/extract?{query}", body)
    assert answer.status == 422
    assert cause in answer.json["detail"]


def test_what_was_not_used_is_warned_of(client):
    answer = client("/extract", {"text": TEXT, "threshold": 1, "date": "01/02/2024"})
    first, second = answer.headers.get_all("Corevent-Warning")
    assert "/extract?threshold=" in first
    assert "01/02/2024" in second
    assert "Corevent-Warning" not in client("/extract", {"text": TEXT}).headers


def test_the_docs_load_from_the_server_alone(client):
    links = re.findall(r'(?:src|href)="(.*?)"', client("/docs").text)
    assert len(links) == 3
    assert all(link.startswith("/") and not link.startswith("//") for link in links)
    assert [client(link).status for link in links if not link.endswith(".png")] == [200, 200]
    extract = client("/openapi.json").json["paths"]["/extract"]["post"]
    assert {"types", "threshold", "date"} < {each["name"] for each in extract["parameters"]}
    assert client("/extract", extract["requestBody"]["content"]["application/json"]["example"]).json[
        "mentions"
    ]


def test_the_form_names_its_mistakes_as_plain_text(client):
    answer = client("/view", urlencode({"text": "a", "types": "<b>"}))
    assert (answer.status, answer.headers.get_content_type()) == (422, "text/plain")
    assert "no text" in client("/view", "text=+").text


@pytest.mark.skipif(not chromium.PROGRAM, reason="needs Chromium")
def test_pasted_text_is_shown_with_its_events(client):
    with chromium.launch() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"http://127.0.0.1:{client.port}/")
        page.fill("textarea", f"{TEXT} <i>Später</i>")
        page.click("button")
        events = page.frame_locator("iframe")
        events.locator("mark", has_text="attacked").first.wait_for()
        assert "<i>" in events.locator(".text").text_content()
        assert "Später" in events.locator(".text").text_content()
