"""One thin asset for each stage."""

from collections.abc import Iterator, Mapping

import dagster as dg

from eci_assets.assets.checks import checks_of
from eci_assets.assets.metadata import column_schema, run_metadata
from eci_assets.assets.partitions import sample_partitions
from eci_assets.assets.resource import plain_failures
from eci_assets.errors import EciError
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import Stage, StoryStage
from eci_assets.story import Story


def stage_asset(stage: Stage, samples: Mapping[str, range], partitions: dg.PartitionsDefinition) -> dg.AssetsDefinition:
    by_story, checks = isinstance(stage, StoryStage), checks_of(stage)

    @dg.asset(
        name=stage.name,
        group_name=stage.group,
        description=f"{stage.description}\n\nOne row per {stage.table.one_row_per}.",
        deps=[dep.name for dep in stage.deps],
        partitions_def=partitions if by_story else None,
        # Unpartitioned assets need it too, or a range of partitions cannot cover the mixed graph in one run.
        backfill_policy=dg.BackfillPolicy.single_run(),
        metadata={"dagster/column_schema": column_schema(stage.table)},
        kinds={"parquet", "duckdb"},
        code_version=str(stage.version),
        required_resource_keys={"eci"},
        check_specs=[
            dg.AssetCheckSpec(check.name, asset=stage.name, description=check.description, blocking=check.blocking)
            for check in checks
        ],
    )
    def asset(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        run: Run = context.resources.eci
        with plain_failures():
            # A table that sums up stories takes those that are finished, and computes no others.
            tally = run.materialize(stage, _selected(context, run, samples) if by_story else [])
        with run.lake.connect() as connection:
            yield dg.MaterializeResult(metadata=run_metadata(connection, stage.table, tally))
            for check in checks:
                problem = check.problem(connection, stage)
                yield dg.AssetCheckResult(
                    check_name=check.name, passed=not problem, description=problem or None, severity=check.severity
                )

    return asset


def _selected(context: dg.AssetExecutionContext, run: Run, samples: Mapping[str, range]) -> list[Story]:
    if sample_partitions(len(run.stories)) != samples:
        raise EciError("The number of stories has changed since the partitions were made. Reload the definitions.")
    if not (context.has_partition_key or context.has_partition_key_range):
        return run.stories
    if not context.partition_keys:
        raise EciError("The range holds no partition. Give its first key before its last.")
    return [run.stories[position] for key in context.partition_keys for position in samples[key]]
