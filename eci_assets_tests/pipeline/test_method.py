"""What a real run of the example must show, whatever the models' accuracy."""

import pytest

from eci_assets.pipeline.run import Run
from eci_assets.pipeline.synthetic_control import CONTROL_GROUPS
from eci_assets.pipeline.verdicts import VERDICTS
from eci_assets_tests.lakes import example_rows, query, small_settings, write_rows


def test_every_earlier_event_gets_an_estimand_and_a_verdict(finished_lake):
    pairs = sorted((row["id"], cause, row["res_idx"]) for row in example_rows() for cause in range(row["res_idx"]))
    for table in ("estimands", "verdicts"):
        assert query(finished_lake, f"SELECT story_id, cause_idx, effect_idx FROM {table} ORDER BY ALL") == pairs


def test_the_example_finds_twins_of_two_to_five_donors(finished_lake):
    ((decided, fewest, most),) = query(
        finished_lake, "SELECT count(effect) / count(*), min(nullif(donors, 0)), max(donors) FROM estimands"
    )
    assert decided >= 0.8
    assert 2 <= fewest <= most == 5


def test_the_judge_drops_donors_and_reaches_both_decisions(finished_lake):
    assert query(finished_lake, "SELECT count(*) > 0 FROM control_groups WHERE status LIKE 'treatment_in%'") == [
        (True,)
    ]
    assert {("causal",), ("not_causal",)} <= set(query(finished_lake, "SELECT DISTINCT decision FROM estimands"))


def test_inversion_comes_closer_than_any_one_donor(finished_lake):
    assert query(finished_lake, "SELECT avg(cosine - best_donor_cosine) > 0 FROM inverted_outcomes") == [(True,)]


def test_the_stored_parts_add_up_to_the_probability(finished_lake):
    total = "from_reader + from_twins + from_position + from_base_rate"
    ((gap,),) = query(finished_lake, f"SELECT max(abs(probability - 1 / (1 + exp(-({total}))))) FROM verdicts")
    assert gap < 1e-9


def test_a_story_is_not_its_own_donor_in_any_casing(lake_copy, tmp_path):
    row = example_rows()[0]
    corpus = write_rows(tmp_path / "corpus.jsonl", [{"text": " ".join(row["story"]).lower().replace(".", "!")}])
    with Run(small_settings(lake_copy, input={"corpus": corpus, "limit": 1})) as run:
        run.materialize(CONTROL_GROUPS)
    assert query(lake_copy, "SELECT DISTINCT status FROM control_groups") == [("near_copy",)]


def test_lazy_judging_keeps_the_same_donors(lake_copy, finished_lake):
    with Run(small_settings(lake_copy, filtering={"lazy": False}, input={"limit": 2})) as run:
        run.materialize(CONTROL_GROUPS)
    ids = tuple(row["id"] for row in example_rows()[:2])
    sql = f"SELECT story_id, cause_idx, doc_id FROM control_groups WHERE status = 'kept' AND story_id IN {ids}"
    assert sorted(query(lake_copy, sql)) == sorted(query(finished_lake, sql))


@pytest.mark.parametrize(
    ("outcome", "pairs"),
    [
        ("1", [(0, 1)]),
        ("all", [(0, 1), (0, 2), (1, 2)]),
        ("the pipe burst", [(0, 1)]),
        ("The insurer paid.", [(0, 3), (1, 3), (2, 3)]),
        ("0", []),
    ],
)
def test_the_outcome_that_is_asked_for_is_the_one_explained(lake_copy, tmp_path, outcome, pairs):
    stories = write_rows(tmp_path / "one.jsonl", [{"text": "The night was icy. The pipe burst. The cellar flooded."}])
    with Run(small_settings(lake_copy, stories, input={"outcome": outcome})) as run:
        run.materialize(VERDICTS)
    assert query(lake_copy, "SELECT cause_idx, effect_idx FROM verdicts ORDER BY ALL") == pairs
