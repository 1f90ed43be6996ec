import json
import subprocess
import sys

import pytest

from eci_assets.cli.main import main
from eci_assets.example import CORPUS, STORIES
from eci_assets_tests.lakes import contents, example_rows, query, write_rows


def eci(lake, *arguments):
    return main([*map(str, arguments), "--lake", str(lake)])


def test_the_summary_names_causes_and_scores_beside_trivial_rules(lake_copy, capsys):
    assert eci(lake_copy, "run", "--preset", "small") == 0
    printed = capsys.readouterr().out
    causes = query(
        lake_copy, "SELECT text FROM verdicts v JOIN events USING (story_id) WHERE is_cause AND cause_idx = event_idx"
    )
    assert causes
    assert all(text in printed for (text,) in causes)
    rows = example_rows()
    always_yes = sum(len(row["cause_idx"]) for row in rows) / sum(row["res_idx"] for row in rows)
    assert f"always yes {always_yes:.3f} 1.000" in " ".join(printed.split())


def test_a_bad_row_is_named_and_the_others_finish(lake_copy, tmp_path, capsys):
    stories = write_rows(tmp_path / "stories.jsonl", example_rows()[:2])
    stories.write_text(stories.read_text() + "{not json\n")
    assert eci(lake_copy, "run", stories, "--corpus", CORPUS, "--preset", "small") == 3
    assert "line 3" in capsys.readouterr().err
    assert query(lake_copy, "SELECT count(DISTINCT story_id) FROM verdicts") == [(2,)]


@pytest.mark.parametrize("content", [None, ""])
def test_a_missing_or_empty_corpus_is_one_message_and_loses_nothing(
    lake_copy, finished_lake, tmp_path, capsys, content
):
    corpus = tmp_path / "corpus.jsonl"
    if content is not None:
        corpus.write_text(content)
    assert eci(lake_copy, "run", STORIES, "--limit", 1, "--corpus", corpus, "--preset", "small") == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "corpus.jsonl" in message
    assert contents(lake_copy) == contents(finished_lake)


def test_a_model_that_cannot_be_downloaded_is_one_message(lake_copy, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (tmp_path / "c.yaml").write_text("embedder: {model: nobody/nothing}")
    assert eci(lake_copy, "run", "--preset", "small", "--config", tmp_path / "c.yaml") == 1
    assert "Could not download tokenizer.json of the model nobody/nothing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("retrieval: {candidate: 5}", "retrieval.candidate: no such setting"),
        ("estimation: {ridge_lambda: -1}", "estimation.ridge_lambda"),
        ("filtering: {min_donors: 9}", "min_donors is above"),
        ("preset: huge", "no preset 'huge'"),
        ("verdict: {reader: nowhere}", "is missing"),
        ("- a list", "keys and values"),
        ("a: [", "Cannot read the settings"),
    ],
)
def test_bad_settings_are_named(tmp_path, capsys, config, message):
    (tmp_path / "c.yaml").write_text(config)
    assert eci(tmp_path / "lake", "run", "--config", tmp_path / "c.yaml") == 1
    assert message in capsys.readouterr().err


def test_explain_answers_and_leaves_the_tables_alone(lake_copy, finished_lake, capsys):
    text = "The cable was frayed. Lunch \x1b[2J arrived. The crane dropped its load."
    assert eci(lake_copy, "explain", text, "--preset", "small") == 0
    printed = capsys.readouterr().out
    assert "Outcome [2] (taken as the main incident): The crane dropped its load." in printed
    assert "\x1b" not in printed
    assert contents(lake_copy) == contents(finished_lake)


def test_sql_prints_json_and_nothing_else(finished_lake, capsys):
    assert (
        eci(finished_lake, "sql", "SELECT count(*) n, 1.5 d, 'nan'::DOUBLE x, 1 n FROM stories", "--format", "json")
        == 0
    )
    assert json.loads(capsys.readouterr().out) == [{"n": 12, "d": 1.5, "x": None, "n (2)": 1}]
    assert eci(finished_lake, "sql", "FROM failures", "--format", "json") == 0
    assert json.loads(capsys.readouterr().out) == []


def test_sql_keeps_text_as_text(finished_lake, capsys):
    eci(finished_lake, "sql", "SELECT '=1+1' a, -2 b", "--format", "csv")
    assert capsys.readouterr().out.splitlines() == ["a,b", "'=1+1,-2"]
    eci(finished_lake, "sql", "SELECT '[bold]x[/oops]' a")
    assert "[bold]x[/oops]" in capsys.readouterr().out


@pytest.mark.parametrize(("sql", "message"), [("FROM verdict", "verdicts"), ("", "empty")])
def test_a_bad_query_is_a_message(finished_lake, capsys, sql, message):
    assert eci(finished_lake, "sql", sql) == 1
    assert message in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    script = (
        "import sys, contextlib; from eci_assets.cli.main import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "sys.exit(' '.join({'numpy', 'pyarrow', 'pandas', 'torch', 'duckdb', 'dagster'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("command", ["run", "extract"])
def test_an_input_without_a_readable_story_names_the_cause_and_loses_nothing(
    lake_copy, finished_lake, tmp_path, capsys, command
):
    stories = write_rows(tmp_path / "stories.jsonl", [{"story": ["It rained.", "It was wet."], "res_idx": 9}])
    assert eci(lake_copy, command, stories, "--preset", "small") == 1
    assert "res_idx is 9" in capsys.readouterr().err
    assert contents(lake_copy) == contents(finished_lake)


def test_extracting_after_a_run_keeps_its_verdicts_and_not_its_blame(lake_copy, tmp_path):
    stories, corpus = write_rows(tmp_path / "stories.jsonl", example_rows()[:1]), tmp_path / "corpus.jsonl"
    corpus.write_text(CORPUS.read_text() + "{not json\n")
    assert eci(lake_copy, "run", stories, "--corpus", corpus, "--outcome", 2, "--preset", "small") == 3
    assert eci(lake_copy, "extract", stories, "--preset", "small") == 0
    assert query(lake_copy, "SELECT cause_idx, effect_idx FROM verdicts ORDER BY 1") == [(0, 2), (1, 2)]


def test_the_scoreboard_leaves_the_views_with_the_verdicts_that_it_scored(lake_copy, tmp_path):
    assert eci(lake_copy, "evaluate", STORIES, "--corpus", CORPUS, "--methods", "default", "--preset", "small") == 0
    assert query(lake_copy, "SELECT DISTINCT method FROM scoreboard") == [("default",)]
    (tmp_path / "c.yaml").write_text("estimation: {ridge_lambda: 2}")
    assert eci(lake_copy, "run", "--preset", "small", "--config", tmp_path / "c.yaml") == 0
    assert query(lake_copy, "FROM scoreboard") == []
