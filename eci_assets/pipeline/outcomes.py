"""The stage that decides what is to be explained."""

from collections.abc import Sequence

from eci_assets.lake.table import Row
from eci_assets.lake.tables import stories as tables
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.pipeline.stories import EVENTS
from eci_assets.verdict import fitted
from eci_assets.verdict.incident import main_incidents
from eci_assets.verdict.outcomes import Outcome, choose_outcomes


def outcomes_of(work: Work) -> list[Outcome]:
    return [Outcome(**row) for row in work.rows[OUTCOMES.name]]


def _outcome_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    open_ended = [story for story, _ in batch if story.outcome == "auto" and len(story.events) > 2]
    finder = fitted.part(run.settings.verdict.reader, fitted.INCIDENT)
    found = main_incidents([story.events for story in open_ended], run.models.sentence_embedder, finder)
    incidents = {story.key: index for story, index in zip(open_ended, found, strict=True)}
    reach = run.settings.verdict.graph_reach
    return [[one._asdict() for one in choose_outcomes(story, incidents.get(story.key), reach)] for story, _ in batch]


OUTCOMES = StoryStage(
    table=tables.OUTCOMES,
    group="input",
    description="What is explained in each story: the event that was asked for, or else its main incident.",
    deps=(EVENTS,),
    reads=lambda run: (run.settings.verdict.graph_reach, fitted.identity(run.settings.verdict.reader, fitted.INCIDENT)),
    compute=_outcome_rows,
)
