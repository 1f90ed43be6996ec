"""Cuts stories into batches, and keeps one story's failure from the others."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from eci_assets.errors import StoryError
from eci_assets.lake.table import Row
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.story import Story

if TYPE_CHECKING:
    from eci_assets.pipeline.run import Run

# Enough to fill the models' batches; little enough that a kill loses seconds.
EVENTS_PER_BATCH = 200


class Answer(NamedTuple):
    """Rows and failure messages, by story key."""

    rows: dict[str, Sequence[Row]]
    failures: dict[str, str]


def story_batches(stories: Sequence[Story]) -> Iterator[list[Story]]:
    batch: list[Story] = []
    events = 0
    for story in stories:
        if batch and events + len(story.spans) > EVENTS_PER_BATCH:
            yield batch
            batch, events = [], 0
        batch.append(story)
        events += len(story.spans)
    if batch:
        yield batch


def answer_batch(run: "Run", stage: StoryStage, batch: Sequence[Work]) -> Answer:
    """A failed batch is halved until the failing stories stand alone. The cache makes the repeats cheap."""
    try:
        return Answer(dict(zip((work.story.key for work in batch), stage.compute(run, batch), strict=True)), {})
    except StoryError as error:
        if len(batch) == 1:
            return Answer({}, {batch[0].story.key: str(error)})
    middle = len(batch) // 2
    first, second = answer_batch(run, stage, batch[:middle]), answer_batch(run, stage, batch[middle:])
    return Answer(first.rows | second.rows, first.failures | second.failures)
