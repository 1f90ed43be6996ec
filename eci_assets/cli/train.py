"""`eci train`: rebuilds what the package ships, or fits it to the user's labels."""

from argparse import _SubParsersAction

from eci_assets.cli import train_claims, train_temporal, train_verdict


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("train", help="train the classifiers, or refit what the package ships")
    parts = parser.add_subparsers(required=True, metavar="PART")
    for module in (train_verdict, train_claims, train_temporal):
        module.add_parser(parts)
