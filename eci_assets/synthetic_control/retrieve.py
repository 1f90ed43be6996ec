"""Step 2: the documents that could be twins."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from eci_assets.synthetic_control.near_copies import near_copies

# Retrieved beyond the number asked for, so that the story's own copies take no candidate's place.
_SPARE = 5


class Searchable(Protocol):
    def search(self, queries: Sequence[str], k: int) -> list[list[tuple[int, float]]]: ...

    def documents(self, doc_ids: Sequence[int]) -> list[str]: ...


class Candidate(NamedTuple):
    doc_id: int
    rank: int
    score: float
    near_copy: bool


def retrieve(
    story_texts: Sequence[str], queries: Sequence[Sequence[str]], corpus: Searchable, count: int
) -> list[list[list[Candidate]]]:
    """For each of each story's queries: `count` candidates, and the near copies that ranked among them."""
    distinct = list(dict.fromkeys(query for some in queries for query in some))
    hits = dict(zip(distinct, corpus.search(distinct, count + _SPARE), strict=True))
    doc_ids = sorted({doc_id for found in hits.values() for doc_id, _ in found})
    documents = dict(zip(doc_ids, corpus.documents(doc_ids), strict=True))
    results = []
    for text, some in zip(story_texts, queries, strict=True):
        found = list({doc_id for query in some for doc_id, _ in hits[query]})
        is_copy = dict(zip(found, near_copies(text, [documents[doc_id] for doc_id in found]), strict=True))
        results.append([_first(hits[query], is_copy, count) for query in some])
    return results


def _first(hits: Sequence[tuple[int, float]], is_copy: dict[int, bool], count: int) -> list[Candidate]:
    candidates = []
    for rank, (doc_id, score) in enumerate(hits):
        if count:
            candidates.append(Candidate(doc_id, rank, score, is_copy[doc_id]))
            count -= not is_copy[doc_id]
    return candidates
