"""Step 7: the estimand, and the diagnostics that say how far to trust it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eci_assets.models.protocols import Vectors
from eci_assets.synthetic_control.weigh import merge, ridge_weights


class Twin(NamedTuple):
    """Embedded pretreatments. The placebos are untreated candidates that the control group had no room for."""

    study: Vectors
    donors: Vectors
    placebos: Vectors
    weights: Vectors


class Estimate(NamedTuple):
    effect: float
    pretreatment_fit: float
    uniform_fit: float
    effect_low: float | None
    effect_high: float | None
    placebo_p: float | None


# The effect on one unit (0 is the story, the others are the placebos), given the donors' weights.
Contrast = Callable[[int, Vectors], float]


def similarity_contrast(unit_outcomes: Vectors, donor_outcomes: Vectors) -> Contrast:
    """The paper's comparison, graded: the cosine distance from the twin's outcome to the observed one."""
    return lambda unit, weights: float(1 - merge(weights, donor_outcomes) @ unit_outcomes[unit])


def expectation_contrast(unit_expectations: Vectors, donor_expectations: Vectors) -> Contrast:
    """The outcome's log-expectation with the unit's event, less its weighted mean with the donors' in that place."""

    def contrast(unit: int, weights: Vectors) -> float:
        # Ridge weights can be negative and need not sum to 1, and a mean needs both.
        shares = np.maximum(weights, 1e-9 * (weights != 0))
        return float(unit_expectations[unit] - shares @ donor_expectations / max(float(shares.sum()), 1e-12))

    return contrast


def estimate(twin: Twin, contrast: Contrast, ridge_lambda: float) -> Estimate:
    effect = contrast(0, twin.weights)
    count = len(twin.donors)
    refitted = (ridge_weights(twin.study, np.delete(twin.donors, out, axis=0), ridge_lambda) for out in range(count))
    left_out = [contrast(0, np.insert(weights, out, 0)) for out, weights in enumerate(refitted)] if count > 1 else []
    placebo_weights = list(ridge_weights(twin.placebos.T, twin.donors, ridge_lambda).T) if len(twin.placebos) else []
    placebos = [contrast(unit, weights) for unit, weights in enumerate(placebo_weights, start=1)]
    return Estimate(
        effect=effect,
        pretreatment_fit=float(merge(twin.weights, twin.donors) @ twin.study),
        uniform_fit=float(merge(np.ones(count), twin.donors) @ twin.study),
        effect_low=min(left_out, default=None),
        effect_high=max(left_out, default=None),
        placebo_p=(1 + sum(placebo >= effect for placebo in placebos)) / (1 + len(placebos)) if placebos else None,
    )
