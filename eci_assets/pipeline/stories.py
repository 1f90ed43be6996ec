"""The input as tables: stories and their events."""

import json
from collections.abc import Sequence
from dataclasses import astuple

from eci_assets.errors import EciError
from eci_assets.lake.table import Row
from eci_assets.lake.tables import stories as tables
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import Built, StoryStage, WholeStage, Work
from eci_assets.terminal import one_line

_NAMED_FAILURES = 3


def require_stories(run: Run) -> None:
    """An input of which nothing can be read, as after a wrong flag, must not take the place of earlier results."""
    if not run.stories:
        if STORIES.name not in run.lake.manifest.tables:
            run.materialize(STORIES)
        reasons = (failure.message for failure in run.reading.failures[:_NAMED_FAILURES])
        raise EciError(f"No story could be read. {one_line(' '.join(reasons))}")


def _story_rows(run: Run) -> list[Row]:
    return [
        {
            "story_id": story.story_id,
            "position": position,
            "text": story.text,
            "labels": story.labels,
            "source": story.source,
            "columns": json.dumps(dict(story.columns), ensure_ascii=False),
            "story_key": story.key,
        }
        for position, story in enumerate(run.stories)
    ]


def _write_stories(run: Run) -> Built:
    file = run.lake.write(tables.STORIES, _story_rows(run), run.folder(STORIES) / "all.parquet")
    return Built([file], run.reading.failures)


def _event_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    return [
        [
            {"event_idx": index, "text": story.text[start:end], "start_char": start, "end_char": end}
            for index, (start, end) in enumerate(story.spans)
        ]
        for story, _ in batch
    ]


STORIES = WholeStage(
    table=tables.STORIES,
    group="input",
    description="The stories or documents that were read. Rows that could not be read are in `failures`.",
    reads=lambda run: (_story_rows(run), [astuple(failure) for failure in run.reading.failures]),
    build=_write_stories,
)

EVENTS = StoryStage(
    table=tables.EVENTS,
    group="input",
    description="Each story's events, in the order of its text.",
    deps=(STORIES,),
    compute=_event_rows,
)
