"""Okapi BM25's constants and term weights, as rank-bm25 has them."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from eci_assets.synthetic_control.bm25_segment import Integers, Segment

Floats = NDArray[np.floating]

K1 = 1.5
B = 0.75
EPSILON = 0.25
TINY_CORPUS = 50
# Okapi gives a word in exactly half the documents no weight. This much is enough to find them.
LEAST_IDF = 1e-4


def inverse_document_frequencies(frequencies: Integers, documents: int) -> Floats:
    """The weight of every term of a corpus, given how many documents hold each."""
    odds = (documents - frequencies + 0.5) / (frequencies + 0.5)
    okapi = np.log(odds)
    if documents < TINY_CORPUS or okapi.sum() <= 0:
        # Here Okapi's weights are zero or negative for the very words that matter. Lucene's are always positive.
        return np.log1p(odds)
    return np.where(okapi < 0, EPSILON * okapi.mean(), np.maximum(okapi, LEAST_IDF))


def weigh_terms(segments: Iterable[Segment]) -> pa.Table:
    """The vocabulary of a corpus, in alphabetical order: `term`, `documents` and `idf`."""
    documents, parts = 0, []
    for segment in segments:
        documents += len(segment.lengths)
        parts.append(pa.table({"term": segment.terms, "documents": np.diff(segment.starts)}))
    totals = pa.concat_tables(parts).group_by("term", use_threads=False).aggregate([("documents", "sum")])
    terms, frequencies = totals.sort_by("term").select(["term", "documents_sum"]).columns
    idf = inverse_document_frequencies(frequencies.to_numpy(), documents)
    return pa.table({"term": terms, "documents": frequencies, "idf": idf})
