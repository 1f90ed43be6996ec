"""Markdown as passages."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from eci_assets.readers import limits
from eci_assets.readers.blocks import CHECKBOX, TIMESTAMP, Passage, is_label, table_row

_FRONT_MATTER = re.compile(r"\A---\n\w[\w -]*:.*?\n---\n", re.DOTALL)
_LOWEST_HEADING = 7


def markdown_passages(source: str) -> Iterator[Passage]:
    limits.refuse_over(source.count("\n") + source.count("["), limits.MARKDOWN_LINES_AND_LINKS, "lines and links")
    # The parser drops what lies deeper than maxNesting, so it is given room to show that the limit was passed.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 5}).enable(["table", "strikethrough"])
    tokens = parser.parse(_FRONT_MATTER.sub("", source))
    cells: list[str] = []
    items: list[bool] = []  # For each list item that is open, whether it has a checkbox.
    for index, token in enumerate(tokens):
        limits.refuse_over(token.level, limits.NESTING, "levels of nesting", "Flatten it.")
        if token.type == "list_item_open":
            items.append(False)
        elif token.type == "list_item_close":
            items.pop()
        elif token.type in ("fence", "code_block"):
            yield Passage("aside", token.content)
        elif token.type == "tr_close":
            row = table_row(cells)
            yield row._replace(kind="aside") if tokens[index - 1].type == "th_close" else row
            cells = []
        elif token.type == "inline":
            text, parent = _inline_text(token), tokens[index - 1]
            if parent.type in ("th_open", "td_open"):
                cells.append(text)
            elif parent.type == "heading_open":
                yield Passage("heading", text, int(parent.tag[1]))
            elif items:
                items[-1] |= bool(CHECKBOX.match(text))
                yield Passage("aside" if any(items) else "item", text)
            elif _is_bold_label(token, text):
                yield Passage("heading", text, _LOWEST_HEADING)
            else:
                yield from _paragraph(text)


def _inline_text(token: Token) -> str:
    parts = []
    for child in token.children or []:
        if child.type in ("text", "code_inline"):
            parts.append(child.content)
        elif child.type in ("softbreak", "hardbreak") or child.content.lower().startswith("<br"):
            parts.append("\n")
    return "".join(parts)


def _is_bold_label(token: Token, text: str) -> bool:
    return is_label(text) and re.fullmatch(r"\*\*[^*]+\*\*:?", token.content) is not None


def _paragraph(text: str) -> Iterator[Passage]:
    """Timelines and "Author: ..." lines are often typed line under line, which Markdown takes for one paragraph."""
    lines = text.split("\n")
    timed = bool(TIMESTAMP.match(text))
    if all(re.match(r"[\w ]{1,20}: ", line) for line in lines):
        yield from (Passage("paragraph", line) for line in lines)
        return
    entry: list[str] = []
    for line in lines:
        if timed and entry and TIMESTAMP.match(line):
            yield Passage("item", " ".join(entry))
            entry = []
        entry.append(line)
    yield Passage("item" if timed else "paragraph", " ".join(entry))
