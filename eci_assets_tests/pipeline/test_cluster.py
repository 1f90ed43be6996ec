import threading

import pytest

from eci_assets.errors import EciError
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stories import EVENTS
from eci_assets.pipeline.verdicts import VERDICTS
from eci_assets_tests.lakes import contents, small_settings

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")


def test_a_cluster_that_loses_a_worker_gives_the_local_tables(tmp_path, finished_lake, monkeypatch):
    monkeypatch.setattr("eci_assets.pipeline.batches.EVENTS_PER_BATCH", 12)
    lake = tmp_path / "lake"
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path, "memory_limit": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        finished, killed = threading.Event(), []

        def kill_a_busy_worker():
            while not killed and not finished.wait(0.01):
                busy = [worker for worker in list(cluster.scheduler.workers.values()) if worker.processing]
                if busy and (lake / "tables" / "control_groups").exists():
                    killed.append(cluster.workers[busy[0].name].process.process)
                    cluster.sync(killed[0].kill)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        try:
            with Run(small_settings(lake, cluster=cluster.scheduler_address)) as run:
                run.materialize(VERDICTS)
        finally:
            finished.set()
            killer.join()
    assert killed
    assert run.tallies["readings"].usage["calls"] >= 12
    assert contents(lake) == contents(finished_lake)


def test_hosted_models_are_not_sent_to_a_cluster(tmp_path):
    settings = small_settings(tmp_path, cluster="tcp://127.0.0.1:1", judge={"provider": "openai"})
    with pytest.raises(EciError, match="paid for twice"), Run(settings) as run:
        run.materialize(EVENTS)
