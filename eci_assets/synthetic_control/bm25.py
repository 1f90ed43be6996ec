"""Retrieval by BM25 over a sparse index, ranked as rank-bm25's `BM25Okapi` ranks.

Most of the work in scoring a story lies in a few dozen words that nearly every query and document share. A batch of
queries scores those with one dense matrix product, and only the rarer words posting by posting.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eci_assets.synthetic_control.bm25_segment import Integers, Segment
from eci_assets.synthetic_control.bm25_weights import K1, B, Floats

# Document numbers and their scores, best first; of two with one score, the earlier document.
Ranking = tuple[Integers, Floats]

# Weights are whole multiples of this, so their sums are exact in any order: a score does not depend on the batch.
UNIT = 2.0**-32
# A term is scored densely if it is in this share of all (query, document) pairs.
DENSE_SHARE = 0.03
QUERIES_AT_ONCE = 1024
SCORES_AT_ONCE = 2**18


class Retriever(Protocol):
    def search(self, queries: Sequence[str], k: int) -> list[Ranking]:
        """The k best documents for each query, of those that share a word with it."""


class SparseRetriever:
    def __init__(self, segments: Sequence[Segment], vocabulary: pa.Table) -> None:
        self._segments = segments
        self._vocabulary = vocabulary
        self._firsts = np.cumsum([0, *(len(segment.lengths) for segment in segments)])
        self._mean_length = sum(int(segment.lengths.sum()) for segment in segments) / self._firsts[-1]

    def search(self, queries: Sequence[str], k: int) -> list[Ranking]:
        rankings = []
        for start in range(0, len(queries), QUERIES_AT_ONCE):
            batch = _Batch(queries[start : start + QUERIES_AT_ONCE], self._vocabulary, self._firsts[-1])
            best = _Best(len(batch.rare_uses), k)
            if batch.dense_terms or batch.rare_terms:
                for segment, first in zip(self._segments, self._firsts, strict=False):
                    self._score(batch, segment, first, best)
            rankings += best.rankings()
        return rankings

    def _score(self, batch: "_Batch", segment: Segment, first_document: int, best: "_Best") -> None:
        norms = K1 * (1 - B + B * (segment.lengths / self._mean_length))
        dense = np.zeros((len(batch.dense_terms), len(norms)))
        for row, start, end, idf in zip(dense, *_postings(segment, batch.dense_terms), batch.dense_idf, strict=True):
            row[segment.documents[start:end].astype(np.intp)] = segment.counts[start:end]
            row[:] = _weights(row, norms.copy(), idf)

        starts, ends = _postings(segment, batch.rare_terms)
        sizes = ends - starts
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        postings = np.repeat(starts - offsets[:-1], sizes)
        postings += np.arange(len(postings))
        documents = segment.documents.take(postings).astype(np.intp)
        weights = _weights(segment.counts.take(postings), norms.take(documents), np.repeat(batch.rare_idf, sizes))
        rare = [(documents[start:end], weights[start:end]) for start, end in pairwise(offsets.tolist())]

        step = max(16, SCORES_AT_ONCE // len(norms))
        buffer = np.empty((step, len(norms)))
        for start in range(0, len(batch.rare_uses), step):
            uses = batch.rare_uses[start : start + step]
            scores = np.matmul(batch.dense_counts[start : start + step], dense, out=buffer[: len(uses)])
            for row, terms in zip(scores, uses, strict=True):
                for term in terms:
                    np.add.at(row, *rare[term])
            best.offer(start, first_document, scores)


class _Batch:
    """The words of some queries that the corpus knows, split into dense and rare terms."""

    def __init__(self, queries: Sequence[str], vocabulary: pa.Table, documents: int) -> None:
        counted = Segment.of(queries)
        rows, known = find(counted.terms, vocabulary["term"])
        frequencies, idf = (vocabulary[column].take(rows).to_numpy() for column in ("documents", "idf"))
        is_dense = np.diff(counted.starts)[known] * frequencies > DENSE_SHARE * len(queries) * documents
        dense, rare = known[is_dense], known[~is_dense]
        self.dense_terms, self.dense_idf = counted.terms.take(dense), idf[is_dense]
        self.rare_terms, self.rare_idf = counted.terms.take(rare), idf[~is_dense]

        self.dense_counts = np.zeros((len(queries), len(dense)))
        for column, start, end in zip(
            self.dense_counts.T, counted.starts[dense], counted.starts[dense + 1], strict=True
        ):
            column[counted.documents[start:end]] = counted.counts[start:end]
        self.rare_uses: list[list[int]] = [[] for _ in queries]
        starts, users, counts = counted.starts.tolist(), counted.documents.tolist(), counted.counts.tolist()
        for place, term in enumerate(rare.tolist()):
            for posting in range(starts[term], starts[term + 1]):
                self.rare_uses[users[posting]] += [place] * counts[posting]


def find(wanted: pa.Array, among: pa.Array | pa.ChunkedArray) -> tuple[Integers, Integers]:
    """Where the values that both have stand in `among`, and in `wanted`."""
    places = pc.index_in(among, value_set=wanted).fill_null(-1).to_numpy()
    rows = np.flatnonzero(places >= 0)
    return rows, places[rows]


def _postings(segment: Segment, terms: pa.Array) -> tuple[Integers, Integers]:
    starts, ends = np.zeros((2, len(terms)), np.intp)
    rows, found = find(terms, segment.terms)
    starts[found], ends[found] = segment.starts[rows], segment.starts[rows + 1]
    return starts, ends


def _weights(counts: Integers | Floats, norms: Floats, idf: Floats | float) -> Floats:
    """What one use of a term in a query adds to a document's score, in units. Overwrites `norms`."""
    norms += counts
    weights = np.divide(counts, norms, out=norms)
    weights *= idf
    weights *= (K1 + 1) / UNIT
    return np.ceil(weights, out=weights)


