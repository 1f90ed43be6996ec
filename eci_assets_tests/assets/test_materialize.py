import dagster as dg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.assets.build import build_definitions
from eci_assets.assets.partitions import MOST_SINGLE_SAMPLES, sample_partitions
from eci_assets.example import CORPUS, STORIES
from eci_assets.models.roles import Models
from eci_assets_tests.lakes import contents, example_rows, query, write_rows


def job_for(lake, stories=STORIES):
    layer = {"preset": "small", "lake": lake, "input": {"stories": stories, "corpus": CORPUS}}
    return build_definitions(layer).resolve_job_def("find_causes")


def backfill(job, first, last, **options):
    tags = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
    return job.execute_in_process(tags=tags, **options)


def explained(lake):
    return [
        position
        for (position,) in query(
            lake, "SELECT DISTINCT position FROM verdicts JOIN stories USING (story_id) ORDER BY 1"
        )
    ]


def test_one_sample_a_range_and_the_rest_add_up_to_a_whole_run(cached_lake, finished_lake, monkeypatch):
    made = []
    monkeypatch.setattr("eci_assets.pipeline.run.Models", lambda *arguments: made.append(1) or Models(*arguments))
    job = job_for(cached_lake)
    assert job.execute_in_process(partition_key="7").success
    assert explained(cached_lake) == [7]

    made.clear()
    result = backfill(job, "1", "3")
    assert explained(cached_lake) == [1, 2, 3, 7]
    assert len(made) == 1
    assert [check.description for check in result.get_asset_check_evaluations() if not check.passed] == []
    verdicts = result.asset_materializations_for_node("verdicts")
    assert sorted(one.partition for one in verdicts) == ["1", "2", "3"]
    assert [(verdicts[0].metadata["dagster/row_count"].value,)] == query(cached_lake, "SELECT count(*) FROM verdicts")

    result = backfill(job, "0", "11")
    assert result.asset_materializations_for_node("verdicts")[0].metadata["computed_in_run"].value == 8
    assert contents(cached_lake) == contents(finished_lake)


def test_checks_fail_on_a_bad_row_and_on_run_config_that_leaves_no_twins(lake_copy, tmp_path):
    stories = write_rows(tmp_path / "stories.jsonl", [example_rows()[0], {"story": ["Only one."], "res_idx": 9}])
    config = {"resources": {"eci": {"config": {"filtering": {"min_pretreatment_cosine": 0.99}}}}}
    result = job_for(lake_copy, stories).execute_in_process(partition_key="0", run_config=config)
    failed = {(one.asset_key.path[0], one.check_name) for one in result.get_asset_check_evaluations() if not one.passed}
    assert failed == {("stories", "no_story_failed"), ("estimands", "most_pairs_have_twins")}


def test_partitions_of_an_input_that_has_since_changed_are_refused(lake_copy, tmp_path):
    job = job_for(lake_copy, write_rows(tmp_path / "stories.jsonl", example_rows()[:2]))
    write_rows(tmp_path / "stories.jsonl", example_rows()[:3])
    with pytest.raises(dg.Failure, match="Reload the definitions"):
        job.execute_in_process(partition_key="0")


@given(st.integers(1, 20_000))
def test_partitions_cover_each_story_once(stories):
    partitions = sample_partitions(stories)
    assert [position for shard in partitions.values() for position in shard] == list(range(stories))
    assert len(partitions) <= MOST_SINGLE_SAMPLES
