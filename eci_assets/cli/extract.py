"""`eci extract`: the causes and effects that a text itself states."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from eci_assets.cli import options
from eci_assets.terminal import one_line

SHOWN_CLAIMS = 20


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("extract", help="find the causes and effects that a text states")
    parser.add_argument("stories", type=Path, metavar="FILE", help="a file or folder of documents or sentences")
    options.add_rows(parser)
    parser.add_argument("--one-sentence-per-row", action="store_true", help="take each row as one sentence, unsplit")
    options.add_models(parser)
    parser.set_defaults(handler=extract)


def extract(args: Namespace) -> int:
    from eci_assets.cli.summary import print_failures
    from eci_assets.pipeline.claims import CAUSAL_CLAIMS, CAUSAL_SENTENCES
    from eci_assets.pipeline.resume import with_last_question
    from eci_assets.pipeline.run import Run
    from eci_assets.pipeline.stories import require_stories

    with Run(with_last_question(options.settings_from(args))) as run:
        require_stories(run)
        run.materialize(CAUSAL_CLAIMS)
        causal = [row["is_causal"] for rows in run.rows(CAUSAL_SENTENCES, run.stories) for row in rows]
        by_story = zip(run.stories, run.rows(CAUSAL_CLAIMS, run.stories), strict=True)
        claims = [(story.story_id, row) for story, rows in by_story for row in rows]
    for story_id, claim in claims[:SHOWN_CLAIMS]:
        print(f"{one_line(story_id)}, sentence {claim['event_idx']}")
        for role in ("cause", "signal", "effect"):
            if claim[role]:
                print(f"  {role:<7} {one_line(claim[role])}")
    if len(claims) > SHOWN_CLAIMS:
        print(f"... and {len(claims) - SHOWN_CLAIMS:,} more")
    print(f"Sentences: {len(causal):,}. Causal: {sum(causal):,}. Stated relations: {len(claims):,}.")
    print(f"They are in causal_sentences and causal_claims in {run.lake.root}. See `eci sql` or `eci report`.")
    return options.SOME_FAILED if print_failures(run) else 0
