"""Fits the calibration, and scores it and its parts by cross-validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from eci_assets.evaluation import metrics
from eci_assets.verdict.calibration import PARTS, Calibration, Evidence, Floats

_PENALTY = 1.0


class Case(NamedTuple):
    evidence: Evidence
    labels: Sequence[float]
    fold: int
    weight: float = 1.0


class Predictions(NamedTuple):
    probabilities: list[Floats]
    decisions: list[Floats]


def fit_calibration(cases: Sequence[Case], parts: Sequence[str] = PARTS) -> Calibration:
    """No weight may be negative: evidence for a cause must never count against it."""
    features = [case.evidence.features() for case in cases]
    blocks = [np.vstack([one[part] for one in features]) for part in parts]
    inputs = np.hstack([np.ones((len(blocks[0]), 1)), *blocks])
    causes = metrics.causes(np.concatenate([case.labels for case in cases]))
    counts = np.concatenate([np.full(len(case.labels), case.weight) for case in cases])

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds, penalized = inputs @ weights, np.append(0, weights[1:])
        value = counts @ (np.logaddexp(0, log_odds) - log_odds * causes) + _PENALTY * penalized @ penalized / 2
        return value, inputs.T @ (counts * (expit(log_odds) - causes)) + _PENALTY * penalized

    bounds = [(None, None)] + [(0, None)] * (inputs.shape[1] - 1)
    base_rate, *fitted = minimize(loss, np.zeros(inputs.shape[1]), jac=True, bounds=bounds).x.round(4).tolist()
    remaining = iter(fitted)
    weights = {part: [next(remaining) for _ in block.T] for part, block in zip(parts, blocks, strict=True)}
    probabilities = expit(inputs @ [base_rate, *fitted])
    return Calibration(weights=weights, base_rate=base_rate, threshold=_threshold(probabilities, counts))


def cross_validate(cases: Sequence[Case], scored: Sequence[Case], parts: Sequence[str]) -> Predictions:
    """Each of `scored` is judged by a calibration, threshold included, from the other folds of `cases`."""
    folds = {case.fold for case in scored}
    models = {fold: fit_calibration([case for case in cases if case.fold != fold], parts) for fold in folds}
    probabilities = [models[case.fold].probabilities(case.evidence) for case in scored]
    return Predictions(
        probabilities,
        [(some >= models[case.fold].threshold).astype(float) for some, case in zip(probabilities, scored, strict=True)],
    )


def _threshold(probabilities: Floats, counts: Floats) -> float:
    """Where the expected F1 peaks. That needs no labels, so it does not chase their noise."""
    order = np.argsort(-probabilities)
    hits, called = (probabilities * counts)[order].cumsum(), counts[order].cumsum()
    return round(float(probabilities[order][(2 * hits / (called + hits[-1])).argmax()]), 4)
