"""What every benchmark shares. A benchmark is a module with `measure() -> list[Row]`."""

import importlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """Two measurements from one run. The ratio is theirs over ours, so above 1 is better."""

    work: str
    against: str
    ours: float
    theirs: float
    unit: str = "s"
    note: str = ""


def rows_of(benchmark: str) -> list[Row]:
    return importlib.import_module(f"benchmarks.{benchmark}").measure()


def data_folder() -> Path:
    if not os.environ.get("ECI_DATA"):
        raise SystemExit("Set ECI_DATA to a folder with the public data sets. docs/development.md gives its layout.")
    return Path(os.environ["ECI_DATA"]).resolve()


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The fastest of `repeats` runs, by the wall clock."""
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)
