"""All of COPES: cold, against the time inside model kernels, then again unchanged.

Set ECI_BENCH_LAKE to a new folder to keep the lake.
"""

import atexit
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row
from benchmarks.running import copes_arguments, eci, python


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        lake, clock = os.environ.get("ECI_BENCH_LAKE", Path(scratch) / "lake"), Path(scratch) / "kernels"
        arguments = ["run", *copes_arguments(), "--lake", lake]
        cold = python("-m", __name__, clock, *arguments)
        rerun = min(eci(*arguments).seconds for _ in range(3))
        kernels = float(clock.read_text())
        others = {
            "`eci report`": eci("report", "--lake", lake),
            "`eci sql`": eci("sql", "FROM verdicts JOIN estimands USING (story_id, cause_idx)", "--lake", lake),
        }
    return [
        Row(
            "Cold `eci run`, 340 stories",
            "its model kernels",
            cold.seconds,
            kernels,
            note=f"peak {cold.megabytes:,.0f} MB",
        ),
        Row("Unchanged rerun, 340 stories", "the cold run", rerun, cold.seconds),
        *(Row(f"{name}, 340 stories", "the cold run", cost.seconds, cold.seconds) for name, cost in others.items()),
    ]


def _covered(spans: list[tuple[float, float]]) -> float:
    """Kernels can run side by side, and such time counts once."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def _run_with_clocked_kernels(clock: Path, arguments: list[str]) -> int:
    import ctranslate2

    from eci_assets.cli.main import main
    from eci_assets.models.deberta import Deberta

    spent = []

    def clocked(kernel):
        def call(*args, **options):
            started = time.perf_counter()
            result = kernel(*args, **options)
            spent.append((started, time.perf_counter()))
            return result

        return call

    kernels = (
        (ctranslate2.Encoder, "forward_batch"),
        (ctranslate2.Translator, "translate_batch"),
        (Deberta, "run_layers"),
    )
    for owner, name in kernels:
        setattr(owner, name, clocked(getattr(owner, name)))
    atexit.register(lambda: clock.write_text(str(_covered(spent))))
    return main(arguments)


if __name__ == "__main__":
    raise SystemExit(_run_with_clocked_kernels(Path(sys.argv[1]), sys.argv[2:]))
