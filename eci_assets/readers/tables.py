"""Any file of rows, with the column that holds their texts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from eci_assets.errors import StoryError
from eci_assets.readers import limits
from eci_assets.readers.columns import NoTextColumnError, field, text_columns
from eci_assets.readers.files import TABLE_SUFFIXES, parsing, require_unicode, text_lines
from eci_assets.readers.grids import csv_rows, xlsx_sheets
from eci_assets.readers.records import json_rows, parquet_rows
from eci_assets.readers.rows import Row, cell_text

_SAMPLE_ROWS = 100
_STORY_SEPARATOR = "<|endoftext|>"


class Table(NamedTuple):
    rows: Iterator[Row]
    sample: list[Row]
    text_columns: list[str]


def is_table(file: Path) -> bool:
    if file.suffix.lower() == ".txt":
        with file.open("rb") as stream:
            return _STORY_SEPARATOR.encode() in stream.read(limits.TEXT_CHARACTERS)
    return file.suffix.lower() in TABLE_SUFFIXES


def table_of(rows: Iterable[Row], text_column: str | None) -> Table:
    """Columns are chosen from the first rows, whatever the limit, so a short trial reads as the full run will."""
    rows = iter(rows)
    first = list(islice(rows, _SAMPLE_ROWS))
    if not first:
        raise NoTextColumnError("it is empty, or has only a header. Check that it is the right file.")
    sample = [row for row in first if not row.problem]
    if not sample:
        raise StoryError(f"no row can be read, starting with {first[0].place}: {first[0].problem}")
    return Table(chain(first, rows), sample, text_columns(sample, text_column))


def read_tables(file: Path, text_column: str | None) -> Iterator[Table]:
    """One table, or those sheets of a workbook that have the text column."""
    suffix = file.suffix.lower()
    if suffix == ".xlsx":
        yield from _sheets_with_text(file, text_column)
    elif suffix in (".csv", ".tsv"):
        yield table_of(csv_rows(file, text_column), text_column)
    elif suffix == ".parquet":
        yield table_of(parquet_rows(file), text_column)
    elif suffix == ".txt":
        yield table_of(_separated_stories(file), None)
    else:
        yield table_of(json_rows(file), text_column)


def named_cells(file: Path, text_column: str, optional: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place and cells, for a table whose column names are fixed. A row that cannot be read stops it."""
    if not file.is_file():
        raise StoryError("it is not a file. Check the path.")
    if file.suffix.lower() not in TABLE_SUFFIXES:
        raise StoryError("it is not named as a table is. Save it as .csv, .tsv, .xlsx, .json, .jsonl or .parquet.")
    try:
        with parsing(file):
            for table in read_tables(file, text_column):
                for row in table.rows:
                    yield row.place, _cells(row, (text_column, *optional))
    except NoTextColumnError as error:  # Its own message offers a flag, which does not apply here.
        raise StoryError(f"it has no column {text_column}, or no rows under it. Check its header row.") from error


def _cells(row: Row, names: Sequence[str]) -> dict[str, str]:
    try:
        if row.problem:
            raise StoryError(row.problem)
        cells = {name: cell_text(field(row.fields, name)) for name in names}
        require_unicode("".join(cells.values()))
    except StoryError as error:
        raise StoryError(f"{row.place}: {error}") from error
    return cells


def _sheets_with_text(file: Path, text_column: str | None) -> Iterator[Table]:
    """Unless it is named, the first sheet decides the text column."""
    reasons = []
    with xlsx_sheets(file, text_column) as sheets:
        for rows in sheets:
            try:
                table = table_of(rows, text_column)
            except NoTextColumnError as error:
                if text_column is None:
                    raise
                reasons.append(error)
            else:
                text_column = text_column or table.text_columns[0]
                yield table
    if len(reasons) == len(sheets):
        raise reasons[0]


def _separated_stories(file: Path) -> Iterator[Row]:
    """TinyStories' own format."""
    parts: list[str] = []
    length, first = 0, 1
    for number, line in enumerate(chain(text_lines(file), [_STORY_SEPARATOR]), start=1):
        *endings, rest = line.split(_STORY_SEPARATOR)
        for ending in endings:
            if text := ("".join(parts) + ending).strip():
                yield Row(f"line {first}", {"text": text})
            parts, length, first = [], 0, number + rest.isspace()
        if length <= limits.ROW_CHARACTERS:  # What is kept of a longer story is enough to have it refused.
            parts.append(rest)
            length += len(rest)


def line_rows(file: Path) -> Iterator[Row]:
    for number, line in enumerate(text_lines(file), start=1):
        if not line.isspace():
            yield Row(f"line {number}", {"text": line})
