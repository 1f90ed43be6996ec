"""A document as blocks of text, and which of their sentences are events."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from eci_assets.readers import limits
from eci_assets.readers.repeats import without_repeats
from eci_assets.readers.sentences import Span, sentence_spans

# An item is an entry of a list or a row of a table. An aside is kept in the text and is never an event.
Kind = Literal["heading", "paragraph", "item", "aside"]

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_MOMENT = (
    r"(?:\d{4}-\d\d-\d\dT?|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}|\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?|\d{1,2} ?[ap]m\b"
    rf"|T[+-]\d+\w*|{_MONTH} \d{{1,2}}\b(?:, \d{{4}})?|\d{{1,2}}\.? {_MONTH}(?<!may)(?: \d{{4}})?)"
)
TIMESTAMP = re.compile(
    rf"(?i)[~\[(]?{_MOMENT}(?:[ ,~–-]{{0,3}}{_MOMENT}){{0,3}}(?: ?(?-i:[A-Z]{{1,3}}T|UTC|Z)\b)?[\])]?"
)
CHECKBOX = re.compile(r"\[[ xX]?\]\s|[☐☑☒✅⬜]")
SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*$")

NOT_WHAT_HAPPENED = re.compile(
    r"(?i)[\d.\s]*(?:action items?|to-?dos?|to do|next steps|follow[- ]ups?(?: (?:actions|items|tasks))?|checklist"
    r"|recommendations)\W*"
)
_LISTING = re.compile(r"(?i)[\d.\s]*(?:references|(?:table of )?contents|see also|links|attendees)\W*")
_FURNITURE = re.compile(
    r"(?i)all times\b.{0,40}|page \d+(?: of \d+)?"
    r"|(?:authors?|date|status|severity|owner|version|title|tags|prepared by|reviewed by|reviewers?) ?: .{0,60}(?<![.])"
)
_HEADING_WORDS = 8
_URL = re.compile(r"https?://\S+")
_WORD = re.compile(r"[^\W\d_]{2}")


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    level: int = 1


class Document(NamedTuple):
    text: str
    spans: list[Span]


class Passage(NamedTuple):
    """A block that has no place in a text yet."""

    kind: Kind
    text: str
    level: int = 1


def table_row(cells: Iterable[str]) -> Passage:
    """Timeline entries and sentences are events. Headers and rows of figures are not."""
    filled = [" ".join(cell.split()) for cell in cells if cell.strip()]
    timed = any(TIMESTAMP.fullmatch(cell) for cell in filled[:2]) and plain_words(filled[-1]) > 1
    told = any(plain_words(cell) >= 6 or (plain_words(cell) >= 3 and SENTENCE_END.search(cell)) for cell in filled)
    return Passage("item" if timed or told else "aside", " – ".join(filled))


def is_label(text: str) -> bool:
    """Short and without a full stop, as a heading is."""
    return len(text) < 200 and len(text.split()) <= _HEADING_WORDS and not SENTENCE_END.search(text)


def plain_words(text: str) -> int:
    return sum(1 for word in text.split() if _WORD.search(word))


def document_of(passages: Iterable[Passage]) -> Document:
    """The stored text of a formatted file is its passages, without markup, a blank line apart."""
    parts, blocks = [], []
    start = 0
    for kind, text, level in passages:
        if text := text.strip():
            limits.refuse_over(start + len(text), limits.TEXT_CHARACTERS, "characters")
            parts.append(text)
            blocks.append(Block(kind, start, start + len(text), level))
            start += len(text) + 2
    text = "\n\n".join(parts)
    return Document(text, event_spans(text, blocks))


def event_spans(text: str, blocks: Sequence[Block]) -> list[Span]:
    spans: list[Span] = []
    prose: list[Span] = []
    for block, in_timeline in _narrative_blocks(text, blocks):
        found = [
            (block.start + start, block.start + end) for start, end in sentence_spans(text[block.start : block.end])
        ]
        # The same thing can happen twice in a timeline or a list.
        (prose if block.kind == "paragraph" and not in_timeline else spans).extend(
            span for span in found if _can_be_event(text[span[0] : span[1]])
        )
        limits.refuse_over(len(spans) + len(prose), limits.EVENTS, "events")
    return sorted(spans + without_repeats(text, prose))


def _narrative_blocks(text: str, blocks: Sequence[Block]) -> Iterator[tuple[Block, bool]]:
    skipped_level: float | None = None
    in_timeline = False
    for index, block in enumerate(blocks):
        content = text[block.start : block.end]
        if block.kind == "heading":
            if skipped_level is None or block.level <= skipped_level:
                skipped_level = _level_that_ends(content, block.level)
            in_timeline = bool(TIMESTAMP.match(content))
            # Under "14:05 Disk fills up" the body tells the event. Without a body, the heading does.
            following = blocks[index + 1].kind if index + 1 < len(blocks) else "heading"
            is_title = index == 0 and not re.search(r"\d:\d\d", content)
            if in_timeline and following in ("heading", "aside") and not is_title and skipped_level is None:
                yield block, True
        elif block.kind != "aside" and skipped_level is None and not CHECKBOX.match(content):
            yield block, in_timeline


def _level_that_ends(heading: str, level: int) -> float | None:
    """For a section that tells no events, the deepest heading that ends it."""
    if NOT_WHAT_HAPPENED.fullmatch(heading):
        return level
    return math.inf if _LISTING.fullmatch(heading) else None


def _can_be_event(sentence: str) -> bool:
    if _FURNITURE.fullmatch(sentence) or TIMESTAMP.fullmatch(sentence.rstrip(":")):
        return False
    if sentence.endswith(":") and plain_words(sentence) <= 3:  # "In particular:"
        return False
    return _WORD.search(_URL.sub("", sentence)) is not None
