"""CSV and XLSX in which a user's text stays text."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from eci_assets.lake.table import Row
from eci_assets.report.characters import Cleaner, as_text

# Excel's limits. It counts a cell in UTF-16 units.
CELL_UNITS = 32_767
SHEET_ROWS = 1_048_576

_CUT = " [cut here: the JSON export has the whole text]"
# Excel would read _x0041_ as "A".
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_WIDE = {"text", "outcome", "likeliest_cause", "stated_cause", "cause", "effect", "label", "quote", "message"}


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> list[str]:
    clean = Cleaner()
    quoted = 0
    # Without the byte order mark, Excel does not read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        for row in rows:
            texts = {name: clean(value) for name, value in row.items() if isinstance(value, str)}
            cells = {name: as_text(text) for name, text in texts.items()}
            quoted += sum(cells[name] != text for name, text in texts.items())
            writer.writerow(row | cells)
    note = f"Cells that got a leading apostrophe, so that no spreadsheet runs them as formulas: {quoted:,}."
    return clean.notes + ([note] if quoted else [])


def write_xlsx(path: Path, tables: Mapping[str, tuple[Sequence[str], Iterable[Row]]]) -> list[str]:
    book = Workbook(write_only=True)
    clean = Cleaner()
    notes = []
    cut = 0
    for name, (columns, rows) in tables.items():
        sheet = _new_sheet(book, name, columns)
        for index, row in enumerate(rows):
            full_sheets, place = divmod(index, SHEET_ROWS - 1)
            if full_sheets and not place:
                sheet = _new_sheet(book, f"{name} {full_sheets + 1}", columns)
                notes.append(f"The rows of {name} continue on the sheet '{sheet.title}'.")
            cells = []
            for value in row.values():
                if isinstance(value, str):
                    whole = _LOOKS_ESCAPED.sub("_x005F_", clean(value))
                    text = _fitted(whole)
                    cut += text != whole
                    value = WriteOnlyCell(sheet, text)
                    # openpyxl would take "=1+1" for a formula and "#N/A" for an error.
                    value.data_type = "s"
                cells.append(value)
            sheet.append(cells)
    book.save(path)
    if cut:
        notes.append(f"Cells that were cut at Excel's {CELL_UNITS:,} characters: {cut:,}. The JSON export cuts none.")
    return clean.notes + notes


def _new_sheet(book: Workbook, title: str, columns: Sequence[str]) -> Any:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    header = [WriteOnlyCell(sheet, name) for name in columns]
    for number, cell in enumerate(header, 1):
        cell.font = Font(bold=True)
        width = 60 if cell.value in _WIDE else max(12, len(cell.value) + 2)
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.append(header)
    return sheet


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * CELL_UNITS:
        return text
    return units[: 2 * (CELL_UNITS - len(_CUT))].decode("utf-16-le", errors="ignore") + _CUT
