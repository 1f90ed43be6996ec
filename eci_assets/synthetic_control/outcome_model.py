"""The outcome model of augmented synthetic control: how strongly a run of events makes one expect an outcome.

Each event gives the outcome some support, by a linear model of sentence embeddings. Supports add up, so an
event matters less when other events already lead to the outcome.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from eci_assets.atomic import replacing
from eci_assets.models.protocols import Vectors
from eci_assets.models.vectors import unit

_CONTEXT_EVENTS = 4


class OutcomeModel:
    def __init__(self, path: Path) -> None:
        self._weights = load_file(path)["weights"]

    def supports(self, events: Vectors, outcome: Vectors) -> Vectors:
        return np.asarray(_features(events, _contexts(events), outcome) @ self._weights)

    def expectations(self, events: Vectors, outcome: Vectors, replacements: dict[int, Vectors]) -> dict[int, Vectors]:
        """For each place: the outcome's log-expectation as the story stands, then with each replacement there."""
        supports, contexts = self.supports(events, outcome), _contexts(events)
        result = {}
        for place, others in replacements.items():
            rest = np.logaddexp.reduce(np.delete(supports, place), initial=-np.inf)
            swapped = _features(others, np.broadcast_to(contexts[place], others.shape), outcome) @ self._weights
            result[place] = np.logaddexp(rest, np.append(supports[place], swapped))
        return result


def train_outcome_model(stories: Sequence[Vectors], labels: Sequence[Sequence[float]], path: Path) -> None:
    """Each story's last vector is its outcome. Fitted on differences within a story, as effects are."""
    from sklearn.linear_model import Ridge

    features = [_features(story[:-1], _contexts(story[:-1]), story[-1]) for story in stories]
    # On the scale of log-odds, near which a probability of a half moves by a quarter.
    targets = np.concatenate([4 * (np.array(some) - np.mean(some)) for some in labels])
    model = Ridge(alpha=30, fit_intercept=False).fit(
        np.vstack([rows - rows.mean(axis=0) for rows in features]), targets
    )
    with replacing(path) as draft:
        save_file({"weights": model.coef_.astype(np.float32)}, draft)


def _contexts(events: Vectors) -> Vectors:
    return unit(np.array([events[max(0, place - _CONTEXT_EVENTS) : place].sum(axis=0) for place in range(len(events))]))


def _features(events: Vectors, contexts: Vectors, outcome: Vectors) -> Vectors:
    # The factors put the three kinds of feature on one scale for the ridge penalty.
    cosines = np.stack([events @ outcome, contexts @ outcome, (contexts * events).sum(axis=1)], axis=1)
    return np.hstack([3 * cosines, events, 12 * events * outcome])
