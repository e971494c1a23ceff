"""Each file is read back by a library that had no part in writing it."""

import csv
import json
from dataclasses import replace
from datetime import date, datetime

import openpyxl
import pyarrow.parquet
import pytest

import corevent
from corevent import CoreventError, CoreventWarning
from corevent.collection.table import COLUMNS
from tests.reports.samples import FIRST, NEWS, article

SUFFIXES = ["csv", "xlsx", "parquet", "geojson", "html"]
FORMULA = "=SUM(1,2) and <b>Café</b>"


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv(tmp_path):
    corevent.report(NEWS, tmp_path / "events.csv")
    rows = {row["event"]: row for row in read_csv(tmp_path / "events.csv")}
    assert list(rows) == ["quake", "attack", "deaths", "resignation", "appeal"]
    assert " ".join(rows["attack"]).startswith(
        "event story date type realis what who whom where country latitude longitude killed injured "
        "articles sources evidence"
    )
    assert (rows["attack"]["longitude"], rows["attack"]["killed"], rows["quake"]["killed"]) == (
        "-0.04",
        "15",
        "",
    )
    assert rows["appeal"]["who"] == "'" + FORMULA


def test_xlsx(tmp_path):
    corevent.report(NEWS, tmp_path / "EVENTS.XLSX")
    sheet = openpyxl.load_workbook(tmp_path / "EVENTS.XLSX").active
    header, *lines = sheet.rows
    rows = {
        line[0].value: {name.value: cell for name, cell in zip(header, line, strict=True)} for line in lines
    }
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:U6")
    assert [rows["attack"][name].value for name in ("date", "killed", "latitude")] == [
        datetime(2024, 3, 5),
        15,
        16.27,
    ]
    assert (rows["quake"]["date"].value, rows["quake"]["date"].number_format) == (
        datetime(2023, 6, 1),
        "yyyy-mm",
    )
    assert (rows["appeal"]["who"].value, rows["appeal"]["who"].data_type) == (FORMULA, "s")


def test_a_cell_too_long_for_excel_is_warned_of(tmp_path):
    with pytest.warns(CoreventWarning, match="cut 2 of the cells"):
        corevent.report(replace(FIRST, id="x" * 40_000), tmp_path / "events.xlsx")


def test_parquet(tmp_path):
    rows = corevent.report(NEWS, tmp_path / "events.parquet").rows
    table = pyarrow.parquet.read_table(tmp_path / "events.parquet")
    assert table.select(list(COLUMNS)).to_pylist() == rows
    assert (table["first_day"][0].as_py(), table["last_day"][0].as_py()) == (
        date(2023, 6, 1),
        date(2023, 6, 30),
    )


def test_geojson(tmp_path):
    rows = corevent.report(NEWS, tmp_path / "events.geojson").rows
    features = json.loads((tmp_path / "events.geojson").read_bytes())["features"]
    assert [feature["properties"] for feature in features] == rows
    assert features[0]["geometry"] == {"type": "Point", "coordinates": [-77.03, -12.04]}
    assert features[-1]["geometry"] is None


def test_an_empty_table_keeps_its_columns(tmp_path):
    for suffix in SUFFIXES:
        with pytest.warns(CoreventWarning, match="the table is empty"):
            corevent.report(corevent.Document("It is blue."), tmp_path / f"events.{suffix}")
    assert (tmp_path / "events.csv").read_text().split() == [",".join(COLUMNS)]
    assert next(openpyxl.load_workbook(tmp_path / "events.xlsx").active.values) == tuple(COLUMNS)
    assert str(pyarrow.parquet.read_schema(tmp_path / "events.parquet").field("killed").type) == "int64"
    assert json.loads((tmp_path / "events.geojson").read_text())["features"] == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_odd_characters_are_written(tmp_path, suffix):
    odd = article("<r>\x01&</r>", "2024-01-01", "A \x00\x1b\ud800 raid.", "e Attack raid")
    corevent.report(odd, path := tmp_path / f"events.{suffix}")
    if suffix == "xlsx":
        assert openpyxl.load_workbook(path).active["P2"].value.startswith("<r>")
    assert b"raid" in path.read_bytes() or suffix == "xlsx"


def test_all_and_filters_choose_rows_and_keep_their_tolls(tmp_path):
    def events(**options):
        return {
            row["event"]: row["killed"] for row in corevent.report(NEWS, tmp_path / "a.csv", **options).rows
        }

    assert events(all=True).keys() - events().keys() == {"arrest", "wound"}
    assert events(only_type="attack") == {"attack": 15}
    assert events(only_realis="Other") == {"appeal": None}


def test_a_page_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("corevent.reports.page.MOST_EVENTS", 4)
    with pytest.raises(CoreventError, match="5 events are more than the 4"):
        corevent.report(NEWS, tmp_path / "events.html")
    assert list(tmp_path.iterdir()) == []
