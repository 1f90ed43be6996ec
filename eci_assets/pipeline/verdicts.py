"""The stages of the default verdict."""

from collections.abc import Sequence

from eci_assets.lake.table import Row
from eci_assets.lake.tables import verdicts as tables
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.outcomes import OUTCOMES, outcomes_of
from eci_assets.pipeline.reader_calls import reader_identity, story_readings
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.verdict import fitted
from eci_assets.verdict.calibration import Calibration, Evidence
from eci_assets.verdict.outcomes import Outcome


def evidence_of(run: Run, work: Work) -> list[tuple[Outcome, Evidence]]:
    readings = {(row["cause_idx"], row["effect_idx"]): row for row in work.rows[READINGS.name]}
    # The calibration knows only the outcome model's scale, so the paper's literal effect gets no weight.
    counted = work.rows[ESTIMANDS.name] if run.settings.estimation.effect == "outcome_model" else []
    effects = {(row["cause_idx"], row["effect_idx"]): row["effect"] for row in counted}
    found = []
    for outcome in outcomes_of(work):
        if pairs := [(cause_idx, outcome.effect_idx) for cause_idx in outcome.cause_indices]:
            log_odds, cohesion = ([readings[pair][name] for pair in pairs] for name in ("log_odds", "cohesion"))
            found.append((outcome, Evidence(log_odds, cohesion, [effects.get(pair) for pair in pairs])))
    return found


def _reading_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    asked = [(place, one) for place, work in enumerate(batch) for one in outcomes_of(work) if one.cause_indices]
    questions = [(batch[place].story.events[one.first_cause_idx : one.effect_idx], one.text) for place, one in asked]
    rows: list[list[Row]] = [[] for _ in batch]
    for (place, outcome), reading in zip(asked, story_readings(run, questions), strict=True):
        rows[place] += [
            {"cause_idx": cause_idx, "effect_idx": outcome.effect_idx, "log_odds": log_odds, "cohesion": cohesion}
            for cause_idx, log_odds, cohesion in zip(outcome.cause_indices, *reading, strict=True)
        ]
    return rows


def _verdict_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    calibration = Calibration.load(fitted.part(run.settings.verdict.reader, fitted.CALIBRATION))

    def rows(outcome: Outcome, evidence: Evidence) -> list[Row]:
        parts, probabilities = calibration.contributions(evidence), calibration.probabilities(evidence).tolist()
        return [
            {
                "cause_idx": cause_idx,
                "effect_idx": outcome.effect_idx,
                "probability": probabilities[place],
                "is_cause": probabilities[place] >= calibration.threshold,
                **{f"from_{part}": float(values[place]) for part, values in parts.items()},
            }
            for place, cause_idx in enumerate(outcome.cause_indices)
        ]

    return [[row for found in evidence_of(run, work) for row in rows(*found)] for work in batch]


READINGS = StoryStage(
    table=tables.READINGS,
    group="verdict",
    description="What a trained reader of the whole story makes of each candidate cause.",
    deps=(OUTCOMES,),
    reads=lambda run: reader_identity(run, fitted.READER),
    compute=_reading_rows,
)

VERDICTS = StoryStage(
    table=tables.VERDICTS,
    group="verdict",
    description="Each pair's calibrated probability, from the reader, the twins and position, with each one's part.",
    deps=(OUTCOMES, ESTIMANDS, READINGS),
    reads=lambda run: fitted.identity(run.settings.verdict.reader, fitted.CALIBRATION),
    compute=_verdict_rows,
)
