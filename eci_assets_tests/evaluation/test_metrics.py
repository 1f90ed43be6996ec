import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from eci_assets.evaluation import metrics

PAIR = st.tuples(st.sampled_from([0.0, 0.2, 0.55, 0.9, 1.0]), st.sampled_from([0.0, 0.5, 0.6, 1.0]))
STORIES = st.lists(st.lists(PAIR, min_size=1, max_size=5), min_size=1, max_size=6)


def columns(stories):
    return [[score for score, _ in story] for story in stories], [[label for _, label in story] for story in stories]


@given(STORIES)
def test_metrics_agree_with_scikit_learn(stories):
    scores, labels = columns(stories)
    decisions = [np.array(story) > 0.5 for story in scores]
    truth = np.concatenate(labels) > 0.5
    expected = reference.precision_recall_fscore_support(
        truth, np.concatenate(decisions), average="binary", zero_division=0
    )
    found = [metric(decisions, labels) for metric in (metrics.precision, metrics.recall, metrics.f1)]
    assert found == pytest.approx(expected[:3])
    area = reference.roc_auc_score(truth, np.concatenate(scores)) if 0 < truth.mean() < 1 else np.nan
    assert metrics.auc(scores, labels) == pytest.approx(area, nan_ok=True)


@given(STORIES)
def test_top_k_is_the_mean_over_every_way_to_break_ties(stories):
    (scores, *_), (labels, *_) = columns(stories)
    k = sum(label > 0.5 for label in labels)
    orders = itertools.permutations(range(len(scores)))
    choices = [sorted(order, key=lambda event: -scores[event])[:k] for order in orders]
    expected = [np.mean([event in choice for choice in choices]) for event in range(len(scores))]
    assert metrics.top_k([scores], [labels])[0] == pytest.approx(expected)


@given(STORIES)
def test_no_threshold_beats_the_best(stories):
    scores, labels = columns(stories)

    def f1_at(threshold):
        return metrics.f1([np.array(story) >= threshold for story in scores], labels)

    assert f1_at(metrics.best_threshold(scores, labels)) == pytest.approx(max(map(f1_at, np.concatenate(scores))))


def test_position_is_counted_back_from_the_outcome():
    labels = [[0, 0, 1], [1, 0], [0, 0, 0, 1], [1]]
    nearness = [np.arange(-len(story), 0) for story in labels]
    assert metrics.auc(nearness, labels) > 0.7
    assert metrics.within_position_auc(nearness, labels) == 0.5
    assert metrics.within_position_auc(labels, labels) == 1


def test_no_answer_ranks_last():
    assert metrics.top_k([[np.nan, -5.0, np.nan]], [[1, 0, 1]])[0].tolist() == [0.5, 1, 0.5]
    assert metrics.auc([[np.nan, -5.0]], [[1, 0]]) == 0


def test_calibration_error_weighs_bins_by_their_pairs():
    probabilities, labels = [[0.25, 0.25, 0.25, 1.0]], [[1, 0, 0, 0]]
    assert metrics.calibration_error(probabilities, labels) == pytest.approx(0.75 * (1 / 3 - 0.25) + 0.25 * 1)
    assert metrics.reliability(probabilities, labels) == [(0.25, pytest.approx(1 / 3), 3), (1, 0, 1)]


def test_the_bootstrap_draws_stories_and_not_pairs():
    labels = [[1] * 20] * 100
    decisions = [[story % 2] * 20 for story in range(100)]
    half_width = 1.96 * np.sqrt(0.25 / 100)
    assert metrics.recall.interval(decisions, labels) == pytest.approx((0.5 - half_width, 0.5 + half_width), abs=0.015)
