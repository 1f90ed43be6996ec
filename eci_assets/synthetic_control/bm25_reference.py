"""Retrieval by rank-bm25, which the paper used. It holds the whole corpus in memory."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
from rank_bm25 import BM25Okapi

from eci_assets.synthetic_control.bm25_best import Ranking
from eci_assets.synthetic_control.bm25_weights import K1, B
from eci_assets.synthetic_control.words import words


class RankBm25Retriever:
    def __init__(self, texts: Iterable[str], vocabulary: pa.Table) -> None:
        self._okapi = BM25Okapi((list(map(sys.intern, words(text))) for text in texts), k1=K1, b=B)
        # These are rank-bm25's own weights, except where those collapse.
        self._okapi.idf = dict(zip(vocabulary["term"].to_pylist(), vocabulary["idf"].to_pylist(), strict=True))

    def search(self, queries: Sequence[str], k: int) -> list[Ranking]:
        rankings: list[Ranking] = []
        for query in queries:
            scores = self._okapi.get_scores(words(query))
            best = np.argsort(-scores, kind="stable")[: min(k, np.count_nonzero(scores))]
            rankings.append((best, scores[best]))
        return rankings
