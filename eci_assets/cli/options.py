"""The flags that commands share, and the settings that they stand for."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eci_assets.presets import PRESETS

if TYPE_CHECKING:
    from eci_assets.settings import Settings

SOME_FAILED = 3


def add_lake(parser: ArgumentParser) -> None:
    parser.add_argument("--lake", type=Path, metavar="DIR", help="where results are kept (default: data_lake)")


def add_models(parser: ArgumentParser) -> None:
    add_lake(parser)
    parser.add_argument("--preset", choices=PRESETS, help="which models to use (default: local)")
    parser.add_argument("--config", type=Path, metavar="FILE", help="YAML settings that override the preset")


def add_rows(parser: ArgumentParser) -> None:
    parser.add_argument("--text-column", metavar="NAME", help="the column with the text, if it is not obvious")
    parser.add_argument("--id-column", metavar="NAME", help="the column that names each row")
    parser.add_argument("--limit", type=int, metavar="N", help="take only the first N stories")


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument("--corpus", type=Path, metavar="PATH", help="the file or folder in which to look for twins")
    parser.add_argument("--corpus-text-column", metavar="NAME", help="the corpus's text column, if it is not obvious")


def add_outcome(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--outcome", help="what to explain: auto (the main incident), last, all, an event's index from 0, or a sentence"
    )


def add_input(parser: ArgumentParser) -> None:
    parser.add_argument(
        "stories", nargs="?", type=Path, metavar="STORIES", help="a file or folder (default: an example)"
    )
    add_corpus(parser)
    add_rows(parser)
    add_outcome(parser)
    parser.add_argument("--outcome-column", metavar="NAME", help="the column that holds each row's outcome")


def layers_from(args: Namespace) -> list[dict[str, Any]]:
    """The file, then the flags that are named like a setting."""
    from eci_assets.settings import Input, read_config

    given = {name: value for name, value in vars(args).items() if value is not None and value is not False}
    flags: dict[str, Any] = {name: given[name] for name in ("lake", "preset") if name in given}
    flags["input"] = {name: given[name] for name in Input.model_fields if name in given}
    return [read_config(given["config"]) if "config" in given else {}, flags]


def settings_from(args: Namespace, *layers: Mapping[str, Any]) -> "Settings":
    from eci_assets.settings import load_settings

    return load_settings(*layers_from(args), *layers)
