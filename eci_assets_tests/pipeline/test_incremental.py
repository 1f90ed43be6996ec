import subprocess
import sys
import time

from eci_assets.errors import StoryError
from eci_assets.example import CORPUS
from eci_assets.models.local.writer import LocalWriter
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.synthetic_control import CANDIDATES, CONTROL_GROUPS, RIDGE_WEIGHTS
from eci_assets.pipeline.verdicts import VERDICTS
from eci_assets_tests.lakes import ECI, RESULT_TABLES, contents, example_rows, query, small_settings, write_rows


def computed(settings, stage=VERDICTS):
    with Run(settings) as run:
        run.materialize(stage)
    return {name: tally.computed for name, tally in run.tallies.items() if tally.computed and name != "stories"}


def test_an_unchanged_rerun_imports_no_model_runtime(lake_copy):
    script = (
        "import sys; from eci_assets.cli.main import main;"
        f"assert main(['run', '--preset', 'small', '--lake', {str(lake_copy)!r}]) == 0;"
        "sys.exit(' '.join({'torch', 'ctranslate2', 'transformers', 'dagster'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


def test_editing_one_story_recomputes_only_it(lake_copy, tmp_path):
    rows = example_rows()
    rows[3]["story"][1] = "A pigeon landed on the sill."
    stories = write_rows(tmp_path / "edited.jsonl", rows)
    assert computed(small_settings(lake_copy, stories)) == dict.fromkeys(RESULT_TABLES, 1)
    assert query(lake_copy, "SELECT story_id FROM events WHERE text LIKE 'A pigeon%'") == [(rows[3]["id"],)]


def test_moving_renaming_and_removing_stories_recomputes_nothing(lake_copy, finished_lake, tmp_path):
    first, second = example_rows()[:2]
    stories = write_rows(tmp_path / "moved.jsonl", [second | {"id": "a"}, first | {"id": "b"}, first | {"id": "c"}])
    assert computed(small_settings(lake_copy, stories)) == {}
    sql = "SELECT probability FROM verdicts WHERE story_id = '{}' ORDER BY cause_idx"
    assert query(lake_copy, sql.format("c")) == query(finished_lake, sql.format(first["id"]))
    assert query(lake_copy, "SELECT DISTINCT story_id FROM verdicts ORDER BY 1") == [("a",), ("b",), ("c",)]


def test_a_new_lambda_repeats_no_retrieval_filtering_or_reading(lake_copy):
    done = computed(small_settings(lake_copy, estimation={"ridge_lambda": 5}))
    assert set(done) == {"ridge_weights", "inverted_outcomes", "estimands", "verdicts"}


def test_outdated_rows_leave_the_views_at_once(lake_copy):
    computed(small_settings(lake_copy, estimation={"ridge_lambda": 5}), RIDGE_WEIGHTS)
    assert query(lake_copy, "SELECT (SELECT count(*) FROM verdicts), (SELECT count(*) > 0 FROM readings)") == [
        (0, True)
    ]


def test_a_changed_corpus_is_not_answered_from_old_rows(lake_copy, tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_bytes(CORPUS.read_bytes())
    computed(small_settings(lake_copy, input={"corpus": corpus}), CANDIDATES)
    corpus.write_text('{"text": "The kettle boiled. A man made tea. He drank it."}\n')
    computed(small_settings(lake_copy, input={"corpus": corpus}), ESTIMANDS)
    assert query(lake_copy, "SELECT DISTINCT decision, effect FROM estimands") == [("indeterminate", None)]


def test_a_changed_model_or_prompt_outdates_the_rows(lake_copy, monkeypatch):
    def stale(**sections):
        run = Run(small_settings(lake_copy, **sections))
        return len(run.stale(CONTROL_GROUPS, run.stories))

    assert (stale(), stale(judge={"model": "google/flan-t5-base"})) == (0, 12)
    monkeypatch.setattr("eci_assets.models.roles.file_digest", lambda path: f"edited {path.name}")
    assert stale() == 12


def test_a_failing_story_spares_the_others_and_is_tried_again(cached_lake, finished_lake, monkeypatch):
    victim, anonymize = example_rows()[4], LocalWriter.anonymize

    def refuse(writer, stories):
        if any(events[0] == victim["story"][0] for events in stories):
            raise StoryError("The model refused.")
        return anonymize(writer, stories)

    with monkeypatch.context() as patch:
        patch.setattr(LocalWriter, "anonymize", refuse)
        computed(small_settings(cached_lake))
    assert query(cached_lake, "FROM failures") == [(victim["id"], "control_groups", "The model refused.")]
    assert query(cached_lake, "SELECT count(DISTINCT story_id) FROM verdicts") == [(11,)]

    assert computed(small_settings(cached_lake))["control_groups"] == 1
    assert query(cached_lake, "FROM failures") == []
    assert contents(cached_lake) == contents(finished_lake)


def test_killed_runs_resume_to_the_same_tables(tmp_path, finished_lake):
    lake = tmp_path / "lake"
    command = [*ECI, "run", "--preset", "small", "--lake", lake]
    for table in ("anonymized_corpus", "candidates", "ridge_weights"):
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while not (lake / "tables" / table).exists():
                assert process.poll() is None
                time.sleep(0.005)
            process.kill()
    subprocess.run(command, check=True, capture_output=True)
    assert contents(lake) == contents(finished_lake)


def test_two_runs_at_once_corrupt_nothing(cached_lake, finished_lake):
    command = [*ECI, "run", "--preset", "small", "--lake", cached_lake]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert contents(cached_lake) == contents(finished_lake)


def test_the_reference_retriever_finds_the_same_best_candidates(lake_copy, finished_lake):
    computed(small_settings(lake_copy, retrieval={"retriever": "rank_bm25"}), CANDIDATES)
    sql = "SELECT story_id, cause_idx, doc_id FROM candidates WHERE rank = 0 ORDER BY ALL"
    assert query(lake_copy, sql) == query(finished_lake, sql)
