"""Finds the headings, lists and paragraphs of a text that has no markup. The text itself is left as it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eci_assets.readers import limits
from eci_assets.readers.blocks import CHECKBOX, SENTENCE_END, TIMESTAMP, Block, Document, Kind, event_spans

_LINE = re.compile(r"\S[^\n]*")
_BULLET = re.compile(r"(?:[-*+•◦▪●–\uf0b7]|\d{1,3}[.)])\s+")
_HASHES = re.compile(r"#{1,6} ")
_RULE = re.compile(r"[-=_*]{3,}")
_HEADING_WORDS = 8


class _Line(NamedTuple):
    start: int
    text: str
    after_gap: bool


def plain_document(text: str) -> Document:
    limits.refuse_over(len(text), limits.TEXT_CHARACTERS, "characters")
    blocks = list(_blocks(text)) if "\n" in text.strip() else [Block("paragraph", 0, len(text))]
    return Document(text, event_spans(text, blocks))


def _lines(text: str) -> Iterator[_Line]:
    previous_end = 0
    for match in _LINE.finditer(text):
        yield _Line(
            match.start(), match[0].rstrip(), not previous_end or text.count("\n", previous_end, match.start()) > 1
        )
        previous_end = match.end()


def _blocks(text: str) -> Iterator[Block]:
    lines = list(_lines(text))
    width = min(max(len(line.text) for line in lines), 100)
    punctuated = any(SENTENCE_END.search(line.text) or _is_entry(line.text) for line in lines)
    current: Block | None = None
    in_code = False
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else None
        end = line.start + len(line.text)
        fence = line.text.startswith("```")
        in_code ^= fence
        continues = current is not None and current.kind in ("paragraph", "item") and not line.after_gap
        closed = (
            not continues or bool(SENTENCE_END.search(lines[index - 1].text)) or lines[index - 1].text.endswith(":")
        )
        stops = following is None or _stops_short(line, following, width)
        kind: Kind
        if fence or in_code or _RULE.fullmatch(line.text):
            kind = "aside"
        elif _HASHES.match(line.text):
            yield from [current] if current else []
            current = Block("heading", line.start + line.text.index(" ") + 1, end, line.text.index(" "))
            continue
        elif _is_entry(line.text) and (closed or (current and current.kind == "item") or _BULLET.match(line.text)):
            kind = "heading" if TIMESTAMP.fullmatch(line.text.rstrip(":")) else "item"
        elif (
            punctuated
            and following
            and stops
            and _can_be_heading(line.text)
            and (closed or _stopped(lines, index, width))
        ):
            kind = "heading"
        elif current and continues and not _stopped(lines, index, width if punctuated else 1000):
            current = current._replace(end=end)
            continue
        else:
            kind = "paragraph"
        yield from [current] if current else []
        bullet = _BULLET.match(line.text)
        current = Block(kind, line.start + (bullet.end() if bullet else 0), end)
    yield from [current] if current else []


def _is_entry(line: str) -> bool:
    return bool(_BULLET.match(line) or CHECKBOX.match(line) or TIMESTAMP.match(line))


def _stopped(lines: list[_Line], index: int, width: int) -> bool:
    return _stops_short(lines[index - 1], lines[index], width)


def _stops_short(line: _Line, following: _Line, width: int) -> bool:
    """The writer ended the line: wrapping would have left room for the next word, which starts a sentence."""
    if following.after_gap or _RULE.fullmatch(following.text) or _BULLET.match(following.text):
        return True
    starts_sentence = following.text[0].isupper() or _is_entry(following.text)
    room = len(line.text) + len(following.text.split()[0]) < 0.75 * width
    return starts_sentence and room and not _DANGLING.search(line.text)


def _can_be_heading(line: str) -> bool:
    return len(line.split()) <= _HEADING_WORDS and not line[0].islower() and not SENTENCE_END.search(line)


_DANGLING = re.compile(r"(?i)(?:[,;]|\b(?:the|an?|of|to|in|on|at|by|and|or|for|with|from|that|when|mrs?\.|dr\.))$")
