"""Files as people and their tools save them give the clean file's result, or a message."""

import json

import docx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from eci_assets.errors import EciError
from eci_assets.readers.stories import read_stories

EVENTS = ("The cable was frayed.", "The crane's load fell.")
PROSE = " ".join(EVENTS)


def read(path):
    reading = read_stories(path)
    assert reading.failures == []
    return [(story.story_id, story.events) for story in reading.stories]


def word_events(document, tmp_path):
    document.save(tmp_path / "report.docx")
    return read(tmp_path / "report.docx")[0][1]


@pytest.mark.parametrize("header", ["TEXT,RES_IDX,CAUSE_IDX", "Text,Res Idx,Cause Idx", "text,resIdx,causeIdx"])
def test_label_columns_in_any_spelling(write, header):
    (story,) = read_stories(write("rows.csv", f"{header}\n{PROSE} He left.,1,0\n")).stories
    assert (story.outcome, story.labels, story.columns) == (1, (1,), {})


def test_twin_label_columns_must_agree(write):
    reading = read_stories(write("rows.csv", f"text,res_idx,res_idx\n{PROSE},1,1\n{PROSE},0,1\n"))
    assert [story.outcome for story in reading.stories] == [1]
    assert "line 3: the columns 'res_idx', 'res_idx (2)' disagree" in reading.failures[0].message


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("floats.csv", f"id,text\n0.0,{PROSE}\n1.0,{PROSE}\n"),
        ("joined.csv", f'\ufeffid,text\n0,{PROSE}\n\ufeff"id","text"\n1,{PROSE}\n'),
        ("title.csv", f"Incident description\nNarrative\n{PROSE}\n{PROSE}\n"),
        ("title.csv", f"All sites 2024\nWhat happened\n{PROSE}\n{PROSE}\n"),
        ("numpy.csv", "story\n" + '"{}"\n'.format(str(np.array(EVENTS)).replace('"', '""')) * 2),
        ("split.json", json.dumps({"columns": ["site", "text"], "index": [0, 1], "data": [["North", PROSE]] * 2})),
    ],
)
def test_tables(write, name, content):
    assert read(write(name, content)) == [("0", EVENTS), ("1", EVENTS)]


def test_records_that_spell_their_names_differently(write):
    lines = [json.dumps({"id": "a", "text": PROSE}), json.dumps({"ID": "b", "Text": PROSE})]
    assert read(write("rows.jsonl", "\n".join(lines))) == [("a", EVENTS), ("b", EVENTS)]


def test_ids_with_decimals_are_kept(write):
    assert read(write("rows.csv", f"id,text\n1.0,{PROSE}\n1.1,{PROSE}\n")) == [("1.0", EVENTS), ("1.1", EVENTS)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.csv", "1,North,Worker fell off ladder\n2,South,Crane dropped its load\n", "no header row"),
        ("rows.txt", f"id\ttext\n1\t{PROSE}\n", r"Name it \.tsv"),
    ],
)
def test_an_ambiguous_table_is_refused(write, name, content, message):
    with pytest.raises(EciError, match=message):
        read_stories(write(name, content))


def test_a_timeline_with_tabs_is_one_story(write):
    assert len(read(write("log.txt", "Time\tDescription\n10:30\tLoad fell\n10:40\tSite closed\n"))) == 1


def test_parquet_with_blank_rows_or_bytes(tmp_path):
    pq.write_table(pa.table({"text": [PROSE, None, PROSE], "site": ["a", "", "b"]}), tmp_path / "rows.parquet")
    assert read(tmp_path / "rows.parquet") == [("0", EVENTS), ("1", EVENTS)]
    pq.write_table(pa.table({"text": [PROSE.encode()]}), tmp_path / "rows.parquet")
    with pytest.raises(EciError, match="bytes, not text, in 'text'"):
        read_stories(tmp_path / "rows.parquet")


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["Crane Report", "", PROSE, "", "ACTION ITEMS", "Replace the cable."],
        ["ACTION ITEMS", "Replace the cable.", "Background", PROSE],
        [f"Crane Report\n{PROSE}\n\nAction items:\nReplace the cable."],
        [f"• {EVENTS[0]}", f"- {EVENTS[1]}"],
    ],
)
def test_docx_typed_without_styles(tmp_path, paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    assert word_events(document, tmp_path) == EVENTS


def test_docx_in_a_template_with_its_own_styles(tmp_path):
    document = docx.Document()
    document.styles.add_style("Section", 1).base_style = document.styles["Heading 1"]
    document.styles.add_style("Protocol", 1)
    document.add_paragraph("The crane fell", "Section")
    document.add_paragraph(PROSE, "Protocol")
    document.add_paragraph().add_run("Action items", "Strong")
    document.add_paragraph("Replace the cable.")
    assert word_events(document, tmp_path) == EVENTS


def test_a_docx_text_box_is_read_once(tmp_path):
    document = docx.Document()
    box = f"<w:txbxContent><w:p><w:r><w:t>{EVENTS[1]}</w:t></w:r></w:p></w:txbxContent>"
    run = (
        f'<w:r {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    document.add_paragraph(EVENTS[0])._p.append(parse_xml(run))
    assert word_events(document, tmp_path) == EVENTS
