import csv
import json

import networkx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.cli.main import main
from eci_assets.report import spreadsheets
from eci_assets.report.spreadsheets import CELL_UNITS, write_csv, write_xlsx
from eci_assets_tests.report.lakes import MARKUP


@pytest.fixture
def exported(incident_lake, tmp_path):
    def export(form):
        assert main(["report", "--lake", str(incident_lake.root), "--export", form, "--to", str(tmp_path)]) == 0
        return tmp_path / f"causes.{form}"

    return export


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_every_candidate_and_claim_and_no_formula(exported, capsys):
    rows = read_csv(exported("csv"))
    assert [row["kind"] for row in rows].count("inferred") == 11
    assert [row["cause"] for row in rows if row["kind"] == "stated"] == ["the rung broke", "</script><!--"]
    assert (rows[-2]["cause"], rows[-2]["effect"]) == ("'=1+1 was\ufffd typed.", "'@SUM(A1) ran.")
    assert float(rows[0]["from_base_rate"]) == -0.5
    assert [row["story_id"] for row in rows if "ladder" in row["recurring_cause"]] == ["roof", "gutter"]
    told = capsys.readouterr().err
    assert "apostrophe" in told
    assert "U+FFFD: 1." in told


def test_xlsx_holds_text_as_text(exported):
    book = openpyxl.load_workbook(exported("xlsx"))
    assert book.sheetnames == ["documents", "causes", "recurring_causes", "failures"]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n", "b"}
    assert {"=1+1 was\ufffd typed.", "It has no text layer."} <= {cell.value for cell in cells}


def test_json_is_exact(exported):
    content = json.loads(exported("json").read_bytes())
    documents = {document["story_id"]: document for document in content["documents"]}
    assert documents[MARKUP]["columns"] == {MARKUP: MARKUP}
    assert (documents["outage"]["outcome"], documents["unfinished"]["outcome"]) == ("Launches failed", None)
    assert len(content["causes"]) == 13
    for link in content["causes"]:
        assert documents[link["story_id"]]["text"][link["start_char"] : link["end_char"]] == link["cause"]


def test_graphml_joins_chains_and_tells_the_kinds_apart(exported):
    graph = networkx.read_graphml(exported("graphml"))
    nodes = {label: node for node, label in graph.nodes(data="label")}
    assert len(networkx.shortest_path(graph, nodes["It rained."], nodes["The bus was late."])) == 3
    assert graph.edges[nodes["The disk filled up."], nodes["Launches failed"]] == {
        "kind": "inferred",
        "probability": 0.6,
    }
    assert graph.edges[nodes["the rung broke"], nodes["He fell"]] == {"kind": "stated", "signal": "because"}
    assert "Lunch arrived." not in nodes


def test_xlsx_says_what_it_cuts_and_continues_a_full_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    texts = ["😀" * 20_000, "x" * CELL_UNITS, "#N/A"]
    notes = write_xlsx(tmp_path / "a.xlsx", {"rows": (["text"], [{"text": text} for text in texts])})
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cut = book["rows"]["A2"].value
    assert "[cut here" in cut
    assert len(cut.encode("utf-16-le")) <= 2 * CELL_UNITS
    assert book["rows"]["A3"].value == texts[1]
    assert (book["rows 2"]["A2"].value, book["rows 2"]["A2"].data_type) == ("#N/A", "s")
    assert "'rows 2'" in notes[0]
    assert "characters: 1." in notes[1]


@given(st.text(" \t\r\n\x00=+-@\"',;a", min_size=1))
def test_a_csv_cell_is_never_a_formula(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "cell.csv"
    write_csv(path, ["id", "text"], [{"id": 1, "text": text}])
    [row] = read_csv(path)
    assert not row["text"].lstrip().startswith(tuple("=+-@"))
    assert row["text"] in (text.replace("\x00", "\ufffd"), "'" + text.replace("\x00", "\ufffd"))
