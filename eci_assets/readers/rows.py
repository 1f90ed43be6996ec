"""A row of any table, and the values in it."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, time
from typing import Any, NamedTuple

from eci_assets.readers import limits

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_PRINTED_ARRAY = re.compile(rf"\[(?:(?:{_QUOTED.pattern})\s*)++\]")


class Row(NamedTuple):
    place: str  # "line 7"
    fields: Mapping[str, Any]
    problem: str = ""


def flat_fields(record: Mapping[Any, Any], prefix: str = "", depth: int = 1) -> dict[str, Any]:
    """Nested objects become dotted names, arrays become lists, and every kind of missing value becomes None."""
    fields: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, str):
            fields[f"{prefix}{name}"] = value
        elif isinstance(value, Mapping):
            _check_depth(depth + 1)
            fields |= flat_fields(value, f"{prefix}{name}.", depth + 1)
        else:
            fields[f"{prefix}{name}"] = _plain(value, depth + 1)
    return fields


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        _check_depth(depth)
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        _check_depth(depth)
        return flat_fields(value, depth=depth)
    # pandas.NA cannot be compared, and importing pandas to name it is slow.
    return None if type(value).__name__ == "NAType" or value != value else value


def _check_depth(depth: int) -> None:
    limits.refuse_over(depth, limits.NESTING, "levels of nesting", "Flatten it.")


def cell_text(value: Any) -> str:
    """A value as a spreadsheet would show it: 7 for 7.0, and a date without midnight."""
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        return value.date().isoformat()
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def unpack_list(value: Any) -> Any:
    """A list that was saved into a CSV or XLSX cell, as JSON or as pandas prints it. Anything else is unchanged."""
    if isinstance(value, str) and value.startswith("[") and value.endswith("]") and len(value) < limits.TEXT_CHARACTERS:
        # NumPy prints no commas, and Python would join its strings into one.
        source = f"[{','.join(_QUOTED.findall(value))}]" if _PRINTED_ARRAY.fullmatch(value) else value
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(source)
    return value
