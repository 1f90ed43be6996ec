"""Step 5: the weights that make the donors' pretreatments add up to the story's (the paper's equation 4)."""

import numpy as np
from numpy.typing import ArrayLike

from eci_assets.models.protocols import Vectors
from eci_assets.models.vectors import unit


def ridge_weights(study: Vectors, donors: Vectors, ridge_lambda: float) -> Vectors:
    """Minimise |study - weights @ donors|² + lambda |weights|², with no intercept."""
    gram = donors.astype(np.float64) @ donors.T + ridge_lambda * np.eye(len(donors))
    # Least squares, since a lambda of 0 leaves the system singular when donors repeat.
    return np.linalg.lstsq(gram, donors @ study, rcond=1e-7)[0].astype(np.float32)


def merge(weights: ArrayLike, vectors: Vectors) -> Vectors:
    """The twin's vector (equation 5), at unit length, as inverters and cosines need it."""
    return unit(np.asarray(weights, np.float32) @ vectors)
