"""A cold run of a dozen stories, against the same stages with plain.yaml."""

import tempfile
from pathlib import Path

from benchmarks.harness import Row
from benchmarks.running import copes_arguments, eci, query
from eci_assets.models.hardware import Hardware
from eci_assets.models.local.conversion import runtime_options
from eci_assets.settings import Settings


def measure() -> list[Row]:
    # Conversion is done once a machine, so neither side pays for it here.
    for role in (Settings().embedder, Settings().judge):
        for precision in ("fast", "float32"):
            runtime_options(role.model, Hardware(precision=precision))
    with tempfile.TemporaryDirectory() as scratch:
        fast, plain = Path(scratch) / "fast", Path(scratch) / "plain"
        arguments = ["run", *copes_arguments(), "--limit", 12]
        ours = eci(*arguments, "--lake", fast)
        theirs = eci(*arguments, "--lake", plain, "--config", Path(__file__).with_name("plain.yaml"))
        verdicts = [query(lake, "SELECT is_cause FROM verdicts ORDER BY story_id, cause_idx") for lake in (fast, plain)]
    same = sum(one == other for one, other in zip(*verdicts, strict=True))
    note = f"{same} of {len(verdicts[0])} verdicts the same"
    return [Row("Cold `eci run`, 12 COPES stories", "`plain.yaml`", ours.seconds, theirs.seconds, note=note)]
