"""Hosted models against a loopback server: what concurrency gains, and what lazy judging saves."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, data_folder, seconds
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.synthetic_control import CONTROL_GROUPS
from eci_assets.readers.corpus import read_corpus
from eci_assets.settings import load_settings
from eci_assets_tests.models.hosted.loopback import Loopback

LATENCY_SECONDS = 0.2
REQUESTS = 200
STORIES = 5


def measure() -> list[Row]:
    return [_throughput(), _lazy_judging()]


@contextmanager
def _hosted_run(latency: float, **settings: Any) -> Iterator[tuple[Run, Loopback]]:
    with Loopback(latency) as server, tempfile.TemporaryDirectory() as lake:
        roles = {role: {"base_url": server.address} for role in ("embedder", "judge", "writer")}
        with Run(load_settings({"preset": "openai", "lake": lake, **roles}, settings)) as run:
            yield run, server


def _corpus() -> Path:
    return data_folder() / "tinystories" / "tinystories.jsonl"


def _throughput() -> Row:
    documents = list(islice(read_corpus(_corpus(), text_column=None, on_failure=print), REQUESTS))

    def timed(**hosted: int) -> float:
        with _hosted_run(LATENCY_SECONDS, hosted=hosted) as (run, _):
            # Another role imports the SDK, so that neither side is timed for that.
            run.models.embedder.embed(["warm"])
            return seconds(lambda: run.models.writer.summarize(documents))

    work = f"Summarize {REQUESTS} documents at {LATENCY_SECONDS * 1000:.0f} ms of latency"
    return Row(work, "one call at a time", timed(), timed(concurrency=1))


def _lazy_judging() -> Row:
    given = {"stories": data_folder() / "copes" / "COPES.json", "corpus": _corpus(), "limit": STORIES}

    def judged(lazy: bool) -> tuple[int, list[tuple[int, int]]]:
        # With the cosine filter open, the judge is all that stands between 100 candidates and 5 donors.
        filtering = {"lazy": lazy, "min_pretreatment_cosine": -1, "max_intervention_cosine": 1}
        with _hosted_run(0, input=given, filtering=filtering) as (run, server):
            run.materialize(CONTROL_GROUPS)
            rows = [row for some in run.rows(CONTROL_GROUPS, run.stories) for row in some]
        kept = [(row["cause_idx"], row["doc_id"]) for row in rows if row["status"] == "kept"]
        return sum(request.is_chat and "passage" in request.material for request in server.requests), kept

    (lazy_calls, lazy_kept), (all_calls, all_kept) = judged(lazy=True), judged(lazy=False)
    note = f"{'the same' if lazy_kept == all_kept else 'DIFFERENT'} {len(lazy_kept)} donors kept"
    return Row(
        f"Judge the donors of {STORIES} COPES stories", "all 100 candidates", lazy_calls, all_calls, "calls", note
    )
