import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from eci_assets.models.vectors import unit
from eci_assets.synthetic_control.donors import split
from eci_assets.synthetic_control.estimate import Twin, estimate, expectation_contrast, similarity_contrast
from eci_assets.synthetic_control.outcome_model import OutcomeModel, train_outcome_model
from eci_assets.synthetic_control.weigh import ridge_weights


def vectors(seed, count):
    return unit(np.random.default_rng(seed).normal(1, 1, (count, 12)))


@given(st.integers(0, 999), st.integers(1, 5), st.floats(0.01, 10))
def test_weights_are_ridge_regression_without_an_intercept(seed, donors, ridge_lambda):
    study, *others = vectors(seed, 1 + donors)
    expected = Ridge(alpha=ridge_lambda, fit_intercept=False).fit(np.array(others).T, study).coef_
    assert ridge_weights(study, np.array(others), ridge_lambda) == pytest.approx(expected, abs=1e-3)


def test_repeated_donors_share_their_weight_without_a_penalty():
    assert ridge_weights(np.array([1.0, 0]), np.array([[1.0, 0], [1.0, 0]]), 0) == pytest.approx([0.5, 0.5])


@given(st.integers(3, 5), st.integers(1, 9))
def test_a_split_uses_each_event_once_and_leaves_no_part_empty(length, before):
    parts = split("abcde"[:length], before)
    assert all(parts)
    assert " ".join(parts) == " ".join("abcde"[:length])


def test_effect_stability_and_placebo_on_a_worked_case():
    donors = np.eye(2, dtype=np.float32)
    study = unit(np.array([3.0, 1.0]))
    twin = Twin(study, donors, placebos=np.array([study] * 3), weights=ridge_weights(study, donors, 1))
    result = estimate(twin, expectation_contrast(np.array([5.0, 1, 2, 9]), np.array([0.0, 4])), 1)
    assert result.effect == pytest.approx(5 - (0.75 * 0 + 0.25 * 4))
    assert (result.effect_low, result.effect_high) == pytest.approx((1, 5))
    assert result.placebo_p == 2 / 4
    assert result.pretreatment_fit == pytest.approx(1)
    assert result.uniform_fit == pytest.approx(4 / 20**0.5)


def test_the_literal_effect_is_zero_when_the_twin_ends_alike():
    same, other = np.eye(2, dtype=np.float32)
    contrast = similarity_contrast(np.array([same, other]), np.array([same, same]))
    assert [contrast(place, np.array([0.2, 0.3])) for place in (0, 1)] == pytest.approx([0, 1])


def test_the_outcome_model_learns_which_event_leads_to_the_outcome(tmp_path):
    def story(seed):
        events = unit(np.random.default_rng(seed).normal(size=(4, 12)))
        return np.vstack([events, events[seed % 4]]), np.eye(4)[seed % 4]

    train_outcome_model(*zip(*map(story, range(200)), strict=True), tmp_path / "model")
    (unseen, _), stranger = story(1001), story(7777)[0][:1]
    expected = OutcomeModel(tmp_path / "model").expectations(unseen[:-1], unseen[-1], dict.fromkeys(range(4), stranger))
    assert np.argmax([own - swapped for own, swapped in expected.values()]) == 1001 % 4
