"""Keeps the k best documents of each query while their scores stream past."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from eci_assets.synthetic_control.bm25_segment import Integers
from eci_assets.synthetic_control.bm25_weights import Floats

Precision = type[np.floating]
# Document numbers and their scores, best first; of two with one score, the earlier document.
Ranking = tuple[Integers, Floats]


class Best:
    """Only scores above zero count. Documents must be offered in order."""

    def __init__(self, queries: int, k: int, precision: Precision) -> None:
        self._k = k
        self._to_beat = np.zeros(queries, precision)
        self._found = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, precision))]
        self._unsorted = 0

    def offer(self, first_query: int, first_document: int, scores: Floats) -> None:
        to_beat = self._to_beat[first_query : first_query + len(scores)]
        documents = scores.shape[1]
        groups = 4 * self._k
        if documents >= groups and not to_beat.all():
            # The k-th best of the groups' maxima is a cheap lower bound of the k-th best score.
            maxima = scores[:, : documents - documents % groups].reshape(len(scores), -1, groups).max(axis=1)
            bounds = np.partition(maxima, -self._k)[:, -self._k]
            np.maximum(to_beat, np.nextafter(bounds, 0), out=to_beat)
        cells = np.flatnonzero(scores > to_beat[:, None])
        rows = cells // documents
        self._found.append((rows + first_query, cells - rows * documents + first_document, scores.take(cells)))
        self._unsorted += len(cells)
        if self._unsorted > 3 * self._k * len(self._to_beat):
            self._prune()

    def rankings(self) -> list[Ranking]:
        queries, documents, scores = self._prune()
        rankings: list[Ranking] = []
        for start, end in self._runs(queries):
            order = (-scores[start:end]).argsort(kind="stable")[: self._k] + start
            rankings.append((documents[order], scores[order]))
        return rankings

    def _prune(self) -> tuple[Integers, Integers, Floats]:
        """Raise each query's bar to its k-th best score, and keep what reaches it, grouped by query."""
        queries, documents, scores = map(np.concatenate, zip(*self._found, strict=True))
        order = np.argsort(queries, kind="stable")
        queries, scores = queries[order], scores[order]
        for query, (start, end) in enumerate(self._runs(queries)):
            if end - start >= self._k:
                self._to_beat[query] = np.sort(scores[start:end])[-self._k]
        kept = np.flatnonzero(scores >= self._to_beat[queries])
        self._found, self._unsorted = [(queries[kept], documents[order[kept]], scores[kept])], 0
        return self._found[0]

    def _runs(self, queries: Integers) -> Iterator[tuple[int, int]]:
        return pairwise(np.searchsorted(queries, np.arange(len(self._to_beat) + 1)).tolist())
