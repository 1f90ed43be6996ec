"""`eci sql`: a query on the lake's current tables."""

import csv
import json
import math
import sys
from argparse import Namespace, _SubParsersAction
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from eci_assets.cli import options
from eci_assets.errors import EciError
from eci_assets.terminal import one_line

_ROWS_AT_ONCE = 2000
SHOWN_ROWS = 200
_CHANGES = ("CREATE", "DROP", "ALTER")


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("sql", help="query the lake with DuckDB")
    parser.add_argument("query", metavar="QUERY", help='for example "FROM verdicts WHERE is_cause", or "SHOW TABLES"')
    parser.add_argument("--format", choices=_PRINTERS, default="table", help="json prints one array of objects")
    options.add_lake(parser)
    parser.set_defaults(handler=sql)


def sql(args: Namespace) -> int:
    import duckdb

    from eci_assets.lake.store import Lake

    lake = Lake(options.settings_from(args).lake)
    if not lake.manifest.tables:
        raise EciError(f"{lake.root} holds no tables. Run `eci run` first, or name another --lake.")
    lake.follow_move()
    try:
        with lake.connect() as connection:
            # Its bar would land in the middle of the output.
            connection.execute("SET enable_progress_bar = false")
            result = connection.execute(args.query)
            if any(one.type.name in _CHANGES for one in connection.extract_statements(args.query)):
                print("The lake's tables were not changed: what a query makes lasts only for it.", file=sys.stderr)
            if result is None:
                raise EciError('The query is empty. Try "SHOW TABLES".')
            names = [column[0] for column in result.description]
            _PRINTERS[args.format](
                names, (row for rows in iter(lambda: result.fetchmany(_ROWS_AT_ONCE), []) for row in rows)
            )
    except duckdb.Error as error:
        raise EciError(str(error)) from error
    return 0


def _print_table(names: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    from itertools import islice

    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def cell(value: object) -> Text:
        if isinstance(value, float):
            return Text(f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}")
        return Text("" if value is None else one_line(str(value)))

    table = Table(*(Column(cell(name), overflow="fold") for name in names))
    for row in islice(rows, SHOWN_ROWS):
        table.add_row(*map(cell, row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
    if more := sum(1 for _ in rows):
        print(f"... and {more:,} more rows. --format csv and --format json print them all.")


def _print_csv(names: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    from eci_assets.report.characters import as_text

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(as_text, names))
    writer.writerows(map(as_text, row) for row in rows)


def _print_json(names: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    from eci_assets.readers.headers import header_names

    # A join can give two columns one name, and an object would keep only one of them.
    keys = header_names(names, []) if len(set(names)) < len(names) else names
    sys.stdout.write("[")
    for number, row in enumerate(rows):
        sys.stdout.write(",\n" * bool(number) + json.dumps(_plain(dict(zip(keys, row, strict=True))), default=str))
    print("]")


def _plain(value: Any) -> Any:
    """JSON has no decimals, NaN or infinity."""
    if isinstance(value, dict):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


_PRINTERS = {"table": _print_table, "csv": _print_csv, "json": _print_json}
