import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from eci_assets.synthetic_control import bm25
from eci_assets.synthetic_control.bm25 import SparseRetriever
from eci_assets.synthetic_control.bm25_reference import RankBm25Retriever
from eci_assets.synthetic_control.bm25_segment import Segment
from eci_assets.synthetic_control.bm25_weights import weigh_terms
from eci_assets.synthetic_control.words import blank_separators, words


def index(texts, size=1000):
    parts = [Segment.of(texts[start : start + size]) for start in range(0, len(texts), size)]
    segments = [Segment.from_arrow(segment.to_arrow()) for segment in parts]
    return SparseRetriever(segments, weigh_terms(segments))


def reference(texts):
    return RankBm25Retriever(texts, weigh_terms([Segment.of(texts)]))


def zipf_texts(rng, count):
    return [" ".join(f"w{int(rng.paretovariate(0.5))}" for _ in range(rng.randint(1, 30))) for _ in range(count)]


def assert_ranks_as_okapi(texts, queries, k, size):
    okapi = BM25Okapi([words(text) for text in texts])
    for query, (numbers, scores) in zip(queries, index(texts, size).search(queries, k), strict=True):
        expected = okapi.get_scores(words(query))
        matches = sum(not set(words(query)).isdisjoint(counts) for counts in okapi.doc_freqs)
        assert len(set(numbers)) == len(numbers) == min(k, matches)
        assert scores == pytest.approx(expected[numbers], rel=1e-6, abs=3e-4)
        assert scores == pytest.approx(np.sort(expected)[::-1][: len(scores)], rel=1e-6, abs=3e-4)


@given(st.integers(0, 10**6), st.sampled_from([1, 3, 20, 500]), st.sampled_from([17, 90, 1000]))
def test_ranks_as_okapi(seed, k, size):
    rng = random.Random(seed)
    assert_ranks_as_okapi(zipf_texts(rng, 200), zipf_texts(rng, 8), k, size)


def test_ranks_real_stories_as_okapi(shared_data):
    texts = [
        json.loads(line)["text"] for line in (shared_data / "tinystories/tinystories.jsonl").read_bytes().splitlines()
    ]
    rows = [json.loads(line) for line in (shared_data / "copes/COPES.json").read_bytes().splitlines()]
    assert_ranks_as_okapi(texts[:2000], [" ".join(row["story"]) for row in rows[:20]], 100, 700)


def test_scores_depend_on_neither_the_batch_nor_the_segments(monkeypatch):
    rng = random.Random(0)
    texts, queries = zipf_texts(rng, 600), zipf_texts(rng, 60)
    alone = [index(texts).search([query], 10)[0] for query in queries]
    monkeypatch.setattr(bm25, "QUERIES_AT_ONCE", 50)
    monkeypatch.setattr(bm25, "SCORES_AT_ONCE", 1)
    assert np.array_equal(np.hstack(alone), np.hstack(index(texts, 70).search(queries, 10)))


@pytest.mark.parametrize("retriever", [lambda texts: index(texts, 64), reference])
def test_ties_go_to_the_earlier_document(retriever):
    texts = [f"{'kite' if number % 3 == 0 else 'bike'} n{number}" for number in range(300)]
    assert retriever(texts).search(["kite"], 5)[0][0].tolist() == [0, 3, 6, 9, 12]


@pytest.mark.parametrize("retriever", [index, reference])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["the dog ran"], [0]),
        (["a cat sat", "a dog ran"], [1]),
        (["the cat sat", "the dog ran", "the cow ate", "one dog slept"], [1, 3, 0, 2]),
        (["the cat", "the dog", "the dog"] * 30, [1, 2, 4, 5]),
    ],
)
def test_corpora_where_okapi_collapses(retriever, texts, expected):
    assert retriever(texts).search(["The dog!"], 4)[0][0].tolist() == expected


def test_a_word_in_exactly_half_the_documents_is_still_found():
    texts = [f"{'kite' if number % 2 else 'bike'} n{number}" for number in range(100)]
    assert index(texts).search(["kite"], 100)[0][0].tolist() == list(range(1, 100, 2))


def test_queries_that_match_nothing():
    retriever = index(["a dog ran", "a cat sat"])
    assert retriever.search([], 5) == []
    assert [len(numbers) for numbers, _ in retriever.search(["", "zebra", "?!", "cat"], 5)] == [0, 0, 0, 1]


def test_scores_past_single_precision_are_still_exact():
    retriever = index([*zipf_texts(random.Random(0), 99), "a b b c"])
    once, many_times = retriever.search(["a b", "a b " * 101], 1)
    assert many_times[1][0] == 101 * once[1][0] > bm25.SINGLE_PRECISION_SCORE


def test_large_counts_do_not_overflow():
    assert_ranks_as_okapi([*zipf_texts(random.Random(0), 99), "echo " * 70_000], ["echo " * 300 + "w2"], 5, 1000)


@given(st.lists(st.text(), min_size=1, max_size=5))
def test_a_segment_counts_the_words(texts):
    segment = Segment.of(texts)
    assert set(segment.terms.to_pylist()) == {word for text in texts for word in words(text)}
    assert segment.lengths.tolist() == [len(words(text)) for text in texts]
    assert [len(blank_separators(text)) for text in texts] == [len(text) for text in texts]
