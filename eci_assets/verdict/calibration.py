"""The logistic model that turns the reader's score, the twins' effect and position into a probability."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eci_assets.errors import EciError
from eci_assets.section import Section

PARTS = ("reader", "twins", "position")

Floats = NDArray[np.float64]


class Evidence(NamedTuple):
    """What is known of each candidate cause of one outcome, in the story's order. No twin is an effect of None."""

    log_odds: Sequence[float]
    cohesion: Sequence[float]
    effects: Sequence[float | None]

    def features(self) -> dict[str, Floats]:
        log_odds = np.array(self.log_odds)
        distance = np.arange(len(log_odds), 0, -1)
        # People name the best cause there is, so an event's standing among the others counts too.
        standing = log_odds - np.logaddexp.reduce(log_odds)
        return {
            "reader": np.stack([log_odds, standing, np.array(self.cohesion)], axis=1),
            "twins": np.array([[effect or 0.0] for effect in self.effects]),
            # They also favour the two nearest events, and the one that opens the story.
            "position": np.stack([distance <= 2, distance == 1, distance == len(log_odds)], axis=1).astype(float),
        }


class Calibration(Section):
    weights: dict[str, list[float]]
    base_rate: float
    threshold: float

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValueError as error:
            raise EciError(f"{path} is not a calibration. Make it again with `eci train verdict`.") from error

    def contributions(self, evidence: Evidence) -> dict[str, Floats]:
        """Each part of each pair's log-odds."""
        features = evidence.features()
        parts = {part: features[part] @ weights for part, weights in self.weights.items()}
        return parts | {"base_rate": np.full(len(evidence.log_odds), self.base_rate)}

    def probabilities(self, evidence: Evidence) -> Floats:
        return np.asarray(1 / (1 + np.exp(-np.sum(list(self.contributions(evidence).values()), axis=0))))
