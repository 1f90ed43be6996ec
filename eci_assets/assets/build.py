"""Builds the Dagster definitions from settings, for the UI, the Dagster CLI and the tests alike."""

import warnings
from collections.abc import Mapping
from typing import Any

import dagster as dg

from eci_assets.assets.partitions import sample_partitions
from eci_assets.assets.resource import plain_failures, run_resource
from eci_assets.assets.stage_assets import stage_asset
from eci_assets.pipeline.graph import STAGES
from eci_assets.pipeline.resume import resumed_settings
from eci_assets.pipeline.run import Run
from eci_assets.settings import departures

_JOBS = {
    "find_causes": ("report", "What `eci run` does: from the stories to verdicts, stated claims and the report."),
    "evaluate": ("scoreboard", "What `eci evaluate` does: every method on the labelled stories."),
}


def build_definitions(*layers: Mapping[str, Any]) -> dg.Definitions:
    warnings.filterwarnings("ignore", "Parameter `backfill_policy`", dg.BetaWarning)
    with plain_failures():
        settings = resumed_settings(*layers)
        samples = sample_partitions(len(Run(settings).stories))
    partitions = dg.StaticPartitionsDefinition(list(samples))
    return dg.Definitions(
        assets=[stage_asset(stage, samples, partitions) for stage in STAGES],
        jobs=[
            dg.define_asset_job(name, dg.AssetSelection.assets(last).upstream(), description=description)
            for name, (last, description) in _JOBS.items()
        ],
        resources={"eci": run_resource([departures(settings), {"lake": settings.lake}])},
        # One process a run, so that models load once.
        executor=dg.in_process_executor,
    )
