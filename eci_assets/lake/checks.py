"""Holds a table's rows to its declaration."""

from typing import TYPE_CHECKING

from eci_assets.lake.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def violations(connection: "DuckDBPyConnection", table: Table) -> dict[str, int]:
    """How many rows break each rule that some row breaks."""
    rules = {}
    for name, column in table.visible_columns.items():
        if not column.nullable:
            rules[f"{name} is missing"] = f'count_if("{name}" IS NULL)'
        if column.between:
            low, high = column.between
            rules[f"{name} is outside {low} to {high}"] = (
                f"""count_if("{name}" NOT BETWEEN '{low}'::DOUBLE AND '{high}'::DOUBLE)"""
            )
        if column.one_of:
            allowed = ", ".join(f"'{value}'" for value in column.one_of)
            rules[f"{name} is none of {allowed}"] = f'count_if("{name}" NOT IN ({allowed}))'
    if key := [f'"{name}"' for name in ("story_id",) * table.by_story + table.key]:
        rules[f"more than one row per {table.one_row_per}"] = f"count(*) - count(DISTINCT row({', '.join(key)}))"
    (counts,) = connection.sql(f"SELECT {', '.join(rules.values())} FROM {table.name}").fetchall()
    return {rule: int(count) for rule, count in zip(rules, counts, strict=True) if count}
