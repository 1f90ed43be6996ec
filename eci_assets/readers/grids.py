"""CSV, TSV and XLSX: grids of cells under a header."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from eci_assets.errors import StoryError
from eci_assets.readers import limits
from eci_assets.readers.columns import NoTextColumnError, names_text
from eci_assets.readers.files import checked_members, require_unicode, text_lines
from eci_assets.readers.headers import find_header, header_names, is_data
from eci_assets.readers.rows import Row, cell_text

_HEADER_WITHIN_ROWS = 30


class _Line(NamedTuple):
    place: str
    cells: list[str]
    problem: str = ""


def csv_rows(file: Path, text_column: str | None) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    separators = "\t,;|" if file.suffix.lower() == ".tsv" else ",;\t|"
    separator = max(separators, key=lambda each: _separator_fit(file, each, text_column))
    yield from _rows_under_header(_csv_lines(text_lines(file), separator), text_column)


@contextmanager
def xlsx_sheets(file: Path, text_column: str | None) -> Iterator[list[Iterator[Row]]]:
    """The rows of each visible sheet, the one with the most prose first."""
    import openpyxl

    checked_members(file)
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        if not sheets:
            raise StoryError("it has no visible sheet. Unhide the one to read.")
        main = max(sheets, key=_amount_of_prose)
        sheets.sort(key=lambda sheet: sheet is not main)
        yield [_rows_under_header(_sheet_lines(sheet), text_column) for sheet in sheets]


def _amount_of_prose(sheet: Any) -> tuple[bool, int]:
    """A sheet of notes has prose too, but no header that names a text."""
    rows = [line.cells for line in islice(_sheet_lines(sheet), 100)]
    at = find_header(rows[:_HEADER_WITHIN_ROWS], None)
    named = at is not None and any(map(names_text, rows[at]))
    return named, sum(len(cell) for cells in rows for cell in cells if cell.count(" ") >= 3)


def _sheet_lines(sheet: Any) -> Iterator[_Line]:
    sheet.reset_dimensions()  # Some writers declare a size that would cut the sheet short.
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        limits.refuse_over(number, limits.SHEET_ROWS, "rows in a sheet")
        limits.refuse_over(len(values), limits.COLUMNS, "columns", "Delete the unused ones.")
        # Excel writes a carriage return in a cell as _x000D_.
        cells = [cell_text(value).replace("_x000D_", "") for value in values]
        if any(cells):
            yield _Line(f"sheet {sheet.title!r}, row {number}", cells)


def _csv_lines(lines: Iterable[str], separator: str) -> Iterator[_Line]:
    record: list[str] = []
    reader = csv.reader(_recorded(lines, record), delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        place = f"line {reader.line_num + 1}"
        record.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _cells_with_stray_quotes(record[0], separator) if len(record) == 1 else []
            if not cells:
                place += f" to {reader.line_num}" if len(record) > 1 else ""
                yield _Line(place, [], f"a quote is misplaced or never closed ({error}). Double quotes inside a cell.")
        limits.refuse_over(len(cells), limits.COLUMNS, "columns", "Delete the unused ones.")
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield _Line(place, cells)


def _recorded(lines: Iterable[str], record: list[str]) -> Iterator[str]:
    """Keeps in `record` the lines of the row that is being parsed."""
    length = 0
    for line in lines:
        length = length + len(line) if record else len(line)
        limits.refuse_over(length, limits.ROW_CHARACTERS, "characters in a row", "Look for a quote that is left open.")
        record.append(line)
        yield line


def _cells_with_stray_quotes(line: str, separator: str) -> list[str]:
    """ASRS does not double the quotes inside a quoted cell, and TSV is often written with no quoting at all."""
    edge = re.escape(separator)
    doubled = re.sub(rf'(?<=[^{edge}])"(?! *(?:{edge}(?! )|$))', '""', line.rstrip("\n"))
    try:
        return next(csv.reader([doubled], delimiter=separator, strict=True))
    except csv.Error:
        return line.split("\t") if separator == "\t" else []


def _separator_fit(file: Path, separator: str, text_column: str | None) -> tuple[bool, float]:
    """Whether it gives a header that names a text, and the share of rows that are then as wide as the header."""
    rows: list[list[str]] = []
    with suppress(StoryError):  # A wrong separator can make too many columns. The right one raises again.
        lines = _csv_lines(islice(text_lines(file), 1000), separator)
        rows.extend(line.cells for line in islice(lines, _HEADER_WITHIN_ROWS))
    at = find_header(rows, text_column)
    if at is None:
        return False, 0
    header, body = rows[at], rows[at + 1 :]
    matching = sum(len(cells) == len(header) for cells in body) / max(len(body), 1)
    if len(header) == 1:
        return names_text(header[0]) and not any(each in header[0] for each in ",;\t|"), matching / 100
    return any(map(names_text, header)), matching + 0.02


def _rows_under_header(lines: Iterable[_Line], text_column: str | None) -> Iterator[Row]:
    lines = iter(lines)
    first = list(islice(lines, _HEADER_WITHIN_ROWS))
    if not first:
        return
    require_unicode("".join(first[0].cells))
    at = find_header([line.cells for line in first], text_column)
    if at is None or (at + 1 < len(first) and is_data(first[at].cells, first[at + 1].cells, text_column)):
        raise NoTextColumnError("it has no header row. Add one, or name the text's column with --text-column.")
    header = first[at].cells
    require_unicode("".join(header))
    names = header_names(header, first[at - 1].cells if at else [])
    for place, cells, problem in chain(first[at + 1 :], lines):
        # Exports that were joined, each with its BOM, or printed by the page.
        if cells[1:] == header[1:] and cells and cells[0].lstrip("\ufeff").strip('"') == header[0]:
            continue
        if any(cells[len(names) :]):
            problem = f"it has {len(cells)} cells, and the header has {len(names)}. Quote cells that hold a separator."
        cells += [""] * (len(names) - len(cells))
        yield Row(place, dict(zip(names, cells, strict=False)), problem)
