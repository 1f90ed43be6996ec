"""A PDF as passages, without its page furniture. Headings and code are told by their type."""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median_low

from eci_assets.errors import StoryError
from eci_assets.readers import limits, pdf_lines
from eci_assets.readers.blocks import SENTENCE_END, Passage
from eci_assets.readers.pdf_lines import Line
from eci_assets.readers.plain_text import plain_blocks

_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page )?\d+(?: ?(?:of|/) ?\d+)?[-– ]*|.*\bpage \d+(?: of \d+)?")
_NUMBER_AT_AN_END = re.compile(r"^\d+ | \d+(?: of \d+|/\d+)?$")
_MARGIN = 0.12
_SMALL_PRINT = 0.85
_HEADING_SIZE = 1.12
_PARAGRAPH_GAP = 1.3


def pdf_passages(file: Path) -> Iterator[Passage]:
    lines = _read_lines(file)
    if not lines:
        raise StoryError("it has no text, so it is probably a scan. Run it through OCR first.")
    faces: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        faces[line.size, line.monospaced] += len(line.text)
    body_size, typewritten = faces.most_common(1)[0][0]
    lines = _without_furniture(lines, body_size) or lines

    def role(line: Line) -> tuple[str, float]:
        if line.size > _HEADING_SIZE * body_size and not SENTENCE_END.search(line.text):
            return "heading", line.size
        return ("aside" if line.monospaced and not typewritten else "body"), 0

    steps = [step for pair in pairwise(lines) if (step := _step(*pair)) > body_size / 2]
    # Where most paragraphs have one line, the usual step is a gap already.
    gap = _PARAGRAPH_GAP * min(median_low(steps or [0]), 2.4 * body_size)
    for (kind, size), group in groupby(lines, role):
        text = _joined(list(group), gap)
        if kind == "heading":
            yield from (Passage("heading", part, -round(size)) for part in text.split("\n\n"))
        elif kind == "aside":
            yield Passage("aside", text)
        else:
            for block in plain_blocks(text):
                yield Passage(block.kind, " ".join(text[block.start : block.end].split()), block.level)


def _read_lines(file: Path) -> list[Line]:
    command = [sys.executable, "-P", "-m", pdf_lines.__name__, str(file)]
    try:
        output = subprocess.run(command, capture_output=True, timeout=limits.PDF_SECONDS, check=True).stdout
    except subprocess.SubprocessError as error:
        raise StoryError(
            f"it could not be read within {limits.PDF_SECONDS} seconds and {limits.PDF_MEMORY_BYTES:,} bytes of "
            "memory. Split it, or print it to a new PDF."
        ) from error
    answer = json.loads(output)
    if "problem" in answer:
        raise StoryError(answer["problem"])
    return [line for line in map(Line._make, answer["lines"]) if line.text.strip()]


def _without_furniture(lines: list[Line], body_size: float) -> list[Line]:
    """Drops from the margins page numbers, small print, and lines that most pages repeat at the same height."""
    pages: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for line in lines:
        pages[_likeness(line)].add(line.page)
    most = max(2, len({line.page for line in lines}) // 2)

    def is_furniture(line: Line) -> bool:
        small = line.size < _SMALL_PRINT * body_size and not SENTENCE_END.search(line.text)
        return small or len(pages[_likeness(line)]) >= most or _PAGE_NUMBER.fullmatch(line.text) is not None

    return [line for line in lines if not (line.margin < _MARGIN and is_furniture(line))]


def _likeness(line: Line) -> tuple[str, int]:
    return _NUMBER_AT_AN_END.sub("", line.text), round(line.baseline)


def _step(above: Line, below: Line) -> float:
    return above.baseline - below.baseline if above.page == below.page else 0


def _joined(lines: list[Line], gap: float) -> str:
    parts = [lines[0].text]
    for above, below in pairwise(lines):
        parts += ("\n\n" if _step(above, below) > gap else "\n", below.text)
    return "".join(parts)
