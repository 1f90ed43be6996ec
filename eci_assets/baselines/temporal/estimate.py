"""The estimand of ROCK and COLA: how much more an event precedes the outcome than its matched interventions do."""

from collections.abc import Sequence

import numpy as np

from eci_assets.evaluation import metrics
from eci_assets.evaluation.cross_validation import Scorer
from eci_assets.evaluation.metrics import ByStory, Floats

# The values of eps to choose from. Distances shrink as covariates are added, so the range is wide.
EPSILONS = (0.0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, np.inf)
_LEAST_PROBABILITY = 1e-9


def effects(covariates: Floats, outcome: Floats) -> list[float]:
    """The score under each of `EPSILONS`. Of the texts compared, the first is the event and the rest alter it.

    `covariates[n, j]` is the probability that covariate n precedes text j. `outcome[j]` holds the probabilities
    that the outcome precedes and follows text j.
    """
    propensities = covariates / np.maximum(covariates[:, :1], _LEAST_PROBABILITY)
    distances = np.linalg.norm(propensities - propensities[:, :1], axis=0) / len(covariates)
    leads = outcome[:, 1] / np.maximum(outcome.sum(axis=1), _LEAST_PROBABILITY)
    controls = (leads[(distances > 0) & (distances < eps)] for eps in EPSILONS)
    return [float(leads[0] - (kept.mean() if len(kept) else 0)) for kept in controls]


def choose_eps(scores: Sequence[Floats], labels: ByStory) -> Scorer:
    """The one with the best top-k F1."""

    def top_k_f1(column: int) -> float:
        return metrics.f1(metrics.top_k([story[:, column] for story in scores], labels), labels)

    best = max(range(len(EPSILONS)), key=top_k_f1)
    return lambda story: story[:, best]
