"""A corpus of the paper's size, generated from the real stories: building it, growing it and searching it.

ECI_CORPUS_STORIES sets another size. Times are CPU seconds.
"""

import json
import os
import random
import resource
import string
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.harness import Row, data_folder
from benchmarks.retrieval import TOP, against_bm25s, bm25s_index, copes_queries, cpu_seconds, index_sizes
from eci_assets.pipeline.corpus import ANONYMIZED_CORPUS, BM25_INDEX, open_corpus
from eci_assets.pipeline.corpus_chunks import read_column
from eci_assets.pipeline.run import Run
from eci_assets.readers.corpus import read_corpus
from eci_assets.settings import Settings, load_settings
from eci_assets.synthetic_control.bm25_segment import Segment

PAPER_STORIES = 2_100_000
MEMORY_LIMIT_MB = 4000
# With this, invented words make the vocabulary grow with the square root of the corpus (Heaps' law).
INVENTED_WORDS_SCALE = 2000


def append_stories(path: Path, stories: int, seed: int) -> None:
    """Each is the start, middle and end of three real stories, with one word swapped for an invented one."""
    thirds = []
    for text in read_corpus(data_folder() / "tinystories/tinystories.jsonl"):
        sentences = text.split(". ")
        first, second = len(sentences) // 3, 2 * len(sentences) // 3
        if first:
            thirds.append(
                [". ".join(part) for part in (sentences[:first], sentences[first:second], sentences[second:])]
            )
    rng = random.Random(seed)
    with path.open("a", encoding="utf-8") as file:
        for _ in range(stories):
            start, middle, end = (rng.choice(thirds)[part] for part in range(3))
            invented = _spelled(int(INVENTED_WORDS_SCALE * rng.paretovariate(1)))
            file.write(json.dumps({"text": f"{start}. {middle.rpartition(' ')[0]} {invented}. {end}"}) + "\n")


def _spelled(number: int) -> str:
    return (_spelled(number // 26) if number >= 26 else "qu") + string.ascii_lowercase[number % 26]


def _build(settings: Settings) -> tuple[float, float]:
    started = time.process_time()
    with Run(settings) as run:
        run.materialize(BM25_INDEX)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def build(settings: Settings) -> tuple[float, float]:
    """Seconds and peak megabytes, in a process of its own. A spawned one would inherit this one's peak."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_build, settings).result()


def bm25s_from_counts(segments: Sequence[Segment], terms: pa.Table) -> Any:
    """The index that bm25s builds, filled from our word counts. Its own indexer needs every token in a Python list."""
    theirs = bm25s_index([["unused"]])
    frequencies = terms["documents"].to_numpy()
    lengths = np.concatenate([segment.lengths for segment in segments])
    idf = np.log1p((len(lengths) - frequencies + 0.5) / (frequencies + 0.5))
    starts = np.concatenate([[0], np.cumsum(frequencies)])
    data, indices = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.int32)
    free, first, mean_length = starts[:-1].copy(), 0, lengths.mean()
    for segment in segments:
        rows, sizes = pc.index_in(segment.terms, terms["term"]).to_numpy(), np.diff(segment.starts)
        places = np.repeat(free[rows] - segment.starts[:-1], sizes) + np.arange(len(segment.documents))
        norms = theirs.k1 * (1 - theirs.b + theirs.b * segment.lengths / mean_length)
        data[places] = np.repeat(idf[rows], sizes) * segment.counts / (segment.counts + norms[segment.documents])
        indices[places] = segment.documents.astype(np.int32) + first
        free[rows] += sizes
        first += len(segment.lengths)
    theirs.scores = {"data": data, "indices": indices, "indptr": starts.astype(np.int32), "num_docs": len(lengths)}
    theirs.vocab_dict = {term: row for row, term in enumerate(terms["term"].to_pylist())}
    theirs.unique_token_ids_set = set(theirs.vocab_dict.values())
    return theirs


def search_rows(work: str, run: Run) -> list[Row]:
    corpus, queries, terms = open_corpus(run), copes_queries(), run.table(BM25_INDEX)
    files = run.files(ANONYMIZED_CORPUS)
    doc_ids = [doc_id for ranking in corpus.search(queries[:100], TOP) for doc_id, _ in ranking]
    fetch, scan = cpu_seconds(
        lambda: corpus.documents(doc_ids), lambda: sum(len(read_column(file, "text")) for file in files)
    )

    theirs = bm25s_from_counts(corpus.segments, terms)
    return [
        Row(f"{work}, fetching {len(set(doc_ids)):,} documents", "reading them all", fetch, scan),
        *against_bm25s(f"{work}, retrieval", corpus.retriever, theirs, queries, repeats=2),
        index_sizes(f"{work}, {len(terms):,} terms", corpus.segments, terms.nbytes, theirs),
    ]


def measure() -> list[Row]:
    stories = int(os.environ.get("ECI_CORPUS_STORIES", PAPER_STORIES))
    work = f"{stories:,} generated stories"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "corpus.jsonl"
        settings = load_settings({"lake": Path(folder) / "lake", "input": {"corpus": path}})
        append_stories(path, stories, seed=0)
        cold, cold_memory = build(settings)
        unchanged, _ = build(settings)
        append_stories(path, stories // 100, seed=1)
        grown, grown_memory = build(settings)
        lake_size = sum(file.stat().st_size for file in settings.lake.rglob("*") if file.is_file())
        with Run(settings) as run:
            return [
                Row(f"{work}, cold build", "the limit", cold_memory, MEMORY_LIMIT_MB, "MB at peak"),
                Row(f"{work}, adding 1%", "the limit", grown_memory, MEMORY_LIMIT_MB, "MB at peak"),
                Row(f"{work}, adding 1%", "the cold build", grown, cold),
                Row(f"{work}, unchanged", "the cold build", unchanged, cold),
                Row(f"{work}, the lake", "the corpus's file", lake_size / 1e6, path.stat().st_size / 1e6, "MB"),
                *search_rows(work, run),
            ]
