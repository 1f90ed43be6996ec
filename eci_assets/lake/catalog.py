"""DuckDB views over the current Parquet files."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from eci_assets.atomic import replacing
from eci_assets.lake.manifest import Manifest
from eci_assets.lake.table import FLAG, INTEGER, INTEGERS, NUMBER, NUMBERS, TEXT, TEXTS, Table

SQL_TYPES = {
    TEXT: "VARCHAR",
    INTEGER: "BIGINT",
    NUMBER: "DOUBLE",
    FLAG: "BOOLEAN",
    TEXTS: "VARCHAR[]",
    INTEGERS: "BIGINT[]",
    NUMBERS: "DOUBLE[]",
}


def connect(root: Path, manifest: Manifest, tables: Iterable[Table]) -> duckdb.DuckDBPyConnection:
    """A private database, which neither blocks nor is blocked by anything."""
    connection = duckdb.connect()
    connection.execute(_views(root, manifest, tables))
    return connection


def write_catalog(path: Path, manifest: Manifest, tables: Iterable[Table]) -> None:
    """Swap in a new file. A client that has the old one open keeps its views."""
    # Made elsewhere, since DuckDB misplaces its log if a folder's name holds a question mark.
    with TemporaryDirectory() as scratch, replacing(path) as draft:
        with duckdb.connect(Path(scratch) / path.name) as connection:
            connection.execute(f"BEGIN; {_views(path.parent, manifest, tables)} COMMIT;")
        shutil.copyfile(Path(scratch) / path.name, draft)


def _views(root: Path, manifest: Manifest, tables: Iterable[Table]) -> str:
    # `stories` comes first, since the views that are kept by story join it.
    ordered = sorted(tables, key=lambda table: table.name != "stories")
    return "".join(f"CREATE VIEW {table.name} AS {_query(root, manifest, table)};" for table in ordered)


def _query(root: Path, manifest: Manifest, table: Table) -> str:
    entry = manifest.tables.get(table.name)
    if not entry or not entry.files:
        columns = (f'NULL::{SQL_TYPES[column.type]} AS "{name}"' for name, column in table.visible_columns.items())
        return f"SELECT {', '.join(columns)} WHERE false"
    files = f"read_parquet([{', '.join(_literal(root / file) for file in entry.files)}], hive_partitioning = false)"
    if table.by_story:
        return f"SELECT s.story_id, t.* EXCLUDE (story_key) FROM {files} t JOIN stories s USING (story_key)"
    return f"SELECT * FROM {files}"


def _literal(path: Path) -> str:
    """DuckDB reads a path as a glob, so its wildcards are bracketed as well as its quotes doubled."""
    escaped = "".join(f"[{char}]" if char in "*?[" else char for char in path.as_posix())
    return "'" + escaped.replace("'", "''") + "'"
