"""`eci evaluate`: the scoreboard, on the labelled rows of a file."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from eci_assets.cli import options


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("evaluate", help="compare the verdicts and the baselines on labelled stories")
    parser.add_argument("stories", type=Path, metavar="STORIES", help="a file whose rows have `cause_idx`")
    options.add_corpus(parser)
    parser.add_argument(
        "--methods",
        type=lambda names: names.replace(",", " ").split(),
        metavar="A,B",
        help="which to compare, such as always_yes,last_event,position,default (default: all)",
    )
    options.add_rows(parser)
    options.add_models(parser)
    parser.set_defaults(handler=evaluate)


def evaluate(args: Namespace) -> int:
    from eci_assets.cli.summary import print_failures
    from eci_assets.evaluation.copes import is_copes
    from eci_assets.evaluation.summary import describe
    from eci_assets.pipeline import evaluation
    from eci_assets.pipeline.run import Run

    chosen = {} if args.methods is None else {"baselines": {"methods": args.methods}}
    with Run(options.settings_from(args, chosen)) as run:
        rows = evaluation.evaluate(run)
        print(describe(rows, is_copes=is_copes(evaluation.scored_stories(run))))
        print(f"\nThe table scoreboard in {run.lake.root} has every interval: see `eci sql`.")
        for title, name in (("Chart", evaluation.CHART), ("Reliability plot", evaluation.RELIABILITY_PLOT)):
            if (file := run.folder(evaluation.SCOREBOARD) / name).exists():
                print(f"{title}: {file}")
    return options.SOME_FAILED if print_failures(run) else 0
