import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.errors import EciError
from eci_assets.readers.stories import read_stories

FIRST = 'The "main" valve stuck; then, the tank overflowed.'
SECOND = "The floor was wet.\nJosé slipped."
RECORDS = [{"id": 7, "What happened": FIRST}, {"id": 8, "What happened": SECOND}]


def read(path, **options):
    reading = read_stories(path, **options)
    assert reading.failures == []
    return [(story.story_id, story.text) for story in reading.stories]


@given(
    separator=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    bom=st.sampled_from(["", "\ufeff"]),
    titles=st.lists(st.sampled_from([[], ["Incidents, all sites; 2024"], ["Exported", "2024-05-01"], ["", "", ""]])),
)
def test_csv_as_people_save_it(tmp_path_factory, separator, ending, quoting, bom, titles):
    stream = io.StringIO()
    rows = [*titles, ["id", "site", "What happened"], [], [7, "North", FIRST], ["", "", ""], [8, "South", SECOND]]
    csv.writer(stream, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    path = tmp_path_factory.mktemp("csv") / "rows.csv"
    path.write_bytes((bom + stream.getvalue()).encode())
    assert read(path) == [("7", FIRST), ("8", SECOND)]


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        {"count": 2, "results": RECORDS},
        {"7": {"text": FIRST}, "8": {"text": SECOND}},
        {"id": {"0": 7, "1": 8}, "text": {"0": FIRST, "1": SECOND}},
        [{"id": 7, "fields": {"body": FIRST}}, {"id": 8, "fields": {"body": SECOND}}],
    ],
)
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_json_shapes(write, document, indent):
    assert read(write("rows.json", json.dumps(document, indent=indent))) == [("7", FIRST), ("8", SECOND)]


def test_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "rows.parquet")
    assert read(tmp_path / "rows.parquet") == [("7", FIRST), ("8", SECOND)]


def test_xlsx_reads_the_sheets_of_reports_and_not_the_notes(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    workbook.active.append(["This workbook lists the incidents of the year, one sheet for each month of it."])
    for number, text in [(7.0, FIRST), (8, SECOND)]:
        sheet = workbook.create_sheet()
        for row in (["Incident log"], [], [None, "Report No.", "Narrative"], [None, number, text]):
            sheet.append(row)
    workbook.save(tmp_path / "rows.xlsx")
    assert read(tmp_path / "rows.xlsx") == [("7", FIRST), ("8", SECOND)]
    with pytest.raises(EciError, match=r"no column 'Body'.*'Narrative'"):
        read_stories(tmp_path / "rows.xlsx", text_column="Body")


def test_two_header_rows_twin_names_and_undoubled_quotes(write):
    path = write(
        "export.csv",
        " ,Time,Report 1,Report 2,\nACN,Date,Narrative,Narrative,\n\n"
        '11,202011,"The wing "dipped" as we climbed away from the field.","We went around.",\n',
    )
    (story,) = read_stories(path).stories
    assert (story.story_id, story.text) == ("11", 'The wing "dipped" as we climbed away from the field.')
    assert story.columns["Narrative (Report 2)"] == "We went around."
    assert read(path, text_column="narrative (report 2)") == [("11", "We went around.")]


def test_tsv_without_quoting(write):
    assert read(write("rows.tsv", 'id\ttext\n1\t"Stop" was all he said.\n')) == [("1", '"Stop" was all he said.')]


def test_bad_csv_rows_are_named_by_line(write):
    rows = b'id,text\n1,"It fell.\nIt broke."\n2,Caf\xe9 burned down.\n3,It fell, and broke.\n4,\n5,"It never ends\n'
    reading = read_stories(write("rows.csv", rows))
    assert [story.story_id for story in reading.stories] == ["1"]
    causes = ["line 4: it is not valid UTF-8", "line 5: it has 3 cells", "line 6: 'text' is empty", "line 7: a quote"]
    assert all(cause in failure.message for cause, failure in zip(causes, reading.failures, strict=True))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("before,after\nThe rope was old.,The rope was cut.\n", {}, r"'before', 'after'.*--text-column"),
        ("id,cost\n1,20\n", {}, r"--text-column: 'id', 'cost'"),
        ("id,text\n1,It fell down.\n", {"id_column": "key"}, r"no column 'key'.*--id-column"),
        ("id,text\n1,It fell down.\n", {"outcome_column": "why"}, r"no column 'why'.*--outcome-column"),
        ("1,It fell down.\n2,It rose again.\n", {}, "no header row"),
        ("id,text\n1,It fell down.\n".encode("utf-16"), {}, "UTF-8"),
        ("id,text\n", {}, "only a header"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(write, content, options, message):
    with pytest.raises(EciError, match=message):
        read_stories(write("rows.csv", content), **options)
