"""The entry point. Each command is a module with `add_parser`, which imports what is heavy only when it runs."""

import importlib
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from eci_assets.errors import EciError

COMMANDS = ("run", "explain", "extract", "evaluate", "train", "report", "sql", "ui", "fetch")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="eci", description="Tells which events in a text caused an outcome, with evidence.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        importlib.import_module(f"eci_assets.cli.{name}").add_parser(commands)
    args = parser.parse_args(arguments)
    try:
        return int(args.handler(args))
    except BrokenPipeError:
        # A reader such as `head` has left. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (EciError, OSError) as error:
        print(f"eci: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("eci: Stopped. Finished work is kept: run the same command to continue.", file=sys.stderr)
        return 130