class _Best:
    """The k best documents of each query so far. Documents must be offered in order."""

    def __init__(self, queries: int, k: int) -> None:
        self._k = k
        self._to_beat = np.zeros(queries)
        self._found = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))]
        self._unsorted = 0

    def offer(self, first_query: int, first_document: int, scores: Floats) -> None:
        to_beat = self._to_beat[first_query : first_query + len(scores)]
        documents = scores.shape[1]
        groups = 4 * self._k
        if documents >= groups and not to_beat.all():
            # The k-th best of the groups' maxima is a cheap lower bound of the k-th best score.
            maxima = scores[:, : documents - documents % groups].reshape(len(scores), -1, groups).max(axis=1)
            np.maximum(to_beat, np.partition(maxima, -self._k)[:, -self._k] - 1, out=to_beat)
        cells = np.flatnonzero(scores > to_beat[:, None])
        rows = cells // documents
        self._found.append((rows + first_query, cells - rows * documents + first_document, scores.take(cells)))
        self._unsorted += len(cells)
        if self._unsorted > 3 * self._k * len(self._to_beat):
            self._prune()

    def rankings(self) -> list[Ranking]:
        return [(documents, scores * UNIT) for documents, scores in self._prune()]

    def _prune(self) -> list[Ranking]:
        queries, documents, scores = map(np.concatenate, zip(*self._found, strict=True))
        by_query = np.argsort(queries, kind="stable")
        documents, scores = documents[by_query], scores[by_query]
        sizes = np.bincount(queries, minlength=len(self._to_beat))
        kept: list[Ranking] = []
        for query, (start, end) in enumerate(pairwise([0, *np.cumsum(sizes).tolist()])):
            order = (-scores[start:end]).argsort(kind="stable")[: self._k] + start
            kept.append((documents[order], scores[order]))
            if len(order) == self._k:
                self._to_beat[query] = scores[order[-1]]
        documents, scores = map(np.concatenate, zip(*kept, strict=True))
        queries = np.repeat(np.arange(len(kept)), np.minimum(sizes, self._k))
        self._found, self._unsorted = [(queries, documents, scores)], 0
        return kept
