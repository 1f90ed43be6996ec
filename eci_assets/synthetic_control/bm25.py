"""Retrieval by BM25 over a sparse index, ranked as rank-bm25's `BM25Okapi` ranks.

Most of the work in scoring a story lies in a few dozen words that nearly every query and document share. A batch of
queries scores those with one dense matrix product, and only the rarer words posting by posting.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eci_assets.synthetic_control.bm25_best import Best, Precision, Ranking
from eci_assets.synthetic_control.bm25_segment import Integers, Segment
from eci_assets.synthetic_control.bm25_weights import K1, B, Floats

# Weights are whole multiples of this, so their sums are exact in any order: a score does not depend on the batch.
UNIT = 2.0**-16
# Single precision, which is faster, adds units exactly below this score. Longer queries than this tend to pass it.
SINGLE_PRECISION_SCORE = 2**24 * UNIT
SINGLE_PRECISION_CHARACTERS = 500
# A term is scored densely if it is in this share of all (query, document) pairs. Weighing it in the first place
# costs as much as this many more queries.
DENSE_SHARE = 0.015
DENSE_SETUP, RARE_SETUP = 60, 3
LEAST_QUERIES_IN_PRODUCT = 16
QUERIES_AT_ONCE = 1024
SCORES_AT_ONCE = 2**19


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
        short = [query for query in queries if len(query) <= SINGLE_PRECISION_CHARACTERS]
        found = {
            query: (documents, scores)
            for query, (documents, scores) in self._rank(short, k, np.float32)
            if scores.max(initial=0) < SINGLE_PRECISION_SCORE
        }
        found.update(self._rank([query for query in queries if query not in found], k, np.float64))
        return [found[query] for query in queries]

    def _rank(self, queries: Sequence[str], k: int, precision: Precision) -> Iterator[tuple[str, Ranking]]:
        for start in range(0, len(queries), QUERIES_AT_ONCE):
            texts = queries[start : start + QUERIES_AT_ONCE]
            batch = _Batch(texts, self._vocabulary, self._firsts[-1], precision)
            best = Best(len(texts), k, precision)
            for segment, first in zip(self._segments, self._firsts, strict=False):
                norms = (K1 * (1 - B + B * (segment.lengths / self._mean_length))).astype(np.float32)
                for first_query, scores in batch.scores(segment, norms):
                    best.offer(first_query, first, scores)
            for text, (documents, units) in zip(texts, best.rankings(), strict=True):
                yield text, (documents, units * np.float64(UNIT))


class _Batch:
    """The words of some queries that the corpus knows, split into dense and rare terms."""

    def __init__(self, queries: Sequence[str], vocabulary: pa.Table, documents: int, precision: Precision) -> None:
        counted = Segment.of(queries)
        rows, known = find(counted.terms, vocabulary["term"])
        frequencies, idf = (vocabulary[column].take(rows).to_numpy() for column in ("documents", "idf"))
        pairs = (np.diff(counted.starts)[known] + RARE_SETUP) * frequencies
        is_dense = pairs > DENSE_SHARE * (len(queries) + DENSE_SETUP) * documents
        dense, rare = known[is_dense], known[~is_dense]
        ceilings = (idf * (K1 + 1) / UNIT).astype(np.float32)
        self._precision = precision
        self._terms = counted.terms.take(np.concatenate([dense, rare]))
        self._dense_ceilings, self._rare_ceilings = ceilings[is_dense], ceilings[~is_dense]

        starts, users, counts = counted.starts.tolist(), counted.documents.tolist(), counted.counts.tolist()
        self._dense_counts = np.zeros((len(queries), len(dense)), precision)
        for place, term in enumerate(dense.tolist()):
            postings = slice(starts[term], starts[term + 1])
            self._dense_counts[counted.documents[postings], place] = counted.counts[postings]
        self._rare_uses: list[list[int]] = [[] for _ in queries]
        for place, term in enumerate(rare.tolist()):
            for posting in range(starts[term], starts[term + 1]):
                self._rare_uses[users[posting]] += [place] * counts[posting]

    def scores(self, segment: Segment, norms: Floats) -> Iterator[tuple[int, Floats]]:
        """For a few queries at a time: the first one's number, and their scores in units. The array is reused."""
        starts, ends = np.zeros((2, len(self._terms)), np.intp)
        rows, found = find(self._terms, segment.terms)
        starts[found], ends[found] = segment.starts[rows], segment.starts[rows + 1]
        split = len(self._dense_ceilings)
        dense = self._dense_weights(segment, norms, starts[:split], ends[:split])
        documents_of, weights_of = self._rare_weights(segment, norms, starts[split:], ends[split:])

        step = max(LEAST_QUERIES_IN_PRODUCT, SCORES_AT_ONCE // len(norms))
        buffer = np.empty((step, len(norms)), self._precision)
        for first in range(0, len(self._rare_uses), step):
            uses = self._rare_uses[first : first + step]
            scores = np.matmul(self._dense_counts[first : first + step], dense, out=buffer[: len(uses)])
            for row, terms in zip(scores, uses, strict=True):
                if terms:
                    documents = np.concatenate([documents_of[term] for term in terms], dtype=np.intp)
                    np.add.at(row, documents, np.concatenate([weights_of[term] for term in terms]))
            yield first, scores

    def _dense_weights(self, segment: Segment, norms: Floats, starts: Integers, ends: Integers) -> Floats:
        dense = np.zeros((len(starts), len(norms)), np.float32)
        for row, start, end, ceiling in zip(dense, starts, ends, self._dense_ceilings, strict=True):
            row[segment.documents[start:end].astype(np.intp)] = segment.counts[start:end].astype(np.float32)
            _weigh(row, norms, ceiling)
        return dense.astype(self._precision, copy=False)

    def _rare_weights(
        self, segment: Segment, norms: Floats, starts: Integers, ends: Integers
    ) -> tuple[list[Integers], list[Floats]]:
        sizes = ends - starts
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        postings = np.repeat(starts - offsets[:-1], sizes)
        postings += np.arange(len(postings))
        documents, weights = segment.documents.take(postings), segment.counts.take(postings).astype(np.float32)
        _weigh(weights, norms.take(documents), np.repeat(self._rare_ceilings, sizes))
        weights = weights.astype(self._precision, copy=False)
        parts = list(map(slice, offsets[:-1].tolist(), offsets[1:].tolist()))
        return [documents[part] for part in parts], [weights[part] for part in parts]


def _weigh(counts: Floats, norms: Floats, ceilings: Floats) -> None:
    """Turn a term's counts in documents into what one use of it in a query adds to their scores, in units."""
    counts /= counts + norms
    counts *= ceilings
    np.rint(counts, out=counts)


def find(wanted: pa.Array, among: pa.Array | pa.ChunkedArray) -> tuple[Integers, Integers]:
    """Where the values that both have stand in `among`, and in `wanted`."""
    places = pc.index_in(among, value_set=wanted).fill_null(-1).to_numpy()
    rows = np.flatnonzero(places >= 0)
    return rows, places[rows]
