"""Finds a document's main incident, since reports tend to end with an aftermath or an action item.

A linear model scores each event by its embedding, its neighbours' and its place. The best one is the outcome.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from eci_assets.atomic import replacing
from eci_assets.models.protocols import Embedder, Vectors
from eci_assets.models.vectors import embed_groups
from eci_assets.story import Story


def main_incidents(stories: Sequence[Sequence[str]], embedder: Embedder, path: Path) -> list[int]:
    """Never the first event, which has no candidate causes."""
    weights = load_file(path)["weights"]
    return [1 + int(np.argmax(_features(vectors) @ weights)) for vectors in embed_groups(embedder, stories)]


def train_incident_finder(stories: Sequence[Story], embedder: Embedder, path: Path) -> None:
    """Each story's outcome is the index of its main incident."""
    from sklearn.linear_model import LogisticRegression

    incidents = [int(story.outcome) for story in stories]
    features = [_features(vectors) for vectors in embed_groups(embedder, [story.events for story in stories])]
    # Ranking by pairs: the incident against each other event of its story.
    gaps = np.concatenate(
        [rows[index - 1] - np.delete(rows, index - 1, axis=0) for rows, index in zip(features, incidents, strict=True)]
    )
    signs = np.resize([1, -1], len(gaps))
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=500).fit(gaps * signs[:, None], signs)
    with replacing(path) as draft:
        save_file({"weights": model.coef_[0].astype(np.float32)}, draft)


def _features(vectors: Vectors) -> Vectors:
    """One row for each event but the first."""
    following = np.vstack([vectors[2:], np.zeros_like(vectors[:1])])
    # In a short text the ending is usually the point. In a long one it says little.
    is_last = np.arange(1, len(vectors))[:, None] == len(vectors) - 1
    place = np.linspace(0, 1, len(vectors))[1:, None]
    position = np.hstack([is_last / len(vectors), place / 2, place * np.log(len(vectors)) / 4])
    return np.hstack([vectors[1:], vectors[:-1] / 2, following / 2, position]).astype(np.float32)
