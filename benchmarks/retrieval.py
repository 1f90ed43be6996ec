"""Retrieval among 15,430 TinyStories, against rank-bm25 and bm25s. Times are CPU seconds on one thread."""

import json
import time
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from rank_bm25 import BM25Okapi
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, data_folder
from eci_assets.pipeline.corpus_chunks import chunks
from eci_assets.readers.corpus import read_corpus
from eci_assets.synthetic_control.anonymize import anonymize, anonymize_events
from eci_assets.synthetic_control.bm25 import Retriever, SparseRetriever
from eci_assets.synthetic_control.bm25_segment import Segment
from eci_assets.synthetic_control.bm25_weights import weigh_terms
from eci_assets.synthetic_control.words import words

TOP = 100


def copes_queries() -> list[str]:
    """One for each COPES story: its first one to five events."""
    lines = (data_folder() / "copes/COPES.json").read_bytes().splitlines()
    return [" ".join(anonymize_events(json.loads(line)["story"])[: 1 + row % 5]) for row, line in enumerate(lines)]


def cpu_seconds(*works: Callable[[], object], repeats: int = 1) -> list[float]:
    """The fastest run of each. They take turns, so that a busy machine slows all alike."""
    timings: list[list[float]] = [[] for _ in works]
    with threadpool_limits(1):
        for _ in range(repeats):
            for work, taken in zip(works, timings, strict=True):
                started = time.process_time()
                work()
                taken.append(time.process_time() - started)
    return [min(taken) for taken in timings]


def bm25s_index(tokens: Any) -> Any:
    import bm25s

    index = bm25s.BM25(backend="numba", csc_backend="scipy")
    index.index(tokens, show_progress=False)
    return index


def against_bm25s(work: str, ours: Retriever, theirs: Any, queries: Sequence[str], repeats: int) -> list[Row]:
    """Both go from the text of the queries to arrays of documents. bm25s's compiling is not counted."""

    def times(batch: Sequence[str]) -> list[float]:
        seconds = cpu_seconds(
            lambda: ours.search(batch, TOP),
            lambda: theirs.retrieve([words(query) for query in batch], k=TOP, show_progress=False, n_threads=0),
            repeats=repeats,
        )
        return [1000 * taken / len(batch) for taken in seconds]

    theirs.retrieve([words(queries[0])], k=TOP, show_progress=False, n_threads=0)
    return [
        Row(f"{work}, {len(batch)} a call", "bm25s, numba", *times(batch), unit="ms a query")
        for batch in (queries, queries[:50], queries[2:3])
    ]


def index_sizes(work: str, segments: Sequence[Segment], terms_bytes: int, theirs: Any) -> Row:
    ours = terms_bytes + sum(segment.to_arrow().nbytes for segment in segments)
    postings = sum(theirs.scores[name].nbytes for name in ("data", "indices", "indptr"))
    return Row(f"{work}, index", "bm25s", ours / 1e6, postings / 1e6, "MB", "bm25s's vocabulary is not counted")


def measure() -> list[Row]:
    parts = [list(chunk.values()) for chunk in chunks(read_corpus(data_folder() / "tinystories/tinystories.jsonl"))]
    parts = [list(map(anonymize, part)) for part in parts]
    segments = list(map(Segment.of, parts))
    terms = weigh_terms(segments)
    ours, queries = SparseRetriever(segments, terms), copes_queries()
    tokens = [words(text) for part in parts for text in part]
    okapi, theirs = BM25Okapi(tokens), bm25s_index(tokens)

    work, sample = f"Retrieval, {len(tokens):,} documents", 20
    fast, slow = cpu_seconds(
        lambda: ours.search(queries, TOP),
        lambda: [okapi.get_top_n(words(query), tokens, TOP) for query in islice(queries, sample)],
        repeats=2,
    )
    return [
        Row(work, "rank-bm25", 1000 * fast / len(queries), 1000 * slow / sample, "ms a query", f"its first {sample}"),
        *against_bm25s(work, ours, theirs, queries, repeats=7),
        index_sizes(work, segments, terms.nbytes, theirs),
    ]
