"""Small steps on embeddings that several methods take."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from eci_assets.models.protocols import Embedder, Vectors


def embed_groups(embedder: Embedder, groups: Sequence[Sequence[str]]) -> list[Vectors]:
    """A matrix for each group of texts, from one call."""
    texts = [text for group in groups for text in group]
    vectors = embedder.embed(texts) if texts else np.empty((0, 0), np.float32)
    return [vectors[start:end] for start, end in pairwise(accumulate(map(len, groups), initial=0))]


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12), np.float32)
