import io
import json
from dataclasses import replace

import pytest

import corevent
from tests.scoring import oracle
from tests.scoring.samples import GOLD, PREDICTED, at, story

EVERYTHING = ("by_type", "confusion", "by_document", "errors", "intervals")


@pytest.fixture
def run(shell, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments, status=0, input=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(input))
        result = shell(*map(str, arguments))
        assert result.status == status, result.err
        return result

    return run


def rows(result):
    return [" ".join(line.split()) for line in result.out.splitlines()]


@pytest.fixture
def files(tmp_path):
    for name, document in (("gold", GOLD), ("predicted", PREDICTED)):
        corevent.write([replace(document, id=str(n)) for n in range(8)], tmp_path / f"{name}.jsonl")
    return tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl"


def test_json_is_what_python_returns(run, files):
    assert json.loads(run("score", *files, "--json").out) == corevent.score(*files)
    flags = [f"--{name.replace('_', '-')}" for name in EVERYTHING]
    printed = run("score", files[0], "-", "--json", "--samples", 100, *flags, input=files[1].read_text())
    assert json.loads(printed.out) == corevent.score(*files, samples=100, **dict.fromkeys(EVERYTHING, True))


def test_the_tables_for_a_person(run, files):
    result = run("score", *files, "--samples", 100, *(f"--{name.replace('_', '-')}" for name in EVERYTHING))
    assert {
        "8 documents: 32 gold mentions, 40 predicted",
        "span 60.00 75.00 66.67 66.67 to 66.67",
        "CEAFm 40.00 50.00 44.44 44.44 to 44.44",
        "Conflict_Attack 16 24 66.67 100.00 80.00 40.00",
        "Gold realis 1 2 3 none",
        "1 Actual 16 . 8 .",
        "none 8 8 . .",
        "gold Life_Die, predicted Conflict_Attack",
    } <= set(rows(result))
    assert "false alarm 20-24 Rebels attacked the [port]. The attack killed four" in " ".join(rows(result))
    assert max(map(len, result.out.splitlines())) <= 80


def test_many_types_fit_the_terminal_and_users_text_stays_text(run, tmp_path):
    types = ["[bold]\x1b[2J", *(f"Type{n}" for n in range(40))]
    corevent.write([story(*(at("attack", type=name) for name in types))], path := tmp_path / "gold.jsonl")
    result = run("score", path, path, "--confusion")
    assert r"1 [bold]\x1b[2J 1" in " ".join(rows(result))
    assert "Not scored, as gold has none: realis, chains." in " ".join(rows(result))
    assert max(map(len, result.out.splitlines())) <= 80
    assert (
        sum(int(n) for row in rows(result) if row.startswith("rest .") for n in row.split() if n.isdigit())
        > 20
    )


def test_a_missing_document_is_a_warning_on_standard_error(run, files):
    corevent.write([replace(PREDICTED, id=str(n)) for n in range(7)], files[1])
    result = run("score", *files, "--json")
    assert json.loads(result.out)["documents"]["missing"] == ["7"]
    assert "missing from the predictions (1): '7'" in result.err


def test_the_page(run, files, tmp_path):
    run("score", *files, "--html", tmp_path / "page.html")
    assert "buried" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "replace the input" in run("score", *files, "--html", files[0], status=1).err


def test_compare(run, files):
    gold, predicted = files
    assert json.loads(run("compare", gold, predicted, gold, "--json", "--samples", 100).out) == (
        corevent.scoring.compare(gold, predicted, gold, samples=100)
    )
    row = next(
        row for row in rows(run("compare", gold, predicted, gold, "--samples", 200)) if row.startswith("span")
    )
    assert row.startswith("span 66.67 100.00 +33.33 +33.33 to +33.33 0.0")
    assert row.endswith("*")


def test_mistakes_get_one_message(run, files, tmp_path):
    (tmp_path / "types.txt").write_text("\n")
    assert "only once" in run("score", "-", "-", status=1).err
    assert "no such file" in run("score", files[0], tmp_path / "absent.tbf", status=1).err
    assert "white list is empty" in run("score", *files, "--white-list", tmp_path / "types.txt", status=1).err


def test_the_official_cases_through_the_command(run, shared, tmp_path):
    for case in oracle.cases(shared, "tbf_random"):
        paths, reading = oracle.save(case, tmp_path)
        options = oracle.settings(case) | reading
        if types := options.pop("only_type"):
            options["white_list"] = tmp_path / "types.txt"
            options["white_list"].write_text("\n".join(types))
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        shown, expected = rows(run("score", *paths, *flags)), case["expected"]["1.8"]
        micro = shown[shown.index("TAC nuggets, micro Precision Recall F1") + 1]
        assert micro.split()[1:] == oracle.without_nan(expected["micro"]["plain"]), case["id"]
        if not any(name.endswith("f1") for name in expected["on_boundary"]):
            assert f"TAC average {expected['coref']['average']}" in shown, case["id"]
