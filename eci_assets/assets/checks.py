"""The asset checks."""

from collections.abc import Callable
from typing import NamedTuple

import dagster as dg
from duckdb import DuckDBPyConnection

from eci_assets.lake.checks import violations
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.stage import Stage, StoryStage
from eci_assets.pipeline.stories import STORIES

DECIDED_SHARE = 0.8


class Check(NamedTuple):
    name: str
    description: str
    # Returns what is wrong, or nothing.
    problem: Callable[[DuckDBPyConnection, Stage], str]
    blocking: bool = False
    severity: dg.AssetCheckSeverity = dg.AssetCheckSeverity.ERROR


def _broken_rules(connection: DuckDBPyConnection, stage: Stage) -> str:
    return "; ".join(f"{rule}: {rows} rows" for rule, rows in violations(connection, stage.table).items())


def _failed_stories(connection: DuckDBPyConnection, stage: Stage) -> str:
    name = "read" if stage is STORIES else stage.name
    ((count,),) = connection.execute("SELECT count(*) FROM failures WHERE stage = ?", [name]).fetchall()
    return f"{count} failed. The `failures` table says why." if count else ""


def _undecided_pairs(connection: DuckDBPyConnection, stage: Stage) -> str:
    ((share,),) = connection.sql("SELECT avg((decision != 'indeterminate')::INT) FROM estimands").fetchall()
    few = share is not None and share < DECIDED_SHARE
    return f"Only {share:.0%} of pairs have a twin. Use a corpus of more similar stories." if few else ""


_DECLARATION = Check("matches_declaration", "Keys are unique, and values present and in range.", _broken_rules, True)
_FAILURES = Check("no_story_failed", "No story failed at this stage.", _failed_stories)
_TWINS = Check(
    "most_pairs_have_twins",
    f"At least {DECIDED_SHARE:.0%} of pairs are decided.",
    _undecided_pairs,
    severity=dg.AssetCheckSeverity.WARN,
)


def checks_of(stage: Stage) -> list[Check]:
    can_fail_stories = isinstance(stage, StoryStage) or stage is STORIES
    return [_DECLARATION, *[_FAILURES] * can_fail_stories, *[_TWINS] * (stage is ESTIMANDS)]
