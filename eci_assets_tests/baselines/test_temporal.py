import numpy as np
import pytest

from eci_assets.baselines.method import Calls, Pair, baseline
from eci_assets.baselines.temporal.blanks import blanks
from eci_assets.baselines.temporal.covariates import CovariateWriter
from eci_assets.baselines.temporal.estimate import EPSILONS, choose_eps, effects
from eci_assets.baselines.temporal.interventions import InterventionWriter
from eci_assets.baselines.temporal.matching import SHIPPED_PREDICTOR
from eci_assets.baselines.temporal.predictor import TemporalPredictor
from eci_assets.baselines.temporal.train import training_documents
from eci_assets.cli.main import main
from eci_assets.errors import EciError
from eci_assets.example import CORPUS
from eci_assets.models.hardware import Hardware
from eci_assets.models.roles import Models
from eci_assets.settings import load_settings
from eci_assets.training.adapter import read_recipe

SETTINGS = load_settings({"baselines": {"covariates": 2, "interventions": 2}})
EVENTS = ("Mia wanted a pet.", "She went to the shelter.", "She chose a kitten.", "Now she loves her new cat.")


def test_the_score_subtracts_the_interventions_with_a_like_past():
    # Their distances from the event are 0, 0.03 and 0.4.
    covariates = np.array([[0.5, 0.5, 0.53, 0.5], [0.5, 0.5, 0.5, 0.1]])
    outcome = np.array([[0.1, 0.4], [0.5, 0.0], [0.2, 0.3], [0.4, 0.1]])
    scores = dict(zip(EPSILONS, effects(covariates, outcome), strict=True))
    assert [scores[eps] for eps in (0.02, 0.05, 0.5)] == pytest.approx([0.8, 0.8 - 0.6, 0.8 - (0.6 + 0.2) / 2])


def test_eps_is_the_one_that_ranks_causes_first():
    table = np.tile([[1.0], [0.0]], len(EPSILONS))
    table[:, 3] = [0.2, 0.7]
    assert choose_eps([table], [[0, 1]])(table).tolist() == [0.2, 0.7]


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ("The old pump didn't start.", ["didn't", "start", "pump"]),
        ("Rain floods roads", ["floods", "roads", "Rain"]),
        ("Boom!", ["Boom"]),
        ("...", []),
    ],
)
def test_blanks(event, words):
    assert [event[start:end] for start, end in blanks(event)] == words


def test_interventions_change_one_word():
    writer = InterventionWriter(SETTINGS.baselines.infiller, Hardware())
    plain, masked, wordless = writer.write([EVENTS[2], "He typed <mask> and <pad> twice.", "..."], 4)
    assert len(set(plain)) == len(masked) == 4
    assert all(sum(old != new for old, new in zip(EVENTS[2].split(), text.split(), strict=True)) == 1 for text in plain)
    assert wordless == []


def test_covariates_are_distinct_and_do_not_depend_on_the_batch():
    writer = CovariateWriter(SETTINGS.baselines.generator, Hardware())
    (alone,) = writer.write(EVENTS[:1], 3)
    assert len(set(alone)) == 3
    assert writer.write(EVENTS, 3)[0] == alone


def test_the_shipped_predictor_tells_order_and_strangers():
    pairs = [(EVENTS[0], EVENTS[1]), (EVENTS[3], EVENTS[2]), (EVENTS[0], "Bob fixed the engine of his truck.")]
    predictor = TemporalPredictor.load(SHIPPED_PREDICTOR, Hardware())
    assert predictor.relations(pairs).argmax(-1).tolist() == [0, 1, 2]
    assert predictor.precedence(pairs[:2]).argmax(-1).tolist() == [0, 1]


def test_cola_differs_from_rock_only_after_the_first_event(tmp_path):
    models = Models(SETTINGS, tmp_path / "cache.sqlite")
    pairs = [Pair(EVENTS, cause_idx) for cause_idx in range(3)]
    rock, cola = (baseline(name).score(Calls(models), pairs) for name in ("rock", "cola"))
    models.close()
    assert rock[0] == cola[0]
    assert rock[1:] != cola[1:]


def test_training_leaves_out_near_copies_of_scored_stories():
    story = " ".join(EVENTS)
    others = [f"The pump {number} ran dry. Its seal failed." for number in range(40)]
    documents = training_documents([story.replace("a pet.", "a PET!"), "One sentence.", *others], [story], 100)
    assert [" ".join(sentences) for sentences in documents] == others
    with pytest.raises(EciError, match="larger corpus"):
        training_documents(others[:5], [], 100)


def test_eci_train_temporal_writes_a_predictor_that_loads(tmp_path, capsys):
    assert main(["train", "temporal", str(CORPUS), "--documents", "40", "--lake", str(tmp_path)]) == 0
    file = tmp_path / "models" / "temporal.safetensors"
    assert str(file) in capsys.readouterr().out
    assert read_recipe(file)["pairs"] == 38 * 3
    assert TemporalPredictor.load(file, Hardware()).relations([EVENTS[:2]]).sum() == pytest.approx(1)
