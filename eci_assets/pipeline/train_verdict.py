"""Fits the verdict's parts into a folder, running the stages that the calibration needs."""

import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eci_assets.errors import EciError
from eci_assets.evaluation import metrics
from eci_assets.evaluation.folds import story_folds, wording
from eci_assets.models.vectors import embed_groups
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.outcomes import OUTCOMES
from eci_assets.pipeline.reader_calls import story_readings
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.verdicts import READINGS, evidence_of
from eci_assets.readers.stories import read_stories
from eci_assets.settings import Settings
from eci_assets.story import Failure, Story
from eci_assets.synthetic_control.anonymize import anonymize_events
from eci_assets.synthetic_control.outcome_model import train_outcome_model
from eci_assets.training.adapter import read_recipe
from eci_assets.verdict import fitted
from eci_assets.verdict.calibration import PARTS, Evidence
from eci_assets.verdict.examples import Example, asides, labelled_examples, sharpened, with_aside
from eci_assets.verdict.incident import incident_examples
from eci_assets.verdict.train_calibration import Case, cross_validate, fit_calibration
from eci_assets.verdict.train_reader import INCIDENT_RECIPE, RECIPES, Recipe, train_reader

FEWEST_STORIES = 10
# The bundled stories steady a calibration on few labels. Together they weigh as much as this many of the user's.
_PRIOR_STORIES = 30
_FOR_READER = (fitted.WRITTEN_STORIES, fitted.WRITTEN_CONTRASTS)
_ABLATIONS = (("position",), ("twins",), ("reader",), ("reader", "position"), PARTS)


def train_verdict(settings: Settings, reader_files: Sequence[Path] | None, folder: Path) -> list[dict[str, str]]:
    """Start from the parts that the settings name. Returns the ablation table."""
    written, held_out = _written("train", *_FOR_READER), _written("held_out", *_FOR_READER)
    start = settings.verdict.reader
    refitted = settings.model_copy(
        update={"verdict": settings.verdict.model_copy(update={"reader": str(folder.absolute())})}
    )
    with Run(refitted, publish=False) as run:
        stories = _labelled(run.stories, run.reading.failures)
        folder.mkdir(parents=True, exist_ok=True)
        if reader_files is not None:
            others = [story for file in reader_files for story in _labelled_file(file)]
            # Stories that trained the reader would make it look surer than it is.
            calibrating = {wording(story) for story in (*stories, *held_out)}
            _train_parts(
                run,
                [story for story in (*others, *map(sharpened, written)) if wording(story) not in calibrating],
                start,
                folder,
            )
        elif fitted.part(start, "").resolve() != folder.resolve():
            for name in (fitted.READER, fitted.INCIDENT, fitted.OUTCOME_MODEL):
                fitted.identity(start, name)
                shutil.copyfile(fitted.part(start, name), folder / name)
        own, examples = _cases_with_twins(run, stories), labelled_examples(held_out)
        plain = _cases(run, examples, story_folds(held_out))
        interrupted = _cases(run, _interrupted(examples), story_folds(held_out))
    calibration = fit_calibration([*own, *plain])
    (folder / fitted.CALIBRATION).write_text(calibration.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return [_scores(parts, own, plain, interrupted) for parts in _ABLATIONS]


def _written(split: str, *files: Path) -> list[Story]:
    return [story for file in files for story in read_stories(file).stories if story.columns["split"] == split]


def _labelled_file(file: Path) -> list[Story]:
    reading = read_stories(file)
    return _labelled(reading.stories, reading.failures)


def _labelled(stories: Sequence[Story], failures: Sequence[Failure]) -> list[Story]:
    if failures:
        raise EciError(f"{len(failures)} rows cannot be read. Mend them first. The first: {failures[0].message}")
    labelled = [story for story in stories if story.labels]
    if len({wording(story) for story in labelled}) < FEWEST_STORIES:
        raise EciError(
            f"Training needs {FEWEST_STORIES} stories with `cause_idx` or `cause_scores`, and got {len(labelled)}."
        )
    return labelled


def _train_parts(run: Run, stories: Sequence[Story], start: str, folder: Path) -> None:
    examples, embedder = labelled_examples(stories), run.models.sentence_embedder
    recipe = RECIPES.get(start) or Recipe(**read_recipe(fitted.part(start, fitted.READER)))
    train_reader(examples, recipe, run.settings.hardware, folder / fitted.READER)
    vectors = embed_groups(embedder, [anonymize_events([*example.events, example.outcome]) for example in examples])
    train_outcome_model(vectors, [example.labels for example in examples], folder / fitted.OUTCOME_MODEL)
    incidents = incident_examples(_written("train", fitted.WRITTEN_STORIES, fitted.WRITTEN_REPORTS))
    train_reader(incidents, INCIDENT_RECIPE, run.settings.hardware, folder / fitted.INCIDENT)


def _cases_with_twins(run: Run, stories: Sequence[Story]) -> list[Case]:
    stages = (OUTCOMES, ESTIMANDS, READINGS)
    for stage in stages:
        run.materialize(stage, stories)
    if failures := [message for story in stories for message in run.story_failures(story)]:
        raise EciError(f"{len(failures)} stories failed, so nothing was calibrated. The first: {failures[0]}")
    cases = []
    for work, fold in zip(run.work(stages, stories), story_folds(stories), strict=True):
        ((_, evidence),) = evidence_of(run, work)
        cases.append(Case(evidence, work.story.labels or (), fold))
    return cases


def _cases(run: Run, examples: Sequence[Example], folds: Sequence[int]) -> list[Case]:
    """Without twins, as when a user's corpus has none."""
    readings = story_readings(run, [(example.events, example.outcome) for example in examples])
    return [
        Case(Evidence(*reading, [None] * len(example.events)), example.labels, fold, _PRIOR_STORIES / len(examples))
        for example, reading, fold in zip(examples, readings, folds, strict=True)
    ]


def _interrupted(examples: Sequence[Example]) -> list[Example]:
    generator, pool = random.Random(0), asides(examples)
    foreign = ([aside for aside in pool if aside not in example.events] for example in examples)
    return [
        with_aside(one, generator.choice(some), len(one.events)) for one, some in zip(examples, foreign, strict=True)
    ]


def _scores(parts: Sequence[str], own: list[Case], plain: list[Case], interrupted: list[Case]) -> dict[str, str]:
    cases = [*own, *plain]
    on_own, on_plain, on_interrupted = (cross_validate(cases, some, parts) for some in (own, plain, interrupted))
    labels = [case.labels for case in own]
    causeless = [some.any() for some, case in zip(on_plain.decisions, plain, strict=True) if max(case.labels) < 0.3]
    figures = {
        "free F1": metrics.f1(on_own.decisions, labels),
        "top-k F1": metrics.f1(metrics.top_k(on_own.probabilities, labels), labels),
        "within-position AUC": metrics.within_position_auc(on_own.probabilities, labels),
        "calibration error": metrics.calibration_error(on_own.probabilities, labels),
        "written: F1": metrics.f1(on_plain.decisions, [case.labels for case in plain]),
        "written: aside blamed": np.mean([some[-1] for some in on_interrupted.decisions]),
        "written: cause invented": np.mean(causeless),
    }
    return {"parts": " + ".join(parts), **{name: f"{figure:.3f}" for name, figure in figures.items()}}
