"""The corpus as tables, anonymized and indexed, and the way later stages search it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from eci_assets.digest import digest, file_digest
from eci_assets.errors import EciError
from eci_assets.lake.tables import corpus as tables
from eci_assets.pipeline.corpus_chunks import chunks, map_segment, read_column, read_texts, write_chunk, write_segment
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import Built, WholeStage
from eci_assets.progress import progress
from eci_assets.readers.corpus import input_files, read_corpus
from eci_assets.story import Failure
from eci_assets.synthetic_control.bm25 import Retriever, SparseRetriever, find
from eci_assets.synthetic_control.bm25_reference import RankBm25Retriever
from eci_assets.synthetic_control.bm25_weights import weigh_terms
from eci_assets.synthetic_control.cast import WORD_LISTS
from eci_assets.synthetic_control.words import words

LISTED_FAILURES = 1000


class Corpus:
    def __init__(
        self, chunk_files: Sequence[Path], index_files: Sequence[Path], terms: pa.Table, retriever: str
    ) -> None:
        self._chunk_files = chunk_files
        self._terms = terms
        self._retriever_name = retriever
        self.segments, doc_ids = zip(*map(map_segment, index_files), strict=True)
        self._doc_ids = pa.concat_arrays(doc_ids)
        self._firsts = np.cumsum([0, *map(len, doc_ids)])

    def search(self, queries: Sequence[str], k: int) -> list[list[tuple[int, float]]]:
        """The `doc_id` and score of each anonymized query's k best documents, best first."""
        doc_ids = self._doc_ids.to_numpy()
        return [
            list(zip(doc_ids[numbers].tolist(), scores.tolist(), strict=True))
            for numbers, scores in self.retriever.search(queries, k)
        ]

    def documents(self, doc_ids: Sequence[int]) -> list[str]:
        """The original texts, in the order asked."""
        wanted = list(set(doc_ids))
        numbers, places = find(pa.array(wanted, pa.int64()), self._doc_ids)
        chunk_of = np.searchsorted(self._firsts, numbers, side="right") - 1
        texts: list[str] = []
        for chunk in np.unique(chunk_of):
            texts += read_texts(self._chunk_files[chunk], numbers[chunk_of == chunk] - self._firsts[chunk])
        found = {wanted[place]: text for place, text in zip(places, texts, strict=True)}
        return [found[doc_id] for doc_id in doc_ids]

    @cached_property
    def retriever(self) -> Retriever:
        if self._retriever_name == "sparse":
            return SparseRetriever(self.segments, self._terms)
        texts = (text for file in self._chunk_files for text in read_column(file, "anonymized_text").to_pylist())
        return RankBm25Retriever(texts, self._terms)


def open_corpus(run: Run) -> Corpus:
    """For a stage that depends on `BM25_INDEX`."""

    def opened() -> Corpus:
        files = run.files(ANONYMIZED_CORPUS)
        index_files = [_index_file(run, file) for file in files]
        return Corpus(files, index_files, run.table(BM25_INDEX), run.settings.retrieval.retriever)

    return run.keep("corpus", opened)


def _texts(run: Run, failures: list[Failure]) -> Iterable[str]:
    def record(failure: Failure) -> None:
        if len(failures) < LISTED_FAILURES:
            failures.append(failure)
        elif len(failures) == LISTED_FAILURES:
            failures.append(Failure("corpus", "read", f"Only its first {LISTED_FAILURES} bad rows are listed."))

    given = run.settings.input
    if given.corpus is None:
        return sorted(story.text for story in run.donor_stories())
    return read_corpus(given.corpus, text_column=given.corpus_text_column, on_failure=record)


def _source(run: Run) -> object:
    """What identifies the corpus, found without parsing its files."""
    given = run.settings.input
    # This also refuses a corpus that is missing.
    texts = _texts(run, [])
    if given.corpus is None:
        return texts
    try:
        files = {
            file.relative_to(given.corpus.parent).as_posix(): file_digest(file) for file in input_files(given.corpus)
        }
    except OSError as error:
        raise EciError(f"Cannot read {error.filename} ({error.strerror}). Check the corpus's permissions.") from error
    return files, given.corpus_text_column


def _anonymize(run: Run) -> Built:
    folder = run.lake.folder(tables.ANONYMIZED_CORPUS, digest("chunks", ANONYMIZED_CORPUS.version, WORD_LISTS))
    files: list[Path] = []
    failures: list[Failure] = []
    has_words = False
    with progress(ANONYMIZED_CORPUS.name, None) as advance:
        for chunk in chunks(_texts(run, failures)):
            files.append(folder / f"{digest(list(chunk))}.parquet")
            if not files[-1].exists():
                write_chunk(chunk, files[-1])
            has_words = has_words or any(map(words, chunk.values()))
            advance(len(chunk))
    if not has_words:
        raise EciError("The corpus is empty: it has no words. Check that its text column is the right one.")
    return Built(files, failures)


def _index_file(run: Run, chunk_file: Path) -> Path:
    folder = run.lake.folder(tables.BM25_INDEX, digest("segments", BM25_INDEX.version, chunk_file.parent.name))
    return folder / f"{chunk_file.stem}.arrow"


def _index(run: Run) -> pa.Table:
    index_files = {file: _index_file(run, file) for file in run.files(ANONYMIZED_CORPUS)}
    with progress(BM25_INDEX.name, len(index_files)) as advance:
        for chunk_file, index_file in index_files.items():
            if not index_file.exists():
                write_segment(chunk_file, index_file)
            advance(1)
    return weigh_terms(map_segment(file)[0] for file in index_files.values())


ANONYMIZED_CORPUS = WholeStage(
    table=tables.ANONYMIZED_CORPUS,
    group="corpus",
    description="The documents that donors are drawn from, each once, with people's names replaced.",
    reads=lambda run: (_source(run), WORD_LISTS),
    build=_anonymize,
)

BM25_INDEX = WholeStage(
    table=tables.BM25_INDEX,
    group="corpus",
    description="The terms of the anonymized corpus and their weights. The postings lie beside them, memory-mapped.",
    deps=(ANONYMIZED_CORPUS,),
    build=_index,
)

STAGES = (ANONYMIZED_CORPUS, BM25_INDEX)
