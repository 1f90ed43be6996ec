"""The baselines' scores. They see no labels, and a changed list of methods repeats no model call."""

from collections.abc import Sequence
from itertools import islice

from eci_assets.baselines.method import Calls, Method, Pair, baseline, baseline_names, source_digest
from eci_assets.lake.table import Row
from eci_assets.lake.tables import evaluation as tables
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.pipeline.stories import STORIES
from eci_assets.story import Story


def chosen_baselines(run: Run) -> dict[str, Method]:
    return {name: baseline(name) for name in baseline_names() if name in run.settings.baselines.methods}


def _pairs(story: Story) -> list[Pair]:
    """Only an outcome that is given as an index can have labels."""
    events = story.events[: story.outcome + 1] if isinstance(story.outcome, int) else ()
    return [Pair(events, cause_idx) for cause_idx in range(len(events) - 1)]


def _score_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    by_story = [_pairs(story) for story, _ in batch]
    pairs = [pair for own in by_story for pair in own]
    rows: list[list[Row]] = [[] for _ in batch]
    for name, method in chosen_baselines(run).items():
        calls = Calls(run.models)
        scores = iter(method.score(calls, pairs))
        for story_rows, own in zip(rows, by_story, strict=True):
            story_rows += [
                {
                    "method": name,
                    "cause_idx": cause_idx,
                    "effect_idx": len(own),
                    "scores": pair_scores,
                    "seconds": calls.seconds / len(pairs),
                }
                for cause_idx, pair_scores in enumerate(islice(scores, len(own)))
            ]
    return rows


BASELINE_SCORES = StoryStage(
    table=tables.BASELINE_SCORES,
    group="evaluation",
    description="What each baseline in `baselines.methods` makes of each candidate pair.",
    deps=(STORIES,),
    reads=lambda run: {
        name: (source_digest(name), method.reads(run.models)) for name, method in chosen_baselines(run).items()
    },
    compute=_score_rows,
)
