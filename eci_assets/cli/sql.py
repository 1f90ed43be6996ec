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


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("sql", help="query the lake with DuckDB")
    parser.add_argument("query", metavar="QUERY", help='for example "FROM verdicts WHERE is_cause", or "SHOW TABLES"')
    parser.add_argument("--format", choices=_PRINTERS, default="table", help="json prints one array of objects")
    options.add_lake(parser)
    parser.set_defaults(handler=sql)


def sql(args: Namespace) -> int:
    import duckdb

    from eci_assets.lake.store import Lake

    lake = Lake(args.lake or options.DEFAULT_LAKE)
    if not lake.manifest.tables:
        raise EciError(f"{lake.root} holds no tables. Run `eci run` first, or name another --lake.")
    lake.follow_move()
    try:
        with lake.connect() as connection:
            # Its bar would land in the middle of the output.
            connection.execute("SET enable_progress_bar = false")
            result = connection.execute(args.query)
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
        return Text("" if value is None else f"{value:.4g}" if isinstance(value, float) else one_line(str(value)))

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
    # A join can give two columns one name, and an object would keep only one of them.
    keys = [name if name not in names[:place] else f"{name}_{place}" for place, name in enumerate(names)]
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
