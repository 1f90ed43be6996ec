"""Distances to the outcome, ranked by how often the other stories have a cause there."""

from collections.abc import Sequence

import numpy as np

from eci_assets.baselines.method import Method
from eci_assets.evaluation.cross_validation import Scorer
from eci_assets.evaluation.metrics import ByStory, Floats, flatten


def _fit_rates(distances: Sequence[Floats], labels: ByStory) -> Scorer:
    pairs = flatten([story[:, 0] for story in distances], labels)
    # One more entry stands for every distance that was not seen. A rare distance leans to the overall rate.
    size = pairs.distance.max() + 2
    found, seen = np.bincount(pairs.distance, pairs.causes, size), np.bincount(pairs.distance, minlength=size)
    rates = (found + pairs.causes.mean()) / (seen + 1)
    # A rate falls when its fold holds many causes, which would put within-position AUC below chance. A rank holds.
    ranks = np.searchsorted(np.sort(-rates[1:-1]), -rates)
    return lambda story: -ranks[np.minimum(story[:, 0].astype(int), size - 1)].astype(float)


METHOD = Method(score=lambda calls, pairs: [[pair.distance] for pair in pairs], fit=_fit_rates)
