"""`eci explain`: one story, answered in the terminal."""

import os
from argparse import Namespace, _SubParsersAction

from eci_assets.cli import options
from eci_assets.errors import EciError


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("explain", help="say which events of one text caused its outcome")
    parser.add_argument("text", metavar="TEXT", help="the story, in quotes")
    options.add_outcome(parser)
    options.add_corpus(parser)
    options.add_models(parser)
    parser.set_defaults(handler=explain)


def explain(args: Namespace) -> int:
    from eci_assets.api import explain_with
    from eci_assets.example import CORPUS

    if os.path.exists(args.text):  # noqa: PTH110  Path.exists raises on a text too long to be a name.
        raise EciError(f"{args.text} is a file or folder. Give it to `eci run`; `eci explain` takes the text itself.")
    settings = options.settings_from(args)
    explanation = explain_with(args.text, settings)
    print(explanation)
    if settings.input.corpus == CORPUS:
        print("Twins were sought in the small bundled corpus. Give --corpus for stories like yours.")
    return 0
