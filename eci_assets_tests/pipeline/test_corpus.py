import json
import random

import pytest

from eci_assets.errors import EciError
from eci_assets.pipeline import corpus, corpus_chunks
from eci_assets.pipeline.corpus import ANONYMIZED_CORPUS, BM25_INDEX, open_corpus
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings

QUERIES = ["a boy found w3 w17 w40", "w5 w5 w250", "nothing known"]


def stories(count, seed=0):
    rng = random.Random(seed)
    return [
        f"Tim found {' '.join(f'w{int(rng.paretovariate(0.4))}' for _ in range(12))} s{seed}n{n}." for n in range(count)
    ]


@pytest.fixture
def build(tmp_path):
    def built(texts, lake="lake", **settings):
        path = tmp_path / "corpus.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        with Run(load_settings({"lake": tmp_path / lake, "input": {"corpus": path}}, settings)) as run:
            run.materialize(BM25_INDEX)
            return run

    return built


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(corpus_chunks, "LEAST_CHUNK_SIZE", 15_000)


def spy(monkeypatch, module, name, stop_after=None):
    calls, real = [], getattr(module, name)

    def spying(*arguments):
        if len(calls) == stop_after:
            raise KeyboardInterrupt
        calls.append(arguments[0])
        return real(*arguments)

    monkeypatch.setattr(module, name, spying)
    return calls


def test_search_is_over_anonymized_texts_and_gives_back_the_originals(build):
    run = build(["Timmy lost his kite.", "Sara baked bread.", "Timmy lost his kite.", "The kite fell."])
    [boys, kites, names] = open_corpus(run).search(["boy", "kite", "Timmy"], 10)
    assert open_corpus(run).documents([doc_id for doc_id, _ in boys]) == ["Timmy lost his kite."]
    assert (len(kites), names) == (2, [])
    with run.lake.connect() as lake:
        assert lake.sql("SELECT count(*) FROM anonymized_corpus").fetchall() == [(3,)]
        assert lake.sql("SELECT documents FROM bm25_index WHERE term = 'kite'").fetchall() == [(2,)]


def test_documents_come_in_the_order_asked(build, small_chunks):
    run = build(stories(1000))
    rows = random.Random(1).choices(run.table(ANONYMIZED_CORPUS).to_pylist(), k=60) * 2
    assert len(run.files(ANONYMIZED_CORPUS)) > 3
    assert open_corpus(run).documents([row["doc_id"] for row in rows]) == [row["text"] for row in rows]
    assert open_corpus(run).documents([]) == []


def test_both_retrievers_agree(build, small_chunks):
    sparse = open_corpus(build(stories(500))).search(QUERIES, 20)
    reference = open_corpus(build(stories(500), retrieval={"retriever": "rank_bm25"})).search(QUERIES, 20)
    assert [len(found) for found in sparse] == [20, 20, 0]
    for ours, theirs in zip(sparse, reference, strict=True):
        assert list(dict(ours)) == list(dict(theirs))
        assert dict(ours) == pytest.approx(dict(theirs), abs=1e-4)


@pytest.mark.parametrize("place", [0, 1000, 2000])
def test_adding_one_percent_redoes_little_and_equals_a_fresh_build(build, small_chunks, monkeypatch, place):
    texts = stories(2000)
    build(texts)
    texts[place:place] = stories(20, seed=1)
    anonymized, indexed = spy(monkeypatch, corpus_chunks, "anonymize"), spy(monkeypatch, corpus, "write_segment")
    grown = build(texts)
    assert 20 <= len(anonymized) < 400
    assert 1 <= len(indexed) <= 3
    assert open_corpus(grown).search(QUERIES, 50) == open_corpus(build(texts, "fresh")).search(QUERIES, 50)


@pytest.mark.parametrize("step", ["write_chunk", "write_segment"])
def test_an_interrupted_build_resumes(build, small_chunks, monkeypatch, step):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        spy(patch, corpus, step, stop_after=2)
        build(stories(600))
    written = spy(monkeypatch, corpus, step)
    resumed = build(stories(600))
    assert len(written) == len(resumed.files(ANONYMIZED_CORPUS)) - 2
    whole = build(stories(600), "whole")
    assert all(resumed.table(stage) == whole.table(stage) for stage in corpus.STAGES)


def test_an_unchanged_corpus_is_not_parsed_and_a_changed_one_is(build, monkeypatch):
    build(["The kite fell."])
    parsed = spy(monkeypatch, corpus, "chunks")
    build(["The kite fell."])
    assert not parsed
    kites, bikes = open_corpus(build(["The bike fell."])).search(["kite", "bike"], 5)
    assert (len(kites), len(bikes)) == (0, 1)


def test_without_a_corpus_every_story_is_a_donor(tmp_path):
    path = tmp_path / "stories.jsonl"
    path.write_text("".join(json.dumps({"story": [f"It rained {n} times.", "We left."]}) + "\n" for n in range(3)))
    with Run(load_settings({"lake": tmp_path / "lake", "input": {"stories": path, "limit": 1}})) as run:
        run.materialize(BM25_INDEX)
        assert len(open_corpus(run).search(["rained"], 10)[0]) == 3


def test_bad_rows_are_listed_up_to_a_limit(build, monkeypatch):
    monkeypatch.setattr(corpus, "LISTED_FAILURES", 2)
    with build(["The kite fell.", *[None] * 5]).lake.connect() as lake:
        messages = [message for (message,) in lake.sql("SELECT message FROM failures").fetchall()]
    assert len(messages) == 3
    assert "line 2" in messages[0]
    assert "first 2 bad rows" in messages[2]


def test_an_empty_or_missing_corpus_is_one_message(build, tmp_path):
    with pytest.raises(EciError, match="empty"):
        build([])
    with pytest.raises(EciError, match="empty"):
        build(["...", "?"])
    with pytest.raises(EciError, match="does not exist"):
        build([], input={"corpus": tmp_path / "absent.jsonl"})
