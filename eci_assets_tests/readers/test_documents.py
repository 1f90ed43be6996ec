import docx
import pytest

from eci_assets.errors import EciError
from eci_assets.readers.stories import read_stories, story_from_text

MARKDOWN = """---
title: Outage
---
# 2024-03-01, full disk

**Author**: Ops
**Status**: Resolved

## Contents

- [Timeline](#timeline)

### Summary

The **disk** filled up, so the
[database](https://example.org/db) stopped. <!-- Check this. -->

```
rm -rf /var/log. Then wait.
```

## Timeline

All times in UTC

### 09:00

The pod was restarted by the person on call.

### 09:30 - Second try

The pod was restarted by the person on call.

### 09:45 - Alarm rang

### Later

- 10:00 Deploy started
- https://example.org/log
- [x] Tell the users

10:20 Queue grew
10:30 Launches failed

| Time | What happened |
|---|---|
| 11:00 | Disk was cleared |

## Action items

### Soon

- Add an alert.

## Lessons

Nobody watched the disk.
"""


def events(path):
    (story,) = read_stories(path).stories
    return list(story.events)


def test_markdown(write):
    assert events(write("outage.md", MARKDOWN)) == [
        "The disk filled up, so the database stopped.",
        "The pod was restarted by the person on call.",
        "The pod was restarted by the person on call.",
        "09:45 - Alarm rang",
        "10:00 Deploy started",
        "10:20 Queue grew",
        "10:30 Launches failed",
        "11:00 – Disk was cleared",
        "Nobody watched the disk.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Crane report\n\nSUMMARY\nThe cable was frayed after years of use by\nEmployee #1. It broke.\n",
            ["The cable was frayed after years of use by Employee #1.", "It broke."],
        ),
        ("The cable is frayed\nLunch arrives\nThe load drops", None),
        ("The cable was frayed\nLunch arrived\nThe crane dropped its load.", None),
        ("10:00 Work started\n10:30 Cable snapped\n11:00 Site closed", None),
        ("Timeline\n- Work started\n- [ ] Buy rope\n1. Site closed", ["Work started", "Site closed"]),
        ("It broke.\n\nAction items\n- Buy rope.", ["It broke."]),
        (
            "He lifted a long pipe. The sling broke. He was hurt. long pipe. The sling broke. He was hurt. urt.",
            ["He lifted a long pipe.", "The sling broke.", "He was hurt."],
        ),
        ("He tried again. It stuck. He tried again.", ["He tried again.", "It stuck.", "He tried again."]),
    ],
)
def test_plain_text(text, expected):
    story = story_from_text(text)
    assert story.text == text
    assert list(story.events) == (expected or text.split("\n"))


def test_docx(tmp_path):
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "This page is confidential."
    document.add_heading("The crane fell", 1)
    document.add_paragraph().add_run("Background").bold = True
    document.add_paragraph("The cable was frayed. Nobody looked.")
    for row, cells in zip(document.add_table(2, 2).rows, [("Time", "Event"), ("10:30", "Load fell")], strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.add_paragraph("Site closed", "List Bullet")
    document.add_paragraph("☐ Buy a new cable.")
    document.save(tmp_path / "report.docx")
    expected = ["The cable was frayed.", "Nobody looked.", "10:30 – Load fell", "Site closed"]
    assert events(tmp_path / "report.docx") == expected


def test_pdf_drops_furniture_and_joins_a_sentence_across_pages(write, pdf):
    def page(number, *lines):
        return [(760, 11, "Helvetica", "Internal use only."), *lines, (40, 11, "Helvetica", f"Page {number} of 2")]

    first = page(
        1,
        (700, 18, "Helvetica", "The crane dropped a load"),
        (670, 11, "Courier", "alarm --reset now."),
        (640, 11, "Helvetica", "The cable was frayed. Nobody had looked at it since the day when"),
    )
    second = page(2, (700, 11, "Helvetica", "March began. The load fell."))
    assert events(write("report.pdf", pdf(first, second))) == [
        "The cable was frayed.",
        "Nobody had looked at it since the day when March began.",
        "The load fell.",
    ]


def test_unreadable_pdfs(write, pdf):
    with pytest.raises(EciError, match=r"scan.*OCR"):
        read_stories(write("scan.pdf", pdf([])))
    with pytest.raises(EciError, match="cannot be read as PDF"):
        read_stories(write("cut.pdf", b"%PDF-1.4"))


def test_a_long_report_is_whole(write):
    sentences = [f"Pump {number} failed during the night shift." for number in range(500)]
    assert events(write("long.md", "\n".join(sentences))) == sentences
