"""A small real run that tests start from, and ways to look into a lake."""

import json
import shutil
import sys

import pytest

from eci_assets.cli.main import main
from eci_assets.example import CORPUS, STORIES
from eci_assets.lake.store import Lake
from eci_assets.settings import load_settings

ECI = [sys.executable, "-m", "eci_assets"]
RESULT_TABLES = (
    "events",
    "outcomes",
    "candidates",
    "control_groups",
    "ridge_weights",
    "inverted_outcomes",
    "estimands",
    "readings",
    "verdicts",
)


def example_rows():
    return [json.loads(line) for line in STORIES.read_text(encoding="utf-8").splitlines()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def small_settings(lake, stories=None, **sections):
    inputs = {"stories": stories or STORIES, "corpus": CORPUS}
    return load_settings({"preset": "small", "lake": lake, "input": inputs}, sections)


def query(lake, sql):
    with Lake(lake).connect() as connection:
        return connection.sql(sql).fetchall()


def contents(lake, tables=RESULT_TABLES):
    return {table: query(lake, f"FROM {table} ORDER BY ALL") for table in tables}


@pytest.fixture(scope="session")
def finished_lake(tmp_path_factory):
    """The bundled example, run with the small preset. Tests that write use `lake_copy`."""
    lake = tmp_path_factory.mktemp("example") / "lake"
    assert main(["run", "--preset", "small", "--lake", str(lake)]) == 0
    return lake


@pytest.fixture
def lake_copy(finished_lake, tmp_path):
    return shutil.copytree(finished_lake, tmp_path / "lake")


@pytest.fixture
def cached_lake(finished_lake, tmp_path):
    """No tables yet, but every model call of the example is answered."""
    return shutil.copytree(finished_lake / "cache", tmp_path / "lake" / "cache").parent
