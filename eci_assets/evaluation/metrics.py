"""Metrics over pairs, with intervals bootstrapped by story.

Values and labels come as one list a story, with one entry for each event before the outcome, in order. A label
above 0.5 is a cause. A NaN score is no answer, and ranks last. A metric that is undefined on its input is NaN.

    f1(decisions, labels)    f1(top_k(scores, labels), labels)    auc.interval(scores, labels)
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
ByStory = Sequence[ArrayLike]

RESAMPLES = 1000
CALIBRATION_BINS = 10
_WEIGHTS_AT_ONCE = 2_000_000


class Pairs(NamedTuple):
    values: Floats
    causes: NDArray[np.bool_]
    story: NDArray[np.intp]
    # 1 for the event just before the outcome.
    distance: NDArray[np.intp]


class Bin(NamedTuple):
    probability: float
    cause_rate: float
    pairs: int


def causes(labels: ArrayLike) -> NDArray[np.bool_]:
    return np.asarray(labels, dtype=float) > 0.5


def flatten(values: ByStory, labels: ByStory) -> Pairs:
    sizes = np.array([np.size(story) for story in labels], dtype=np.intp)
    if [np.size(story) for story in values] != sizes.tolist():
        raise ValueError("Each story needs as many values as labels.")
    story = np.repeat(np.arange(len(sizes)), sizes)
    flat_values, flat_labels = (np.concatenate([np.zeros(0), *column]) for column in (values, labels))
    return Pairs(flat_values, causes(flat_labels), story, np.cumsum(sizes)[story] - np.arange(len(story)))


class Metric:
    """Made from a function of the pairs and of rows of weights, each row counting how often each pair was drawn."""

    def __init__(self, weighted: Callable[[Pairs, Floats], Floats]) -> None:
        self.weighted = weighted

    def __call__(self, values: ByStory, labels: ByStory) -> float:
        pairs = flatten(values, labels)
        return float(self.weighted(pairs, np.ones((1, len(pairs.story))))[0])

    def bootstrap(self, values: ByStory, labels: ByStory, resamples: int = RESAMPLES) -> Floats:
        """Every call draws the same stories, so two methods' results can be subtracted for a paired interval."""
        pairs, stories, generator = flatten(values, labels), len(labels), np.random.default_rng(0)
        step = max(1, _WEIGHTS_AT_ONCE // max(1, len(pairs.story)))
        results = []
        for start in range(0, resamples, step):
            draws = generator.multinomial(stories, np.full(stories, 1 / stories), min(step, resamples - start))
            results.append(self.weighted(pairs, draws.astype(float)[:, pairs.story]))
        return np.concatenate(results)

    def interval(self, values: ByStory, labels: ByStory) -> tuple[float, float]:
        return central_interval(self.bootstrap(values, labels))


def central_interval(draws: Floats) -> tuple[float, float]:
    """The middle 95% of the draws that are defined."""
    defined = draws[~np.isnan(draws)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def top_k(scores: ByStory, labels: ByStory) -> list[Floats]:
    """How far each event is among its story's k best, k being the story's number of causes.

    Events tied at the cut share the places left, which is the mean over every way to break the tie.
    """
    chosen = []
    for story_scores, story_labels in zip(scores, labels, strict=True):
        _, level, tied = np.unique(-_ranked(story_scores), return_inverse=True, return_counts=True)
        places_left = causes(story_labels).sum() - (np.cumsum(tied) - tied)
        chosen.append(np.clip(places_left / tied, 0, 1)[level])
    return chosen


@Metric
def precision(pairs: Pairs, weights: Floats) -> Floats:
    """Of decisions, which may be fractions. 0 when nothing is called a cause."""
    return _ratio(weights @ (pairs.values * pairs.causes), weights @ pairs.values, 0)


@Metric
def recall(pairs: Pairs, weights: Floats) -> Floats:
    return _ratio(weights @ (pairs.values * pairs.causes), weights @ pairs.causes, 0)


@Metric
def f1(pairs: Pairs, weights: Floats) -> Floats:
    return _ratio(2 * (weights @ (pairs.values * pairs.causes)), weights @ (pairs.values + pairs.causes), 0)


@Metric
def auc(pairs: Pairs, weights: Floats) -> Floats:
    """The chance that a cause scores above a non-cause, a tie counting half."""
    if not len(pairs.values):
        return np.full(len(weights), np.nan)
    order = np.argsort(_ranked(pairs.values))
    _, starts = np.unique(_ranked(pairs.values)[order], return_index=True)
    weights, is_cause = weights[:, order], pairs.causes[order]
    positive, negative = (np.add.reduceat(weights * side, starts, axis=1) for side in (is_cause, ~is_cause))
    wins = (positive * (np.cumsum(negative, axis=1) - negative / 2)).sum(axis=1)
    return _ratio(wins, positive.sum(axis=1) * negative.sum(axis=1), np.nan)


@Metric
def within_position_auc(pairs: Pairs, weights: Floats) -> Floats:
    """The mean AUC over the distances to the outcome that have both causes and non-causes."""
    total, defined = np.zeros(len(weights)), np.zeros(len(weights))
    for distance in np.intersect1d(pairs.distance[pairs.causes], pairs.distance[~pairs.causes]):
        here = pairs.distance == distance
        areas = auc.weighted(Pairs._make(column[here] for column in pairs), weights[:, here])
        total += np.nan_to_num(areas)
        defined += ~np.isnan(areas)
    return _ratio(total, defined, np.nan)


@Metric
def calibration_error(pairs: Pairs, weights: Floats) -> Floats:
    """Expected calibration error of probabilities, over bins of equal width."""
    gaps = np.eye(CALIBRATION_BINS)[_bins(pairs.values)] * (pairs.values - pairs.causes)[:, None]
    return _ratio(np.abs(weights @ gaps).sum(axis=1), weights.sum(axis=1), np.nan)


def reliability(probabilities: ByStory, labels: ByStory) -> list[Bin]:
    """The bins of `calibration_error` that hold a pair."""
    pairs = flatten(probabilities, labels)
    bins = _bins(pairs.values)
    members = (bins == number for number in np.unique(bins))
    return [Bin(float(pairs.values[it].mean()), float(pairs.causes[it].mean()), int(it.sum())) for it in members]


def best_threshold(scores: ByStory, labels: ByStory) -> float:
    """The threshold at which `score >= threshold` has the highest F1: midway between two scores, or infinite."""
    pairs = flatten(scores, labels)
    answered = ~np.isnan(pairs.values)
    if not (answered & pairs.causes).any():
        return np.inf
    negated, level, called = np.unique(-pairs.values[answered], return_inverse=True, return_counts=True)
    found = np.cumsum(np.bincount(level, pairs.causes[answered]))
    best = int(np.argmax(found / (np.cumsum(called) + pairs.causes.sum())))
    return float(-negated[best : best + 2].mean()) if best + 1 < len(negated) else -np.inf


def _ranked(scores: ArrayLike) -> Floats:
    values = np.asarray(scores, dtype=float)
    return np.where(np.isnan(values), -np.inf, values)


def _bins(probabilities: Floats) -> NDArray[np.intp]:
    return np.minimum((probabilities * CALIBRATION_BINS).astype(np.intp), CALIBRATION_BINS - 1)


def _ratio(above: Floats, below: Floats, undefined: float) -> Floats:
    return np.divide(above, below, out=np.full(len(below), undefined, dtype=float), where=below > 0)
