"""`eci explain`: one story, answered in the terminal."""

from argparse import Namespace, _SubParsersAction

from eci_assets.cli import options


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

    settings = options.settings_from(args)
    explanation = explain_with(args.text, settings)
    print(explanation)
    if settings.input.corpus == CORPUS:
        print("Twins were sought in the small bundled corpus. Give --corpus for stories like yours.")
    return 0
