import json
import subprocess
import sys
from pathlib import Path

import pytest

from eci_assets.cli.main import main
from eci_assets.errors import StoryError
from eci_assets.example import CORPUS, STORIES
from eci_assets.lake.store import Lake
from eci_assets.models.local.judge import LocalJudge
from eci_assets.pipeline.evaluation import SCOREBOARD
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings

RULES = "always_yes,last_event,position"
ROWS = [
    {"story": ["It rained.", "The road got wet."], "cause_idx": [0]},
    {"story": ["Ice formed.", "A bird sang.", "Jo slipped.", "She went home."], "res_idx": 2, "cause_scores": [9, 4]},
    {"story": ["A fuse blew.", "Al sighed.", "He sat.", "He read.", "The lamp stayed dark."], "cause_idx": [0]},
    {"story": ["Nobody labelled this.", "It is not scored."]},
    {"story": ["The outcome comes first.", "So it has no candidates."], "res_idx": 0, "cause_idx": []},
]


def write(folder, rows):
    file = folder / "labelled.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    return file


def evaluate(file, lake, *flags):
    return main(["evaluate", str(file), "--lake", str(lake), *map(str, flags)])


def query(lake, sql):
    with Lake(lake).connect() as connection:
        return connection.sql(sql).fetchall()


def f1(lake, protocol):
    return dict(query(lake, f"SELECT method, f1 FROM scoreboard WHERE subset = 'all' AND protocol = '{protocol}'"))


def test_the_rules_score_stories_of_any_length_and_load_no_model(tmp_path):
    script = "import sys; from eci_assets.cli.main import main; sys.exit(main() or 'torch' in sys.modules)"
    flags = ["evaluate", write(tmp_path, ROWS), "--lake", tmp_path / "lake", "--methods", RULES]
    output = subprocess.run([sys.executable, "-c", script, *flags], capture_output=True, text=True, check=True).stdout
    free = f1(tmp_path / "lake", "free")
    assert (free["always_yes"], free["last_event"]) == pytest.approx((6 / 10, 2 / 6))
    assert "stories: 3, pairs: 7" in output
    assert "Published" not in output
    assert Path(output.split("Chart: ")[1].strip()).read_bytes().startswith(b"\x89PNG")


def test_new_labels_give_a_new_scoreboard(tmp_path):
    for causes, expected in (([0], 0), ([3], 1)):
        evaluate(write(tmp_path, [ROWS[2] | {"cause_idx": causes}]), tmp_path / "lake", "--methods", RULES)
        assert f1(tmp_path / "lake", "free")["last_event"] == expected


def test_the_rules_on_copes(shared_data, tmp_path, capsys):
    assert evaluate(shared_data / "copes" / "COPES.json", tmp_path, "--methods", RULES) == 0
    assert f1(tmp_path, "free") == pytest.approx(
        {"always_yes": 0.520, "last_event": 0.548, "position": 0.618}, abs=1e-3
    )
    assert f1(tmp_path, "top-k")["position"] == pytest.approx(0.678, abs=1e-3)
    assert query(tmp_path, "SELECT DISTINCT within_position_auc FROM scoreboard") == [(0.5,)]
    assert "NOT measured here" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rows", "methods", "message"),
    [
        (ROWS[3:], RULES, "has labels"),
        (ROWS, "position,oracle", "no method 'oracle'. Choose from: always_yes"),
        (ROWS, ",", "baselines.methods"),
    ],
)
def test_bad_input_is_explained(tmp_path, capsys, rows, methods, message):
    assert evaluate(write(tmp_path, rows), tmp_path / "lake", "--methods", methods) == 1
    assert message in capsys.readouterr().err


def test_a_failed_story_is_left_out_for_every_method_until_it_succeeds(tmp_path, monkeypatch):
    def refuse_ice(self, questions):
        if any("Ice" in question for _, question in questions):
            raise StoryError("The model refused.")
        return [0.9] * len(questions)

    file, lake = write(tmp_path, ROWS), tmp_path / "lake"
    for agrees, status, stories in ((refuse_ice, 3, 2), (lambda self, questions: [0.9] * len(questions), 0, 3)):
        monkeypatch.setattr(LocalJudge, "agrees", agrees)
        assert evaluate(file, lake, "--methods", "always_yes,direct") == status
        assert query(lake, "SELECT DISTINCT stories FROM scoreboard WHERE subset = 'all'") == [(stories,)]


def test_model_methods_run_on_labelled_rows_only_and_once(tmp_path, capsys):
    rows = [*map(json.loads, STORIES.read_text().splitlines()[:2]), ROWS[3]]
    file, lake, methods = write(tmp_path, rows), tmp_path / "lake", ["direct", "synthetic_control", "default"]
    assert evaluate(file, lake, "--preset", "small", "--corpus", CORPUS, "--methods", ",".join(methods)) == 0
    assert "Reliability plot" in capsys.readouterr().out
    assert query(lake, "SELECT count(DISTINCT story_id) FROM verdicts") == [(2,)]
    [(expected,)] = query(
        lake,
        "SELECT 2 * sum(is_cause::int * labels[cause_idx + 1]) / sum(is_cause::int + labels[cause_idx + 1]) "
        "FROM verdicts JOIN stories USING (story_id)",
    )
    assert f1(lake, "free")["default"] == pytest.approx(expected)
    times = "SELECT DISTINCT method, seconds FROM scoreboard WHERE method != 'last_event' ORDER BY method"
    cold = query(lake, times)
    assert all(seconds > 0 for _, seconds in cold)

    more = {"methods": ["last_event", *methods]}
    inputs = {"stories": write(tmp_path, rows[:2]), "corpus": CORPUS}
    with Run(load_settings({"preset": "small", "lake": lake, "input": inputs, "baselines": more})) as run:
        run.materialize(SCOREBOARD)
        assert run.models.usage["calls"] == 0
    assert query(lake, times) == cold
