"""Runs the `eci` command in a process of its own, and measures it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import data_folder
from eci_assets.lake.store import Lake


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def python(*arguments: object, **environment: str) -> Cost:
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def eci(*arguments: object) -> Cost:
    return python("-m", "eci_assets", *arguments)


def query(lake: Path, sql: str) -> list[tuple]:
    with Lake(lake).connect() as connection:
        return connection.sql(sql).fetchall()


def copes_arguments() -> list[object]:
    return [data_folder() / "copes" / "COPES.json", "--corpus", data_folder() / "tinystories" / "tinystories.jsonl"]


def unseen_stories(count: int) -> list[list[str]]:
    """COPES stories without labels, which nothing was trained or tuned on."""
    rows = map(json.loads, (data_folder() / "copes" / "COPES.json").read_text(encoding="utf-8").splitlines())
    return [row["story"] for row in rows if "cause_idx" not in row][:count]
