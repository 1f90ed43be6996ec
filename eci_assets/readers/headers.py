"""Finds the header among the first rows of a CSV file or a sheet, below any titles."""

import re
from collections import Counter
from collections.abc import Sequence

from eci_assets.readers.columns import names_text, plain_name

Cells = Sequence[str]

_NUMBER = re.compile(r"[\d\W]+")


def find_header(rows: Sequence[Cells], text_column: str | None) -> int | None:
    """The row above the data that names a text column, or else the most columns."""
    ranks: dict[int, tuple[bool, bool, int, bool]] = {}
    for index, cells in enumerate(rows):
        filled = [cell for cell in cells if cell]
        requested = text_column is not None and plain_name(text_column) in (plain_name(cell[:300]) for cell in filled)
        if not requested and any(map(_is_sentence, filled)):
            if len(filled) > 1 and ranks and max(ranks.values())[2] > 1:
                break
            continue
        labels = {cell for cell in filled if not _NUMBER.fullmatch(cell)}
        if requested or len(labels) * 2 > len(filled):
            named = any(map(names_text, labels)) and not _is_title(cells, rows)
            ranks[index] = (requested, named, len(labels), len(filled) == 1 and _is_bare_name(filled[0]))
    return max(ranks, key=ranks.__getitem__, default=None)


def is_data(header: Cells, below: Cells, text_column: str | None) -> bool:
    """Whether the best header is only the first row: it names no text, and has a number above a number."""
    if any(names_text(cell) or (text_column and plain_name(cell) == plain_name(text_column)) for cell in header):
        return False
    pairs = zip(header, below, strict=False)
    return any(all(_NUMBER.fullmatch(cell) and re.search(r"\d", cell) for cell in pair) for pair in pairs)


def header_names(header: Cells, above: Cells) -> list[str]:
    """A name's first column keeps it. Its twins add the group that the row above gives them, or a number."""
    grouped = sum(map(bool, above)) > 1
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    group = ""
    for index, cell in enumerate(header):
        if grouped and index < len(above) and above[index]:
            group = above[index]
        name = base = " ".join(cell.split()) or f"column {index + 1}"
        seen[base] += 1
        if name in names and group:
            name = f"{base} ({group})"
        while name in names:
            name = f"{base} ({max(seen[base], 2)})"
            seen[base] += name in names
        names[name] = None
    return list(names)


def _is_sentence(cell: str) -> bool:
    return len(cell) > 100 or (cell.count(" ") >= 2 and cell.endswith((".", "!")) and not cell.endswith("No."))


def _is_bare_name(cell: str) -> bool:
    """In a table of one column, width cannot tell "Narrative" from the title "Incident description" above it."""
    name = plain_name(cell)
    return name == "what happened" or (" " not in name and names_text(name))


def _is_title(cells: Cells, rows: Sequence[Cells]) -> bool:
    """A lone cell above rows that are wider."""
    return sum(map(bool, cells)) == 1 and " " in max(cells) and any(sum(map(bool, row)) > 1 for row in rows)
