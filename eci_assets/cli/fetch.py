"""`eci fetch`: download a public data set."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from eci_assets.cli import options
from eci_assets.fetch import DATA_SETS, fetch


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("fetch", help="download a public data set")
    parser.add_argument("name", choices=DATA_SETS, help="COPES, TinyStories (2 GB) or the Causal News Corpus")
    parser.add_argument("--to", type=Path, metavar="DIR", help="where its folder goes (default: downloads in the lake)")
    parser.add_argument("--mirror", metavar="URL", help="a folder on another server that holds the same files")
    options.add_lake(parser)
    parser.set_defaults(handler=_fetch)


def _fetch(args: Namespace) -> int:
    for file in fetch(args.name, args.to or options.settings_from(args).lake / "downloads", mirror=args.mirror):
        print(file)
    print(f"Licence: {DATA_SETS[args.name].licence}", file=sys.stderr)
    return 0
