import json
import shutil

import duckdb
import pytest

from eci_assets.cli.main import main
from eci_assets.errors import EciError
from eci_assets.lake.checks import violations
from eci_assets.lake.store import Lake
from eci_assets.lake.tables import all_tables
from eci_assets.lake.tables.verdicts import VERDICTS
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stories import EVENTS
from eci_assets_tests.lakes import contents, query, small_settings, write_rows


def store_events(lake, *texts):
    stories = write_rows(lake.parent / "stories.jsonl", [{"story": [text, "It ended."]} for text in texts])
    with Run(small_settings(lake, stories)) as run:
        run.materialize(EVENTS)


@pytest.mark.parametrize("name", ["it's a lake", "lake[1]", "la*ke?", "story_id=7"])
def test_any_folder_name_works(tmp_path, name):
    store_events(tmp_path / name, "It began.")
    with duckdb.connect(tmp_path / name / "eci.duckdb", read_only=True) as client:
        assert client.sql("SELECT story_id, text FROM events").fetchall() == [("0", "It began."), ("0", "It ended.")]


def test_an_open_client_neither_blocks_a_run_nor_breaks(tmp_path):
    lake = tmp_path / "lake"
    store_events(lake, "First.")
    with duckdb.connect(lake / "eci.duckdb") as client:
        store_events(lake, "Second.", "Third.")
        assert client.sql("SELECT count(*) FROM events").fetchall() == [(2,)]
    assert query(lake, "SELECT count(*) FROM events") == [(4,)]


def test_a_moved_lake_opens_whole(lake_copy, finished_lake, tmp_path):
    moved = shutil.move(lake_copy, tmp_path / "elsewhere")
    assert contents(moved) == contents(finished_lake)
    assert main(["sql", "SELECT 1", "--lake", str(moved)]) == 0
    with duckdb.connect(moved / "eci.duckdb", read_only=True) as client:
        ((definition,),) = client.sql("SELECT sql FROM duckdb_views() WHERE view_name = 'verdicts'").fetchall()
    assert str(moved) in definition


@pytest.mark.parametrize(("manifest", "advice"), [({"format": 99}, "Upgrade eci"), ({"name": "an app"}, "not a lake")])
def test_a_manifest_that_cannot_be_read_is_refused_and_left_alone(tmp_path, manifest, advice):
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(EciError, match=advice), Lake(tmp_path).writing():
        pass
    assert json.loads((tmp_path / "manifest.json").read_text()) == manifest


def test_a_real_run_keeps_every_declaration(finished_lake):
    with Lake(finished_lake).connect() as connection:
        assert {table.name: violations(connection, table) for table in all_tables()} == {
            t.name: {} for t in all_tables()
        }


def test_violations_are_counted(finished_lake):
    with Lake(finished_lake).connect() as connection:
        connection.execute("""
            CREATE TABLE one AS FROM verdicts LIMIT 1; DROP VIEW verdicts;
            CREATE TABLE verdicts AS FROM one UNION ALL SELECT * REPLACE (1.5 AS probability, NULL AS is_cause) FROM one
        """)
        assert violations(connection, VERDICTS) == {
            "probability is outside 0 to 1": 1,
            "is_cause is missing": 1,
            "more than one row per candidate pair": 1,
        }
