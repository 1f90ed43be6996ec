"""Turns each method's answers into the scoreboard's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eci_assets.evaluation import metrics
from eci_assets.evaluation.metrics import ByStory, Floats

ALL, HARD = "all", "hard_rebuilt"
FREE, TOP_K = "free", "top-k"
HARD_METHOD = "direct"
HARD_FALSE_POSITIVES = 3


@dataclass(frozen=True)
class Answers:
    """One method's answers, by story. A NaN score is a pair that it left undecided."""

    scores: Sequence[Floats]
    decisions: Sequence[Floats]
    are_probabilities: bool
    seconds: float | None
    sizes: str


def scoreboard(answers: Mapping[str, Answers], labels: ByStory) -> list[dict[str, Any]]:
    subsets = {ALL: list(range(len(labels))), HARD: hard_stories(answers, labels)}
    return [
        {"method": method, "subset": subset, **row}
        for subset, places in subsets.items()
        if places
        for method, own in answers.items()
        for row in _rows(own, labels, places)
    ]


def hard_stories(answers: Mapping[str, Answers], labels: ByStory) -> list[int]:
    """The stories in which direct prompting blames several events wrongly."""
    if HARD_METHOD not in answers:
        return []
    stories = enumerate(zip(answers[HARD_METHOD].decisions, labels, strict=True))
    return [place for place, (called, own) in stories if called[~metrics.causes(own)].sum() >= HARD_FALSE_POSITIVES]


def _rows(answers: Answers, all_labels: ByStory, places: Sequence[int]) -> list[dict[str, Any]]:
    labels, scores = [all_labels[place] for place in places], [answers.scores[place] for place in places]
    shared = {
        "stories": len(places),
        "pairs": sum(map(len, scores)),
        "coverage": float(np.mean(~np.isnan(np.concatenate(scores)))),
        "seconds": answers.seconds,
        "sizes": answers.sizes,
        **_measure("auc", scores, labels),
        **_measure("within_position_auc", scores, labels),
        **(_measure("calibration_error", scores, labels) if answers.are_probabilities else {}),
    }
    chosen = {FREE: [answers.decisions[place] for place in places], TOP_K: metrics.top_k(scores, labels)}
    return [
        {
            "protocol": protocol,
            **_measure("precision", decisions, labels),
            **_measure("recall", decisions, labels),
            **_measure("f1", decisions, labels),
            **shared,
        }
        for protocol, decisions in chosen.items()
    ]


def _measure(name: str, values: ByStory, labels: ByStory) -> dict[str, float | None]:
    metric: metrics.Metric = getattr(metrics, name)
    figures = zip(
        (name, f"{name}_low", f"{name}_high"), (metric(values, labels), *metric.interval(values, labels)), strict=True
    )
    return {column: None if np.isnan(figure) else figure for column, figure in figures}
