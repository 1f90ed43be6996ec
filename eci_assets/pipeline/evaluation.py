"""The scoreboard: the baselines, the synthetic control and the verdicts, against the labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eci_assets.baselines.method import baseline, baseline_names
from eci_assets.errors import EciError
from eci_assets.evaluation import copes, metrics
from eci_assets.evaluation.cross_validation import cross_validate
from eci_assets.evaluation.folds import story_folds
from eci_assets.evaluation.scoreboard import Answers, scoreboard
from eci_assets.lake.table import Row
from eci_assets.lake.tables import evaluation as tables
from eci_assets.pipeline.baseline_scores import BASELINE_SCORES
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import Stage, StoryStage, WholeStage
from eci_assets.pipeline.stories import STORIES
from eci_assets.pipeline.verdicts import VERDICTS
from eci_assets.settings import Settings
from eci_assets.story import Story

CHART, RELIABILITY_PLOT = "scoreboard.png", "reliability.png"


class _Product(NamedTuple):
    """A method that is read from one of the main pipeline's tables."""

    stage: StoryStage
    score: str
    is_cause: Callable[[Row], bool]
    sizes: Callable[[Settings], str]


_PRODUCTS = {
    "synthetic_control": _Product(
        ESTIMANDS,
        "effect",
        lambda row: row["decision"] == "causal",
        lambda settings: (
            f"{settings.retrieval.candidates} candidates, up to {settings.filtering.max_donors} donors, "
            f"{settings.embedder.model}, {settings.judge.model}"
        ),
    ),
    "default": _Product(
        VERDICTS, "probability", lambda row: row["is_cause"], lambda settings: f"reader: {settings.verdict.reader}"
    ),
}


def evaluate(run: Run) -> list[Row]:
    """The scoreboard's rows. Unlike its asset, this computes only the chosen methods, and only for labelled stories."""
    sources = _sources(run)
    if not (labelled := _labelled(run)):
        unread = run.reading.failures
        raise EciError(
            f"None of the {len(run.stories):,} stories that were read has labels. Give rows a `cause_idx`, as "
            "docs/evaluation.md shows." + (f" The first row that failed: {unread[0].message}" if unread else "")
        )
    for stage in sources:
        run.materialize(stage, labelled)
    if not scored_stories(run):
        raise EciError(f"Every labelled story failed. The first: {' '.join(run.story_failures(labelled[0]))}")
    narrowed = replace(SCOREBOARD, deps=(STORIES, *sources))
    run.fingerprints[SCOREBOARD.name] = run.fingerprint(narrowed)
    run.materialize(narrowed, labelled)
    return list(run.table(SCOREBOARD).to_pylist())


def scored_stories(run: Run) -> list[Story]:
    """A story that failed for one method is left out for all, so that their figures compare."""
    labelled = _labelled(run)
    failed = {story.key for stage in _sources(run) for story in run.stale(stage, labelled)}
    return [story for story in labelled if story.key not in failed]


def _labelled(run: Run) -> list[Story]:
    return [story for story in run.stories if story.labels]


def _sources(run: Run) -> list[StoryStage]:
    known, chosen = [*baseline_names(), *_PRODUCTS], run.settings.baselines.methods
    if unknown := [name for name in chosen if name not in known]:
        raise EciError(f"There is no method {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return list(dict.fromkeys(_PRODUCTS[name].stage if name in _PRODUCTS else BASELINE_SCORES for name in chosen))


def _baseline_answers(run: Run, name: str, stories: Sequence[Story]) -> Answers:
    method = baseline(name)
    rows = [[row for row in own if row["method"] == name] for own in run.rows(BASELINE_SCORES, stories)]
    scores, decisions = cross_validate(
        [np.array([row["scores"] for row in own], float) for own in rows],
        [story.labels or () for story in stories],
        story_folds(stories, run.settings.baselines.folds),
        method.fit,
        method.threshold,
    )
    distinct = {story.key: own for story, own in zip(stories, rows, strict=True)}
    seconds = sum(row["seconds"] for own in distinct.values() for row in own)
    return Answers(scores, decisions, method.gives_probabilities, seconds, method.sizes(run.settings))


def _product_answers(run: Run, name: str, stories: Sequence[Story]) -> Answers:
    product = _PRODUCTS[name]
    rows = [sorted(own, key=lambda row: row["cause_idx"]) for own in run.rows(product.stage, stories)]
    times = [_cold_seconds(run, stage, stories) for stage in _steps(product.stage)]
    return Answers(
        scores=[np.array([row[product.score] for row in own], float) for own in rows],
        decisions=[np.array([product.is_cause(row) for row in own], float) for own in rows],
        are_probabilities=product.score == "probability",
        seconds=None if None in times else sum(filter(None, times)),
        sizes=product.sizes(run.settings),
    )


def _steps(stage: Stage) -> set[Stage]:
    """What is done for each story on the way to `stage`. Indexing the corpus is not."""
    return {stage}.union(*map(_steps, stage.deps)) if isinstance(stage, StoryStage) else set()


def _cold_seconds(run: Run, stage: Stage, stories: Sequence[Story]) -> float | None:
    """Known if this run, or an earlier evaluation, computed the stage for all of the stories."""
    cache, keys, tally = run.models.cache, sorted({story.key for story in stories}), run.tallies[stage.name]
    key = cache.key("cold seconds", [run.fingerprint(stage), keys])
    if tally.computed >= len(keys):
        cache.put({key: str(tally.seconds * len(keys) / tally.computed).encode()})
    stored = cache.get([key])
    return float(stored[key]) if stored else None


def _build(run: Run) -> list[Row]:
    if not (stories := scored_stories(run)):
        return []
    from eci_assets.evaluation.charts import draw_reliability, draw_scoreboard

    labels = [story.labels or () for story in stories]
    answers = {
        name: (_product_answers if name in _PRODUCTS else _baseline_answers)(run, name, stories)
        for name in run.settings.baselines.methods
    }
    rows = scoreboard(answers, labels)
    draw_scoreboard(rows, copes.PUBLISHED if copes.is_copes(stories) else (), run.folder(SCOREBOARD) / CHART)
    if bins := {
        name: metrics.reliability(own.scores, labels) for name, own in answers.items() if own.are_probabilities
    }:
        draw_reliability(bins, run.folder(SCOREBOARD) / RELIABILITY_PLOT)
    return rows


SCOREBOARD = WholeStage(
    table=tables.SCOREBOARD,
    group="evaluation",
    description="Each method's accuracy on the labelled stories. Its charts lie beside its Parquet file.",
    deps=(STORIES, BASELINE_SCORES, ESTIMANDS, VERDICTS),
    reads=lambda run: (
        run.settings.baselines,
        [run.fingerprint(stage) for stage in _sources(run)],
        [story.key for story in scored_stories(run)],
    ),
    build=_build,
)

STAGES = (BASELINE_SCORES, SCOREBOARD)
