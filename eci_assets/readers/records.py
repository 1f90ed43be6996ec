"""JSON, JSON Lines, Parquet and Python mappings: rows that name their own fields."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from eci_assets.errors import StoryError
from eci_assets.readers import limits
from eci_assets.readers.columns import names_text
from eci_assets.readers.files import require_unicode, text_lines
from eci_assets.readers.rows import Row, flat_fields

_TOO_DEEP = f"it is over the limit of {limits.NESTING} levels of nesting. Flatten it."


def record_row(place: str, record: Any) -> Row:
    """A bare string or list of sentences is a row with only a text."""
    if isinstance(record, str | list):
        record = {"text": record}
    if not isinstance(record, dict | Mapping):
        return Row(place, {}, f"it must be an object with a text, not {str(record)[:40]!r}.")
    try:
        return Row(place, flat_fields(record))
    except StoryError as error:
        return Row(place, {}, str(error))


def json_rows(file: Path) -> Iterator[Row]:
    return _line_rows(file) if _is_json_lines(file) else _document_rows(file)


def parquet_rows(file: Path) -> Iterator[Row]:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as table:
        batches = table.iter_batches(batch_size=32, use_threads=False)
        for number, record in enumerate(record for batch in batches for record in batch.to_pylist()):
            if any(value not in (None, "") for value in record.values()):  # A sheet's blank rows survive conversion.
                yield record_row(f"row {number}", record)


def _is_json_lines(file: Path) -> bool:
    """Goes by the content, since COPES.json is JSON Lines and some .jsonl files are one array."""
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        start = stream.read(limits.ROW_CHARACTERS)
    lines = list(islice(filter(str.strip, start.split("\n", 100)), 20))
    require_unicode(start[:2])
    whole = sum(line.startswith("{") and line.rstrip().endswith("}") for line in lines)
    if file.suffix.lower() == ".json":
        return len(lines) > 1 and whole >= len(lines) / 2 and lines[0].strip() != "["
    return not lines or not (lines[0].strip() in ("[", "{") or lines[0].startswith("[{")) or whole > 1


def _line_rows(file: Path) -> Iterator[Row]:
    for number, line in enumerate(text_lines(file), start=1):
        if line.isspace():
            continue
        place = f"line {number}"
        try:
            row = record_row(place, json.loads(line))
        except RecursionError:
            row = Row(place, {}, _TOO_DEEP)
        except ValueError as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            row = Row(place, {}, f"it is not valid JSON ({cause}). Fix or remove the line.")
        yield row


def _document_rows(file: Path) -> Iterator[Row]:
    limits.refuse_over(file.stat().st_size, limits.JSON_BYTES, "bytes of JSON", "Save it as JSON Lines.")
    content = file.read_text(encoding="utf-8-sig", errors="surrogateescape")
    if not content.strip():
        return
    try:
        records = _records_in(json.loads(content))
    except RecursionError as error:
        raise StoryError(_TOO_DEEP) from error
    except json.JSONDecodeError as error:
        raise StoryError(f"it is not valid JSON ({error}). Fix it there.") from error
    for number, record in enumerate(records):
        yield record_row(f"item {number}", record)


def _records_in(document: Any) -> list[Any]:
    """An array of records, an object that wraps one, an object of records by id, or a single record."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    if _is_header_and_rows(document):
        return [dict(zip(document["columns"], cells, strict=True)) for cells in document["data"]]
    if any(names_text(name) and _is_text(value) and name != "description" for name, value in document.items()):
        return [document]
    arrays = [
        value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict | list)
    ]
    if len(arrays) > 1:
        names = ", ".join(repr(name) for name, value in document.items() if any(value is each for each in arrays))
        raise StoryError(f"it holds several lists of records: {names}. Save the one to read as a file of its own.")
    if arrays:
        return arrays[0]
    if len(document) == 1 and isinstance(only := next(iter(document.values())), list):
        return only
    if document and all(isinstance(value, dict) for value in document.values()):
        if any(map(names_text, document)):  # pandas writes columns of rows.
            ids = dict.fromkeys(key for column in document.values() for key in column)
            return [{name: column.get(key) for name, column in document.items()} for key in ids]
        return [{"id": key} | value for key, value in document.items()]
    return [document]


def _is_header_and_rows(document: dict[str, Any]) -> bool:
    """As pandas writes with orient="split". Its rows would otherwise pass for lists of events."""
    header, rows = document.get("columns"), document.get("data")
    if not (
        isinstance(header, list) and isinstance(rows, list) and all(isinstance(name, str | int) for name in header)
    ):
        return False
    return all(isinstance(cells, list) and len(cells) == len(header) for cells in rows)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(each, str) for each in value))
