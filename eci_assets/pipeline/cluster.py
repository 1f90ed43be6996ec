"""Sends a stage's batches to a Dask cluster. Workers only read the lake, so losing one loses nothing."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from eci_assets.digest import digest
from eci_assets.errors import EciError
from eci_assets.models.roles import Models
from eci_assets.pipeline.batches import Answer, answer_batch
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.settings import Settings

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_BATCHES_PER_WORKER = 2

# A worker keeps its models between batches. They use all its cores, so its threads take turns.
_worker_turn = threading.Lock()
_worker_models: dict[str, Models] = {}


def answer_on_cluster(run: Run, stage: StoryStage, batches: Iterable[list[Work]]) -> Iterator[Answer]:
    client = run.keep("cluster", lambda: run.closing(_connect(run.settings)))

    from distributed import KilledWorker, as_completed

    def submit(batch: list[Work]) -> Any:
        # Wrapped, since Dask would take the lists and named tuples apart in search of tasks.
        return client.submit(_Task(run.settings, dict(run.fingerprints), stage.name, batch), pure=False)

    waiting = iter(batches)
    first = islice(waiting, _BATCHES_PER_WORKER * max(1, len(client.nthreads())))
    in_flight = as_completed(map(submit, first), loop=client.loop)
    for future in in_flight:
        try:
            answer, usage = future.result()
        except KilledWorker as error:
            raise EciError(f"Workers kept dying on a batch of {stage.name}. Give each one more memory.") from error
        run.models.cache.count(**usage)
        in_flight.update([submit(batch) for batch in islice(waiting, 1)])
        yield answer


def _connect(settings: Settings) -> Any:
    if settings.is_hosted:
        raise EciError("Workers share no budget or cache, so hosted models could be paid for twice. Unset `cluster`.")
    try:
        from distributed import Client
    except ImportError as error:
        raise EciError('`cluster` needs Dask. Install the extra: pip install ".[cluster]"') from error
    try:
        client = Client(settings.cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except (OSError, ValueError) as error:
        raise EciError(
            f"No Dask scheduler with workers answers at {settings.cluster}. Start one, or unset `cluster`."
        ) from error
    return client


class _Task:
    def __init__(self, settings: Settings, fingerprints: dict[str, str], stage: str, batch: list[Work]) -> None:
        self._settings, self._fingerprints, self._stage, self._batch = settings, fingerprints, stage, batch

    def __call__(self) -> tuple[Answer, Counter[str]]:
        from distributed import get_worker

        from eci_assets.pipeline.graph import STAGES

        if not self._settings.lake.is_dir():
            raise EciError(f"A worker cannot see {self._settings.lake}. Mount the lake at the same path everywhere.")
        (stage,) = (stage for stage in STAGES if stage.name == self._stage and isinstance(stage, StoryStage))
        with _worker_turn:
            if (key := digest(self._settings)) not in _worker_models:
                _worker_models.clear()
                # SQLite is not safe on shared storage, so each worker has a cache of its own.
                _worker_models[key] = Models(self._settings, Path(get_worker().local_directory) / "answers.sqlite")
            run = Run(self._settings, publish=False, models=_worker_models[key])
            run.fingerprints.update(self._fingerprints)
            before = run.models.usage.copy()
            return answer_batch(run, stage, self._batch), run.models.usage - before
