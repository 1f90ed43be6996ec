"""DOCX as passages. Page headers, footers, comments and deleted text are left out."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from eci_assets.readers import limits
from eci_assets.readers.blocks import TIMESTAMP, Passage, is_label, table_row
from eci_assets.readers.files import checked_members

_ASIDE_STYLE = re.compile(r"code|verbatim|preformatted|macro|caption|toc|subtitle")
_LOWEST_HEADING = 10
_P, _TABLE, _ROW, _CELL, _RUN = (qn(f"w:{tag}") for tag in ("p", "tbl", "tr", "tc", "r"))


def word_passages(file: Path) -> Iterator[Passage]:
    markup = sum(member.file_size for member in checked_members(file) if "/media/" not in member.filename)
    limits.refuse_over(markup, limits.DOCX_XML_BYTES, "bytes of markup")
    document = docx.Document(str(file))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    yield from _passages(document.element.body, styles)


def _passages(parent: Any, styles: dict[str, str]) -> Iterator[Passage]:
    for element in parent:
        if element.tag == _P:
            yield from _paragraph(element, styles.get(element.style, ""))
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
    if heading := re.fullmatch(r"title|heading (\d)", style):
        yield Passage("heading", text, int(heading[1] or 0))
    elif _ASIDE_STYLE.search(style):
        yield Passage("aside", text)
    elif TIMESTAMP.match(text):
        yield from (Passage("item", line) for line in text.split("\n"))
    elif is_label(text) and _is_bold(paragraph):
        yield Passage("heading", text, _LOWEST_HEADING)
    elif style.startswith("list") or paragraph.xpath("w:pPr/w:numPr"):
        yield Passage("item", text)
    else:
        yield Passage("paragraph", text)


def _is_bold(paragraph: Any) -> bool:
    return all(
        run.xpath("w:rPr/w:b[not(@w:val='0' or @w:val='false')]") for run in _runs(paragraph) if run.text.strip()
    )
