"""Arguments, salience and relations in a table, and a table in a spreadsheet with another separator."""

import csv
from dataclasses import replace

import pytest

import corevent
from corevent import CoreventError, Document, Mention, Relation
from tests.formats.samples import RAID


def table(documents, path, **options):
    corevent.write(documents, path, **options)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_an_event_says_who_did_what_to_whom_after_the_users_columns(tmp_path):
    dated = replace(RAID, date="2024-03-07", extra={"source": "wire"})
    attack, killing, _ = table([dated], tmp_path / "a.csv", rows="events")
    assert list(attack.items())[10:] == [
        ("source", "wire"), ("date", "2024-03-07"), ("salience", "0.97"), ("event", "e1"),
        ("argument.Agent", "Gunmen"), ("argument.Patient", "a checkpoint"), ("argument.Patient.count", ""),
        ("argument.Place", "Gao"), ("argument.Place.name", "Gao"), ("argument.Place.country", "ML"),
        ("argument.Place.latitude", "16.27"), ("argument.Place.longitude", "-0.04"),
        ("argument.Time", "Tuesday"), ("argument.Time.value", "2024-03-05"),
        ("relation.Before", "killing (1); fled (2)"), ("relation.Causes", "killing (1)"),
    ]  # fmt: skip
    assert killing["argument.Patient.count"] == "12"
    frame = corevent.to_pandas(dated, rows="events")
    assert (list(frame), frame["argument.Place.latitude"].max()) == (list(attack), 16.27)


def test_the_users_columns_keep_their_names_and_values(tmp_path):
    document = replace(RAID, date="2024-03-07", story="s1", extra={"event": "mine", "date": "soon"})
    row = table([document], path := tmp_path / "a.csv")[0]
    assert [row[name] for name in ("event", "corevent.event", "date", "corevent.date")] == [
        "mine",
        "e1",
        "soon",
        "2024-03-07",
    ]
    assert corevent.read(path) == [document]


def test_relations_survive_sorting_and_deleting_rows(tmp_path):
    corevent.write([RAID], path := tmp_path / "a.csv")
    header, attacked, killing, _, attack = path.read_text().splitlines()
    path.write_text("\n".join([header, killing, attack, attacked]))
    assert corevent.read(path)[0].relations == (Relation("Causes", 2, 0), Relation("Before", 2, 0))
    path.write_text("\n".join([header, killing.replace("[{", "[")]))
    with pytest.raises(CoreventError, match=r"line 2: mention.\w+ is not the JSON"):
        corevent.read(path)


@pytest.mark.parametrize("text", ["port;=1+1;and", "port\t@SUM(1)", "port\n+1", 'port; "=1', "port;'=1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_separator_makes_a_formula(tmp_path, text, separator):
    document = Document(text, [Mention(0, 4)], extra={"note": text})
    corevent.write([document], path := tmp_path / "a.csv")
    with path.open(newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.lstrip(' "').startswith(("=", "+", "@"))] == []
    assert corevent.read(path)[0].extra == {"note": text}
