"""The stage that compares each story with its twins."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eci_assets.lake.table import Row
from eci_assets.lake.tables import synthetic_control as tables
from eci_assets.models.protocols import Vectors
from eci_assets.models.vectors import embed_groups
from eci_assets.pipeline.outcomes import OUTCOMES, outcomes_of
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.pipeline.synthetic_control import (
    CONTROL_GROUPS,
    GROUP,
    INVERTED_OUTCOMES,
    RIDGE_WEIGHTS,
    by_cause,
    treatments_of,
)
from eci_assets.synthetic_control.anonymize import anonymize_events
from eci_assets.synthetic_control.estimate import Contrast, Twin, estimate, expectation_contrast, similarity_contrast
from eci_assets.synthetic_control.outcome_model import OutcomeModel
from eci_assets.verdict import fitted
from eci_assets.verdict.outcomes import Outcome


class _Group(NamedTuple):
    """A treatment's donors and placebos. `place` is its story's in the batch."""

    place: int
    cause_idx: int
    pretreatment: str
    synthetic_outcome: str
    donors: list[Row]
    placebos: list[Row]

    def texts(self, part: str) -> list[str]:
        return [row[part] for row in (*self.donors, *self.placebos)]


class _Pair(NamedTuple):
    group: int
    outcome: Outcome


def _estimand_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    groups = _groups(run, batch)
    numbers = {(group.place, group.cause_idx): number for number, group in enumerate(groups)}
    rows: list[list[Row]] = [[] for _ in batch]
    pairs, decided = [], []
    for place, work in enumerate(batch):
        for outcome in outcomes_of(work):
            for cause_idx in outcome.cause_indices:
                row = {"cause_idx": cause_idx, "effect_idx": outcome.effect_idx, "decision": "indeterminate"}
                rows[place].append(row | {"donors": 0, "placebos": 0})
                if (place, cause_idx) in numbers:
                    pairs.append(_Pair(numbers[place, cause_idx], outcome))
                    decided.append(rows[place][-1])
    if not pairs:
        return rows

    anyway = run.models.judge.finds([(groups[pair.group].synthetic_outcome, pair.outcome.text) for pair in pairs])
    by_model = run.settings.estimation.effect == "outcome_model"
    contrasts = (_expectation_contrasts if by_model else _similarity_contrasts)(run, batch, groups, pairs)
    embedded = embed_groups(
        run.models.embedder, [[group.pretreatment, *group.texts("pretreatment")] for group in groups]
    )
    for row, pair, happens_anyway, contrast in zip(decided, pairs, anyway, contrasts, strict=True):
        group, vectors = groups[pair.group], embedded[pair.group]
        weights = np.array([donor["weight"] for donor in group.donors], np.float32)
        twin = Twin(vectors[0], vectors[1 : 1 + len(weights)], vectors[1 + len(weights) :], weights)
        row |= estimate(twin, contrast, run.settings.estimation.ridge_lambda)._asdict()
        row |= {"donors": len(group.donors), "placebos": len(group.placebos)}
        row["decision"] = "not_causal" if happens_anyway else "causal"
    return rows


def _groups(run: Run, batch: Sequence[Work]) -> list[_Group]:
    groups = []
    for place, (work, treatments) in enumerate(zip(batch, treatments_of(run, batch), strict=True)):
        donors, candidates = by_cause(work, RIDGE_WEIGHTS), by_cause(work, CONTROL_GROUPS)
        synthetic = {row["cause_idx"]: row["text"] for row in work.rows[INVERTED_OUTCOMES.name]}
        for treatment in treatments:
            if (index := treatment.cause_idx) in synthetic:
                spare = [row for row in candidates[index] if row["status"] == "not_needed"]
                placebos = spare[: run.settings.estimation.placebos]
                groups.append(_Group(place, index, treatment.pretreatment, synthetic[index], donors[index], placebos))
    return groups


def _similarity_contrasts(run: Run, batch: Sequence[Work], groups: list[_Group], pairs: list[_Pair]) -> list[Contrast]:
    embedder = run.models.embedder
    observed = embedder.embed([text for (text,) in run.models.writer.anonymize([[p.outcome.text] for p in pairs])])
    outcomes = embed_groups(embedder, [group.texts("outcome") for group in groups])
    contrasts = []
    for pair, own in zip(pairs, observed, strict=True):
        donors, placebos = np.split(outcomes[pair.group], [len(groups[pair.group].donors)])
        contrasts.append(similarity_contrast(np.vstack([own, placebos]), donors))
    return contrasts


def _expectation_contrasts(run: Run, batch: Sequence[Work], groups: list[_Group], pairs: list[_Pair]) -> list[Contrast]:
    embedder = run.models.sentence_embedder
    model = OutcomeModel(fitted.part(run.settings.verdict.reader, fitted.OUTCOME_MODEL))
    interventions = embed_groups(embedder, [group.texts("intervention") for group in groups])
    swaps: dict[tuple[int, Outcome], dict[int, Vectors]] = {}
    for number, outcome in pairs:
        offset = groups[number].cause_idx - outcome.first_cause_idx
        swaps.setdefault((groups[number].place, outcome), {})[offset] = interventions[number]
    stories = [
        anonymize_events([*batch[place].story.events[outcome.first_cause_idx : outcome.effect_idx], outcome.text])
        for place, outcome in swaps
    ]
    expected = {
        question: model.expectations(vectors[:-1], vectors[-1], swaps[question])
        for question, vectors in zip(swaps, embed_groups(embedder, stories), strict=True)
    }
    contrasts = []
    for number, outcome in pairs:
        group = groups[number]
        values = expected[group.place, outcome][group.cause_idx - outcome.first_cause_idx]
        own, donors, placebos = np.split(values, [1, 1 + len(group.donors)])
        contrasts.append(expectation_contrast(np.concatenate([own, placebos]), donors))
    return contrasts


ESTIMANDS = StoryStage(
    table=tables.ESTIMANDS,
    group=GROUP,
    description="Whether the outcome also befalls the twin: the paper's decision, a graded effect and diagnostics.",
    deps=(OUTCOMES, CONTROL_GROUPS, RIDGE_WEIGHTS, INVERTED_OUTCOMES),
    reads=lambda run: (run.settings.estimation, fitted.identity(run.settings.verdict.reader, fitted.OUTCOME_MODEL)),
    compute=_estimand_rows,
)
