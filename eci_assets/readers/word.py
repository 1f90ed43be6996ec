"""DOCX as passages. Page headers, footers, comments and deleted text are left out."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from eci_assets.readers import limits
from eci_assets.readers.blocks import SENTENCE_END, TIMESTAMP, Passage, is_label, table_row
from eci_assets.readers.files import checked_members
from eci_assets.readers.plain_text import plain_blocks, reads_as_heading

_ASIDE_STYLE = re.compile(r"code|verbatim|preformatted|macro|caption|\btoc|subtitle")
_HEADING_STYLE = re.compile(r"title|heading (\d)")
_LOWEST_HEADING = 10
# Word saves each box twice, the second time as a fallback for old versions.
_TEXT_BOXES = "w:r/*/*[local-name() != 'Fallback']/descendant-or-self::w:txbxContent"
_BOLD = "w:rPr/w:b[not(@w:val='0' or @w:val='false')] | w:rPr/w:rStyle[@w:val='Strong']"
_P, _TABLE, _ROW, _CELL, _RUN = (qn(f"w:{tag}") for tag in ("p", "tbl", "tr", "tc", "r"))


def word_passages(file: Path) -> Iterator[Passage]:
    markup = sum(member.file_size for member in checked_members(file) if "/media/" not in member.filename)
    limits.refuse_over(markup, limits.DOCX_XML_BYTES, "bytes of markup")
    document = docx.Document(str(file))
    styles = {style.style_id: _style_name(style) for style in document.styles}
    passages: list[Passage] = []
    length = 0
    for passage in _passages(document.element.body, styles):
        length += len(passage.text)
        limits.refuse_over(length, limits.TEXT_CHARACTERS, "characters")
        if passage.text:
            passages.append(passage)
    yield from _with_typed_headings(passages)


def _style_name(style: Any) -> str:
    """A template's own heading styles go by the built-in one that they are based on."""
    name = (style.name or "").lower()
    if _ASIDE_STYLE.search(name):
        return name
    for _ in range(limits.NESTING):  # Styles can be based on each other in a circle.
        if style is None:
            break
        if _HEADING_STYLE.fullmatch(base := (style.name or "").lower()):
            return base
        style = getattr(style, "base_style", None)
    return name


def _with_typed_headings(passages: list[Passage]) -> Iterator[Passage]:
    """Where no section has a marked heading, they are guessed as in plain text."""
    marked = any(each.kind == "heading" for each in passages[1:])
    guess = not marked and any(SENTENCE_END.search(each.text[-10:]) for each in passages)
    for passage, following in pairwise(passages):
        is_heading = guess and passage.kind == "paragraph" and reads_as_heading(passage.text, following.text)
        yield Passage("heading", passage.text, _LOWEST_HEADING) if is_heading else passage
    yield from passages[-1:]


def _passages(parent: Any, styles: dict[str, str]) -> Iterator[Passage]:
    for element in parent:
        if element.tag == _P:
            yield from _paragraph(element, styles.get(element.style, ""))
            for box in element.xpath(_TEXT_BOXES):
                yield from _passages(box, styles)
        elif element.tag == _ROW:
            cells = list(element.iterchildren(_CELL))
            if any(len(cell.findall(_P)) > 1 or cell.find(_TABLE) is not None for cell in cells):  # A form's layout.
                yield from _passages(element, styles)
            else:
                yield table_row(" ".join(map(_text, cell.iter(_P))) for cell in cells)
        else:  # Tables and content controls.
            yield from _passages(element, styles)


def _runs(paragraph: Any) -> list[Any]:
    """python-docx's own text leaves out tracked insertions and fields."""
    return paragraph.xpath("w:r | *[not(self::w:del or self::w:moveFrom or self::w:r)]//w:r")


def _text(paragraph: Any) -> str:
    return "".join(run.text for run in _runs(paragraph))


def _paragraph(paragraph: Any, style: str) -> Iterator[Passage]:
    text = _text(paragraph).strip()
    if not text:
        return
    if heading := _HEADING_STYLE.fullmatch(style):
        yield Passage("heading", text, int(heading[1] or 0))
    elif _ASIDE_STYLE.search(style):
        yield Passage("aside", text)
    elif TIMESTAMP.match(text):
        yield from (Passage("item", line) for line in text.split("\n"))
    elif is_label(text) and _is_bold(paragraph):
        yield Passage("heading", text, _LOWEST_HEADING)
    elif style.startswith("list") or paragraph.xpath("w:pPr/w:numPr"):
        yield Passage("item", text)
    else:  # Bullets and line breaks may be typed by hand.
        for block in plain_blocks(text):
            yield Passage(block.kind, text[block.start : block.end], _LOWEST_HEADING)


def _is_bold(paragraph: Any) -> bool:
    return all(run.xpath(_BOLD) for run in _runs(paragraph) if run.text.strip())
