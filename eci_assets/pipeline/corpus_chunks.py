"""The corpus on disk, in chunks that are named by their content, so that unchanged ones are never made again."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from eci_assets.atomic import replacing
from eci_assets.lake.tables.corpus import ANONYMIZED_CORPUS
from eci_assets.synthetic_control.anonymize import anonymize
from eci_assets.synthetic_control.bm25_segment import Integers, Segment

# In characters, counting DOCUMENT_OVERHEAD for each document. A chunk has three times this on average.
LEAST_CHUNK_SIZE = 4_000_000
DOCUMENT_OVERHEAD = 400
# Fetching one document decompresses this many.
ROW_GROUP = 64

Chunk = dict[int, str]


def chunks(texts: Iterable[str]) -> Iterator[Chunk]:
    """The distinct texts by `doc_id`, in order.

    A document's own hash says whether a chunk ends after it, so an insertion does not shift the later chunks.
    """
    seen: set[int] = set()
    chunk: Chunk = {}
    chunk_size = 0
    for text in texts:
        doc_id = int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1
        if doc_id in seen:
            continue
        seen.add(doc_id)
        chunk[doc_id] = text
        size = len(text) + DOCUMENT_OVERHEAD
        chunk_size += size
        can_end = chunk_size >= LEAST_CHUNK_SIZE and doc_id % (2 * LEAST_CHUNK_SIZE) < size
        if can_end or chunk_size >= 8 * LEAST_CHUNK_SIZE:
            yield chunk
            chunk, chunk_size = {}, 0
    if chunk:
        yield chunk


def write_chunk(chunk: Chunk, path: Path) -> None:
    columns = [list(chunk), list(chunk.values()), list(map(anonymize, chunk.values()))]
    table = pa.table(columns, schema=ANONYMIZED_CORPUS.stored_schema)
    with replacing(path) as draft:
        pq.write_table(table, draft, ROW_GROUP, compression="zstd", use_dictionary=False, write_statistics=False)


def read_column(chunk_file: Path, column: str) -> pa.ChunkedArray:
    with pq.ParquetFile(chunk_file) as file:
        return file.read([column], use_threads=False)[column]


def read_texts(chunk_file: Path, rows: Integers) -> list[str]:
    """The original texts in some rows, reading only the row groups that hold them."""
    groups, places = np.unique(rows // ROW_GROUP, return_inverse=True)
    with pq.ParquetFile(chunk_file) as file:
        texts = file.read_row_groups(groups.tolist(), ["text"], use_threads=False)["text"]
    return [texts[place].as_py() for place in (places * ROW_GROUP + rows % ROW_GROUP).tolist()]


def write_segment(chunk_file: Path, path: Path) -> None:
    segment = Segment.of(read_column(chunk_file, "anonymized_text").to_pylist()).to_arrow()
    doc_ids = read_column(chunk_file, "doc_id").combine_chunks()
    row = segment.append_column("doc_ids", pa.ListArray.from_arrays([0, len(doc_ids)], doc_ids))
    with replacing(path) as draft, pa.OSFile(str(draft), "wb") as file, pa.ipc.new_file(file, row.schema) as writer:
        writer.write(row)


def map_segment(path: Path) -> tuple[Segment, pa.Array]:
    """A chunk's word counts and its documents' ids, which stay on disk until they are touched."""
    with pa.memory_map(str(path)) as file:
        row = pa.ipc.open_file(file).get_batch(0)
    return Segment.from_arrow(row.drop_columns("doc_ids")), row["doc_ids"].values
