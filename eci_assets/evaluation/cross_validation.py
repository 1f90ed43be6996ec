"""Fits whatever a method learns from labels on other stories than the ones that it is scored on."""

from collections.abc import Callable, Sequence

import numpy as np

from eci_assets.evaluation.metrics import ByStory, Floats, best_threshold

# Turns a story's table, with a row for each pair, into one score a pair.
Scorer = Callable[[Floats], Floats]
Fit = Callable[[Sequence[Floats], ByStory], Scorer]


def only_score(tables: Sequence[Floats], labels: ByStory) -> Scorer:
    return lambda story: story[:, 0]


def cross_validate(
    tables: Sequence[Floats], labels: ByStory, folds: Sequence[int], fit: Fit, threshold: float | None
) -> tuple[list[Floats], list[Floats]]:
    """Each story's scores and decisions. With nothing to fit on, a method that needs fitting gives no answer."""
    scores = [np.full(len(story), np.nan) for story in tables]
    decisions = [np.zeros(len(story)) for story in tables]
    for fold in set(folds):
        others = [place for place, own in enumerate(folds) if own != fold]
        if not others and (threshold is None or fit is not only_score):
            break
        seen, seen_labels = [tables[place] for place in others], [labels[place] for place in others]
        scorer = fit(seen, seen_labels)
        least = best_threshold([scorer(story) for story in seen], seen_labels) if threshold is None else threshold
        for place in (place for place, own in enumerate(folds) if own == fold):
            scores[place] = scorer(tables[place])
            decisions[place] = (scores[place] >= least).astype(float)
    return scores, decisions
