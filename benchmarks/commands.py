"""The short commands, against the least that they must do."""

import statistics
import tempfile
from functools import partial

import eci_assets
from benchmarks.harness import Row, seconds
from benchmarks.running import eci, python, unseen_stories

_LOAD_MODELS = """
import sys
from pathlib import Path
from eci_assets.models.roles import Models
from eci_assets.settings import Settings
from eci_assets.verdict import fitted
from eci_assets.verdict.reader import Reader
models = Models(Settings(), Path(sys.argv[1]) / "loading")
models.embedder.compute(["a"]), models.t5(Settings().judge.model).translator
readers = [Reader.load(fitted.part("large", part), Settings().hardware) for part in (fitted.INCIDENT, fitted.READER)]
"""


def measure() -> list[Row]:
    first, second, *others = (" ".join(story) for story in unseen_stories(12))
    with tempfile.TemporaryDirectory() as lake:
        loading = min(python("-c", _LOAD_MODELS, lake).seconds for _ in range(2))
        command = eci("explain", first, "--lake", lake).seconds
        eci_assets.explain(second, lake=lake)
        warm = statistics.median(seconds(partial(eci_assets.explain, text, lake=lake)) for text in others)
    return [
        Row("`eci explain`, empty lake", "loading its models", command, loading),
        Row("`explain()`, warm, a story", "the command", warm, command),
        Row("`eci --help`", "starting Python", eci("--help").seconds, python("-c", "").seconds),
    ]
