"""`eci run`: the main job, from a file to verdicts and a report."""

from argparse import Namespace, _SubParsersAction

from eci_assets.cli import options


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("run", help="find the causes in a file or folder, and write a report")
    options.add_input(parser)
    options.add_models(parser)
    parser.add_argument("--dry-run", action="store_true", help="estimate hosted requests and tokens, and send none")
    parser.set_defaults(handler=run)


def run(args: Namespace) -> int:
    from eci_assets.cli.summary import print_failures, print_summary
    from eci_assets.pipeline.report import find_causes
    from eci_assets.pipeline.run import Run
    from eci_assets.pipeline.stories import require_stories

    with Run(options.settings_from(args), publish=not args.dry_run) as session:
        if args.dry_run:
            from eci_assets.pipeline.dry_run import describe_cost

            require_stories(session)
            print(describe_cost(session))
            return 0
        find_causes(session)
        print_summary(session)
        return options.SOME_FAILED if print_failures(session) else 0
