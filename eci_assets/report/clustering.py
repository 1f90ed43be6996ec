"""Average-linkage clustering in blocks of neighbours, so that time and memory grow nearly linearly."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from eci_assets.models.protocols import Vectors

BLOCK = 2000
# Each pass cuts other blocks, which joins the clusters that an earlier cut kept apart.
_PASSES = 4


def clusters(vectors: Vectors, min_cosine: float, block: int = BLOCK) -> list[list[int]]:
    """Join two clusters while the mean cosine between their members reaches `min_cosine`."""
    random = np.random.default_rng(0)
    found = [[index] for index in range(len(vectors))]
    means = vectors
    for _ in range(_PASSES):
        sizes = np.array([len(members) for members in found])
        found = [
            [member for place in joined for member in found[rows[place]]]
            for rows in _blocks(means, np.arange(len(found)), block, random)
            for joined in _link(means[rows], sizes[rows], min_cosine)
        ]
        if len(sizes) <= block:
            break
        means = np.array([vectors[members].mean(axis=0) for members in found])
    return found


def _blocks(vectors: Vectors, rows: NDArray, block: int, random: np.random.Generator) -> Iterator[NDArray]:
    """Halve along a direction of wide spread, which seldom passes through a cluster."""
    if len(rows) <= block:
        yield rows
        return
    centred = vectors[rows] - vectors[rows].mean(axis=0)
    along = centred @ (centred.T @ (centred @ random.standard_normal(vectors.shape[1], dtype=np.float32)))
    for half in np.array_split(rows[np.argsort(along, kind="stable")], 2):
        yield from _blocks(vectors, half, block, random)


def _link(means: Vectors, sizes: NDArray, min_cosine: float) -> Iterator[list[int]]:
    """The nearest-neighbour chain. The product of two means is the mean cosine between their members."""
    similarity = means @ means.T
    # Rounding must not make the matrix asymmetric, or the chain could run in a circle.
    similarity = np.maximum(similarity, similarity.T)
    np.fill_diagonal(similarity, -np.inf)
    members = {place: [place] for place in range(len(means))}
    chain: list[int] = []
    while members:
        chain = chain or [next(iter(members))]
        last = chain[-1]
        nearest = int(similarity[last].argmax())
        if similarity[last, nearest] < min_cosine:
            similarity[:, last] = -np.inf
            yield members.pop(chain.pop())
        elif len(chain) > 1 and similarity[last, chain[-2]] == similarity[last, nearest]:
            kept = chain[-2]
            del chain[-2:]
            mixed = (sizes[kept] * similarity[kept] + sizes[last] * similarity[last]) / (sizes[kept] + sizes[last])
            similarity[kept] = similarity[:, kept] = mixed
            similarity[:, last] = -np.inf
            sizes[kept] += sizes[last]
            members[kept] += members.pop(last)
        else:
            chain.append(nearest)
