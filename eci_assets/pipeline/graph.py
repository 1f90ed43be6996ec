"""Every stage, each after those it depends on."""

from eci_assets.pipeline import claims, corpus, evaluation, report
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.outcomes import OUTCOMES
from eci_assets.pipeline.stage import Stage
from eci_assets.pipeline.stories import EVENTS, STORIES
from eci_assets.pipeline.synthetic_control import CANDIDATES, CONTROL_GROUPS, INVERTED_OUTCOMES, RIDGE_WEIGHTS
from eci_assets.pipeline.verdicts import READINGS, VERDICTS

STAGES: tuple[Stage, ...] = (
    STORIES,
    EVENTS,
    OUTCOMES,
    *corpus.STAGES,
    CANDIDATES,
    CONTROL_GROUPS,
    RIDGE_WEIGHTS,
    INVERTED_OUTCOMES,
    ESTIMANDS,
    READINGS,
    VERDICTS,
    *claims.STAGES,
    *report.STAGES,
    *evaluation.STAGES,
)
