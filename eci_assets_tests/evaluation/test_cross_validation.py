import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.baselines.method import baseline
from eci_assets.evaluation.cross_validation import cross_validate, only_score
from eci_assets.evaluation.folds import story_folds
from eci_assets.readers.stories import story_from_text


def distances(labels):
    return [np.arange(len(story), 0, -1.0)[:, None] for story in labels]


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=6), min_size=2, max_size=9))
def test_a_storys_answers_do_not_depend_on_its_own_labels(labels):
    folds = [place % 3 for place in range(len(labels))]
    flipped = [[not label for label in labels[0]], *labels[1:]]
    answers = [
        cross_validate(distances(labels), own, folds, baseline("position").fit, None) for own in (labels, flipped)
    ]
    first, second = ([column[0].tolist() for column in own] for own in answers)
    assert first == second


def test_position_learns_where_the_causes_are():
    labels = [[0, 1, 0, 0], [1, 0, 0], [0, 0, 0, 1, 0, 0]] * 2
    _, decisions = cross_validate(distances(labels), labels, range(6), baseline("position").fit, None)
    assert [story.tolist() for story in decisions] == labels


def test_with_one_story_only_a_method_with_nothing_to_fit_answers():
    tables, labels = [np.array([[0.2], [0.9]])], [[0, 1]]
    assert np.isnan(cross_validate(tables, labels, [0], only_score, None)[0]).all()
    assert cross_validate(tables, labels, [0], only_score, 0.5)[1][0].tolist() == [0, 1]


def test_duplicates_share_a_fold_whatever_the_order():
    texts = [f"Sam ate {count} pies. He felt sick." for count in range(10)]
    stories = [story_from_text(text) for text in [*texts, "sam ate 3 pies! He felt sick!"]]
    folds = story_folds(stories, 5)
    assert folds[-1] == folds[3]
    assert np.bincount(folds[:10]).tolist() == [2] * 5
    assert story_folds(stories[::-1], 5) == folds[::-1]
