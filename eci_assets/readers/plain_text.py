"""Finds the headings, lists and paragraphs of a text that has no markup. The text itself is left as it is."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from eci_assets.readers import limits
from eci_assets.readers.blocks import (
    CHECKBOX,
    NOT_WHAT_HAPPENED,
    SENTENCE_END,
    TIMESTAMP,
    Block,
    Document,
    Kind,
    event_spans,
    is_label,
)

_LINE = re.compile(r"\S[^\n]*")
_BULLET = re.compile(r"(?:[-*+•◦▪●–\uf0b7]|\d{1,2}[.)])\s+")
_HASHES = re.compile(r"(#{1,6}) ")
_RULE = re.compile(r"[-=_*]{3,}")
_FIELD = re.compile(r"[A-Z][\w ]{1,20}: ")
_MID_SENTENCE = re.compile(r"(?i)(?:[,;]|\b(?:the|an?|of|to|in|on|at|by|and|or|for|with|from|that|when|mrs?\.|dr\.))$")
_PAST_TENSE = re.compile(r"(?i)\b(?:\w{2,}ed|was|were|had|fell|broke|lost|hit|struck|ran|went|came|caught|got|took)\b")
_SECTION = re.compile(r"(?i)[\d. ]*(?:what|where|how|why|lessons)\b")
_NARROWEST = 60
_WIDEST = 100


class _Line(NamedTuple):
    start: int
    text: str
    after_gap: bool


def plain_document(text: str) -> Document:
    limits.refuse_over(len(text), limits.TEXT_CHARACTERS, "characters")
    blocks = plain_blocks(text) if "\n" in text.strip() else [Block("paragraph", 0, len(text))]
    return Document(text, event_spans(text, blocks))


def plain_blocks(text: str) -> list[Block]:
    lines = list(_lines(text))
    punctuated = any(SENTENCE_END.search(line.text) or _is_entry(line.text) for line in lines)
    width = _wrap_width(lines) if punctuated else math.inf  # Without any full stop, a line is a sentence.
    ended = [_ends_block(line, following, width) for line, following in itertools.pairwise(lines)] + [True]
    blocks: list[Block] = []
    in_code = False
    for index, line in enumerate(lines):
        fence = line.text.startswith("```")
        in_code ^= fence
        previous = blocks[-1].kind if blocks and not line.after_gap else None
        fresh = previous in (None, "heading", "aside") or ended[index - 1]
        after_sentence = fresh or SENTENCE_END.search(lines[index - 1].text) is not None
        start, end = line.start, line.start + len(line.text)
        kind: Kind = "paragraph"
        if fence or in_code or _RULE.fullmatch(line.text):
            kind = "aside"
        elif hashes := _HASHES.match(line.text):
            blocks.append(Block("heading", start + hashes.end(), end, len(hashes[1])))
            continue
        elif _is_entry(line.text) and (after_sentence or (previous == "item" and _is_open_entry(lines[index - 1]))):
            kind = "heading" if TIMESTAMP.fullmatch(line.text.rstrip(":")) else "item"
        elif punctuated and after_sentence and ended[index] and _is_heading(line, lines[index + 1 : index + 2]):
            kind = "heading"
        elif not fresh:
            blocks[-1] = blocks[-1]._replace(end=end)
            continue
        bullet = _BULLET.match(line.text)
        if kind == "item" and bullet and NOT_WHAT_HAPPENED.fullmatch(line.text):  # "5. Action items"
            kind = "heading"
        blocks.append(Block(kind, start + bullet.end() if bullet else start, end))
    return blocks


def _lines(text: str) -> Iterator[_Line]:
    previous_end = 0
    for match in _LINE.finditer(text):
        yield _Line(match.start(), match[0].rstrip(), text.count("\n", previous_end, match.start()) > 1)
        previous_end = match.end()


def _wrap_width(lines: list[_Line]) -> int:
    """Short lines that each open with a capital were never wrapped."""
    longest = max(len(line.text) for line in lines)
    wrapped = any(line.text[0].islower() for line in lines) or all(line.text.isupper() for line in lines)
    return min(longest if wrapped else max(longest, _NARROWEST), _WIDEST)


def _is_entry(line: str) -> bool:
    return bool(_BULLET.match(line) or CHECKBOX.match(line) or TIMESTAMP.match(line))


def _is_open_entry(line: _Line) -> bool:
    """The next entry may start after it without a full stop, unless it was wrapped before a time: "failed at"."""
    return not _MID_SENTENCE.search(line.text[-10:])


def _ends_block(line: _Line, following: _Line, width: float) -> bool:
    """Whether the writer ended the line, and not the wrapping: there was room for the next word."""
    if following.after_gap or _RULE.fullmatch(following.text):
        return True
    if _MID_SENTENCE.search(line.text[-10:]):
        return following.text[0] in "•◦▪●"
    if (_BULLET.match(following.text) and not following.text[0].isdigit()) or CHECKBOX.match(following.text):
        return True
    if _FIELD.match(line.text) and _FIELD.match(following.text):
        return True
    starts_sentence = following.text[0].isupper() or _is_entry(following.text)
    return starts_sentence and len(line.text) + len(following.text.split(maxsplit=1)[0]) < 0.75 * width


def _is_heading(line: _Line, following: list[_Line]) -> bool:
    return bool(following) and reads_as_heading(line.text, following[0].text)


def reads_as_heading(text: str, following: str) -> bool:
    """A short line without a full stop, unless it reads as a note of what happened: "Pump failed"."""
    if not is_label(text) or text[0].islower():
        return False
    marked = _RULE.fullmatch(following) or _SECTION.match(text) or text.istitle()
    return bool(marked) or not _PAST_TENSE.search(text)
