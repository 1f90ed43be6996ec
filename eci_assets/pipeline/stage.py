"""What a stage is: a table, what it is made from, and the function that makes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from eci_assets.lake.table import Row, Table
from eci_assets.story import Failure, Story

if TYPE_CHECKING:
    from eci_assets.pipeline.run import Run


class Work(NamedTuple):
    """A story, with its rows of each table that the stage depends on, by table name."""

    story: Story
    rows: dict[str, list[Row]]


class Built(NamedTuple):
    """What a whole stage returns if it wrote its own Parquet files, or met bad rows."""

    files: Sequence[Path]
    failures: Sequence[Failure] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Stage:
    table: Table
    group: str
    description: str
    deps: tuple["Stage", ...] = ()
    # Everything beside `deps` that the rows depend on: settings, models, prompts, files. Loads no model.
    reads: Callable[["Run"], object] = field(default=lambda run: None)
    # Raised whenever the same inputs would give other rows.
    version: int = 1

    @property
    def name(self) -> str:
        return self.table.name


@dataclass(frozen=True, eq=False, kw_only=True)
class StoryStage(Stage):
    """Made story by story. `compute` answers a batch with each story's rows, which leave out `story_id`."""

    compute: Callable[["Run", Sequence[Work]], Sequence[Sequence[Row]]]


@dataclass(frozen=True, eq=False, kw_only=True)
class WholeStage(Stage):
    """Made in one piece."""

    build: Callable[["Run"], Sequence[Row] | pa.Table | Built]
