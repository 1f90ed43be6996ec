"""What the UI shows of a table."""

from typing import Any

import dagster as dg
from duckdb import DuckDBPyConnection

from eci_assets.lake.catalog import SQL_TYPES
from eci_assets.lake.table import Table
from eci_assets.pipeline.run import Tally

_PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 160


def column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [
            dg.TableColumn(name, SQL_TYPES[column.type], column.description, dg.TableColumnConstraints(column.nullable))
            for name, column in table.visible_columns.items()
        ]
    )


def run_metadata(connection: DuckDBPyConnection, table: Table, tally: Tally) -> dict[str, Any]:
    """Of the whole table and the whole run, also when the run covers several partitions."""
    ((count,),) = connection.sql(f"SELECT count(*) FROM {table.name}").fetchall()
    # A table value, not Markdown, so that users' text stays text.
    preview = connection.sql(
        f"SELECT left(COLUMNS(*)::VARCHAR, {_PREVIEW_CHARACTERS}) FROM {table.name} LIMIT {_PREVIEW_ROWS}"
    )
    names = list(table.visible_columns)
    return {
        "dagster/row_count": count,
        "preview": dg.MetadataValue.table(
            [dg.TableRecord(dict(zip(names, row, strict=True))) for row in preview.fetchall()],
            dg.TableSchema([dg.TableColumn(name) for name in names]),
        ),
        "computed_in_run": tally.computed,
        "seconds_in_run": round(tally.seconds, 2),
        **{f"{name}_in_run": tally.usage[name] for name in ("calls", "tokens", "cache_hits")},
    }
