"""The word counts of a run of documents. They depend on no other document, so a growing corpus keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from eci_assets.synthetic_control.words import blank_separators

Integers = NDArray[np.integer]


@dataclass(frozen=True)
class Segment:
    """Term `terms[t]` occurs `counts[p]` times in document `documents[p]`, for p in `starts[t]:starts[t + 1]`."""

    terms: pa.Array
    starts: Integers
    documents: Integers
    counts: Integers
    lengths: Integers

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        split = pc.ascii_split_whitespace(pa.array([blank_separators(text.lower()) for text in texts], pa.string()))
        is_word = pc.not_equal(split.values, "")
        words = split.values.filter(is_word).dictionary_encode()
        documents = pc.list_parent_indices(split).filter(is_word).to_numpy()
        pairs, counts = np.unique(words.indices.to_numpy() * np.int64(len(texts)) + documents, return_counts=True)
        return cls(
            terms=words.dictionary,
            starts=np.searchsorted(pairs, np.arange(len(words.dictionary) + 1) * len(texts)).astype(np.int32),
            documents=_narrowed(pairs % len(texts)),
            counts=_narrowed(counts),
            lengths=_narrowed(np.bincount(documents, minlength=len(texts))),
        )

    def to_arrow(self) -> pa.RecordBatch:
        """One row of lists, which can be read back from a memory map without a copy."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return pa.record_batch({name: pa.ListArray.from_arrays([0, len(a)], a) for name, a in arrays.items()})

    @classmethod
    def from_arrow(cls, row: pa.RecordBatch) -> Self:
        terms, *numbers = (column.values for column in row.columns)
        return cls(terms, *(array.to_numpy() for array in numbers))


def _narrowed(values: Integers) -> Integers:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
