import numpy as np
import pytest

from eci_assets.evaluation import copes
from eci_assets.evaluation.scoreboard import Answers, scoreboard
from eci_assets.evaluation.summary import describe
from eci_assets.readers.stories import read_stories

LABELS = [[0, 0, 0, 1], [0, 0, 1, 1], [0.5, 0, 0.2, 0.9]]


def answers(scores):
    scores = np.array(scores, float)
    return Answers(list(scores), list((scores > 0.5).astype(float)), False, None, "")


def row(rows, *key):
    (found,) = (row for row in rows if (row["method"], row["subset"], row["protocol"]) == key)
    return found


def test_the_hard_subset_is_where_direct_blames_three_events_wrongly():
    other = answers([[0, 0, 0, 1], [1, 1, 0, 0], [0, 0, 0, 1]])
    rows = scoreboard({"direct": answers(np.ones((3, 4))), "other": other}, LABELS)
    hard = row(rows, "other", "hard_rebuilt", "free")
    assert (hard["stories"], hard["f1"]) == (2, 1)
    assert row(rows, "other", "all", "free")["f1"] == 0.5


@pytest.mark.parametrize(("method", "reason"), [("direct", "is empty"), ("other", "needs the method direct")])
def test_a_missing_hard_subset_is_explained(method, reason):
    rows = scoreboard({method: answers(LABELS)}, LABELS)
    assert {row["subset"] for row in rows} == {"all"}
    assert reason in describe(rows, is_copes=False)


def test_an_undecided_pair_lowers_coverage_and_recall():
    rows = scoreboard({"shy": answers([[0, 0, 0, 1], [np.nan] * 4, [0, 0, 0, 1]])}, LABELS)
    free = row(rows, "shy", "all", "free")
    assert (free["coverage"], free["precision"], free["recall"]) == (pytest.approx(2 / 3), 1, 0.5)
    assert row(rows, "shy", "all", "top-k")["f1"] == 0.75


def test_published_figures_and_the_calibration_note_are_for_copes_only():
    rows = scoreboard({"default": answers(LABELS)}, LABELS)
    for phrase in ("NOT measured here", "docs/accuracy.md"):
        assert phrase in describe(rows, is_copes=True)
        assert phrase not in describe(rows, is_copes=False)


def test_the_marks_are_those_of_copes(shared_data):
    stories = read_stories(shared_data / "copes" / "COPES.json").stories
    assert copes.MARKS.read_text().split() == sorted({copes.mark(story) for story in stories})
