"""Whether time and memory grow faster than the input: OSHA narratives through Dagster, with the small preset.

ECI_BENCH_ROWS gives the two sizes (default "485,4846"). Set ECI_BENCH_LAKE to a folder to keep the lakes.
"""

import os
import tempfile
from pathlib import Path

from benchmarks.harness import Row, data_folder
from benchmarks.running import Cost, python
from eci_assets.assets.partitions import sample_partitions


def measure() -> list[Row]:
    few, many = map(int, os.environ.get("ECI_BENCH_ROWS", "485,4846").split(","))
    small, large = _materialize(few), _materialize(many)
    work, against = f"{many:,} OSHA narratives in Dagster", f"{few:,} of them, scaled up"
    return [
        Row(work, against, large.cpu_seconds, small.cpu_seconds * many / few, "CPU s"),
        Row(f"{work}, peak memory", f"{few:,} of them", large.megabytes, small.megabytes, "MB"),
    ]


def _materialize(rows: int) -> Cost:
    keys = list(sample_partitions(rows))
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "dagster.yaml").write_text("telemetry: {enabled: false}")
        (Path(scratch) / "eci.yaml").write_text(f"{{preset: small, input: {{limit: {rows}}}}}")
        return python(
            *("-m", "dagster", "asset", "materialize", "-m", "eci_assets.definitions", "--select", "*report"),
            *("--partition-range", f"{keys[0]}...{keys[-1]}"),
            DAGSTER_HOME=scratch,
            ECI_LAKE=f"{os.environ.get('ECI_BENCH_LAKE', scratch)}/osha-{rows}",
            ECI_CONFIG=f"{scratch}/eci.yaml",
            ECI_STORIES=str(data_folder() / "field" / "OSHA abstracts.csv"),
        )
