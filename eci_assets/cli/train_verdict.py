"""`eci train verdict`: fits the parts of the default verdict."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from eci_assets.cli import options


def add_parser(parts: _SubParsersAction) -> None:
    parser = parts.add_parser("verdict", help="fit the verdict to labelled stories")
    parser.add_argument("stories", type=Path, metavar="STORIES", help="labelled stories to calibrate on")
    parser.add_argument("--to", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.add_argument(
        "--reader-stories",
        type=Path,
        nargs="*",
        metavar="FILE",
        help="also train the reader anew, on the bundled stories and these others (slow)",
    )
    options.add_corpus(parser)
    options.add_models(parser)
    parser.set_defaults(handler=train)


def train(args: Namespace) -> int:
    from eci_assets.pipeline.train_verdict import train_verdict

    rows = train_verdict(options.settings_from(args), args.reader_stories, args.to)
    names = list(rows[0])
    print("Cross-validated by story:\n")
    for cells in (names, ["---"] * len(names), *(row.values() for row in rows)):
        print(f"| {' | '.join(cells)} |")
    print(f"\nTo use it, put this in the file given to --config:  verdict: {{reader: {args.to}}}")
    return 0
