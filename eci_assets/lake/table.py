"""How a table is declared. Its schema, view, asset check and documentation all follow from this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

Row = dict[str, Any]

TEXT, INTEGER, NUMBER, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
TEXTS, INTEGERS, NUMBERS = pa.list_(TEXT), pa.list_(INTEGER), pa.list_(NUMBER)


@dataclass(frozen=True)
class Column:
    type: pa.DataType
    description: str
    nullable: bool = False
    # Limits that the asset check holds the values to.
    between: tuple[float, float] | None = None
    one_of: tuple[str, ...] | None = None


STORY_ID = Column(TEXT, "The file's own id, or the row number from 0")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    one_row_per: str
    columns: Mapping[str, Column]
    # The columns that tell rows apart, beside `story_id` in a table that is kept by story.
    key: tuple[str, ...]
    # Such rows are stored under their story's content key, and get `story_id` in the view.
    by_story: bool = False

    @property
    def visible_columns(self) -> dict[str, Column]:
        return {"story_id": STORY_ID, **self.columns} if self.by_story else dict(self.columns)

    @property
    def stored_schema(self) -> pa.Schema:
        fields = [(name, column.type) for name, column in self.columns.items()]
        return pa.schema([("story_key", TEXT), *fields] if self.by_story else fields)
