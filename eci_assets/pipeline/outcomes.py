"""The stage that decides what is to be explained."""

from collections.abc import Sequence

from eci_assets.lake.table import Row
from eci_assets.lake.tables import stories as tables
from eci_assets.pipeline.reader_calls import reader_identity, reader_log_odds
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.pipeline.stories import EVENTS
from eci_assets.verdict import fitted
from eci_assets.verdict.incident import QUESTION, main_incident
from eci_assets.verdict.outcomes import Outcome, choose_outcomes


def outcomes_of(work: Work) -> list[Outcome]:
    return [Outcome(**row) for row in work.rows[OUTCOMES.name]]


def _outcome_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    open_ended = [story for story, _ in batch if story.outcome == "auto" and len(story.events) > 2]
    answers = reader_log_odds(run, fitted.INCIDENT, [(story.events, QUESTION) for story in open_ended])
    incidents = {story.key: main_incident(log_odds) for story, log_odds in zip(open_ended, answers, strict=True)}
    reach = run.settings.verdict.graph_reach
    return [[one._asdict() for one in choose_outcomes(story, incidents.get(story.key), reach)] for story, _ in batch]


OUTCOMES = StoryStage(
    table=tables.OUTCOMES,
    group="input",
    description="What is explained in each story: the event that was asked for, or else its main incident.",
    deps=(EVENTS,),
    reads=lambda run: (run.settings.verdict.graph_reach, reader_identity(run, fitted.INCIDENT)),
    compute=_outcome_rows,
)
