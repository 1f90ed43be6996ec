import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.cli.main import main
from eci_assets.example import CORPUS, STORIES
from eci_assets.models.hardware import Hardware
from eci_assets.verdict import fitted
from eci_assets.verdict.calibration import Evidence
from eci_assets.verdict.cohesion import cohesion
from eci_assets.verdict.examples import Example, varied
from eci_assets.verdict.reader import WINDOW_TOKENS, Reader
from eci_assets.verdict.rounds import STRETCH_EVENTS, read_in_rounds
from eci_assets.verdict.train_calibration import Case, fit_calibration
from eci_assets.verdict.train_reader import RECIPES, train_reader
from eci_assets_tests.lakes import query

EVENTS = ("Nadia left the tap running in the bath.", "She phoned her sister.", "The radio played a waltz.")
OUTCOME = "The bathroom floor was flooded."


@pytest.fixture(scope="module")
def reader():
    return Reader.load(fitted.part("small", fitted.READER), Hardware())


def test_the_reader_finds_an_early_cause(reader):
    (log_odds,) = reader.read([(EVENTS, OUTCOME)])
    assert log_odds[0] > 0 > max(log_odds[1:])


def test_a_long_story_is_read_whole_in_windows_of_bounded_size(reader):
    events = [EVENTS[0], *(f"The clock struck {number}." for number in range(150))]
    assert max(len(window.ids) for window in reader.windows(events, OUTCOME)) < WINDOW_TOKENS + 20
    (log_odds,) = reader.read([(events, OUTCOME)])
    assert (len(log_odds), np.argmax(log_odds)) == (151, 0)


def test_an_early_cause_is_found_among_fifty_short_events(reader):
    events = [f"The clock struck {number}." for number in range(50)]
    events[5] = EVENTS[0]
    (log_odds,) = read_in_rounds(reader.read, [(events, OUTCOME)])
    assert [index for index, value in enumerate(log_odds) if value > 0] == [5]


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=120), max_size=3))
def test_rounds_show_few_events_at_once_and_keep_each_score_in_its_place(stories):
    def read(questions):
        assert all(len(events) <= STRETCH_EVENTS for events, _ in questions)
        return [[float(event) for event in events] for events, _ in questions]

    assert read_in_rounds(read, [(list(map(str, story)), OUTCOME) for story in stories]) == stories


def test_training_moves_the_reader_to_its_labels(tmp_path):
    recipe = RECIPES["small"].model_copy(update={"depth": 2, "epochs": 12, "learning_rate": 3e-3})
    train_reader([Example(EVENTS, OUTCOME, (0.0, 1.0, 0.0))], recipe, Hardware(), tmp_path / "reader")
    (log_odds,) = Reader.load(tmp_path / "reader", Hardware()).read([(EVENTS, OUTCOME)])
    assert log_odds[1] > 0 > max(log_odds[0], log_odds[2])


@given(st.integers(0, 999))
def test_inserted_events_are_never_labelled_causes(seed):
    examples = [Example(("Ada did it.", "The wind blew."), f"Outcome {number}.", (1.0, 0.0)) for number in range(10)]
    for example in varied(examples, seed):
        causes = [event for event, label in zip(example.events, example.labels, strict=True) if label]
        assert causes == (["Ada did it."] if example.outcome.startswith("Outcome") else [])


def test_calibration_recovers_known_weights_and_ignores_misleading_evidence():
    generator = np.random.default_rng(0)
    scores = generator.normal(size=(1500, 4))
    labels = generator.random(scores.shape) < 1 / (1 + np.exp(1 - 2 * scores))
    pairs = zip(scores, labels, strict=True)
    cases = [Case(Evidence(row, [0] * 4, (-1.0 * truth).tolist()), truth, 0) for row, truth in pairs]
    calibration = fit_calibration(cases)
    assert sum(calibration.weights["reader"]) == pytest.approx(2, abs=0.2)
    assert calibration.weights["twins"] == [0]


def test_the_event_that_is_unlike_the_others_has_the_least_cohesion():
    assert cohesion(np.array([[1, 0], [1, 0], [0, 1]], np.float32)) == pytest.approx([1 / 6, 1 / 6, -1 / 3])
    assert cohesion(np.array([[1, 0]], np.float32)) == [0]


def test_a_user_refits_the_verdict_and_runs_with_it(lake_copy, tmp_path, capsys):
    common, mine = ["--preset", "small", "--lake", str(lake_copy)], tmp_path / "mine"
    assert main(["train", "verdict", str(STORIES), "--corpus", str(CORPUS), "--to", str(mine), *common]) == 0
    assert "| reader + twins + position |" in capsys.readouterr().out
    (tmp_path / "c.yaml").write_text(f"verdict: {{reader: {mine}}}")
    assert main(["run", "--config", str(tmp_path / "c.yaml"), *common]) == 0
    base_rate = json.loads((mine / fitted.CALIBRATION).read_text())["base_rate"]
    assert query(lake_copy, "SELECT DISTINCT from_base_rate FROM verdicts") == [(base_rate,)]


@pytest.mark.parametrize("size", fitted.SIZES)
def test_shipped_adapters_stay_small(size):
    assert fitted.part(size, fitted.READER).stat().st_size <= 15_000_000
