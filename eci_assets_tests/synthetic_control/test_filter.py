import numpy as np

from eci_assets.settings import Filtering
from eci_assets.synthetic_control.donors import Summary
from eci_assets.synthetic_control.filter import control_groups
from eci_assets.synthetic_control.retrieve import Candidate
from eci_assets.synthetic_control.treatments import Treatment

TREATMENT = Treatment(1, original="TREATED", text="0", pretreatment="0", pretreatment_events=1)


class Angles:
    """Each text is an angle in degrees, so that every cosine can be chosen."""

    def embed(self, texts):
        radians = np.radians([float(text) for text in texts])
        return np.stack([np.cos(radians), np.sin(radians)], axis=1)


class Literal:
    def __init__(self):
        self.read = []

    def finds(self, pairs):
        self.read += [passage for passage, _ in pairs]
        return [event in passage for passage, event in pairs]


def statuses(donors, judge, **limits):
    summaries = {
        number: Summary(original, [*map(str, angles), "0"]) for number, (angles, original) in enumerate(donors)
    }
    candidates = [Candidate(number, number, 1.0, near_copy=False) for number in summaries]
    (pool,) = control_groups([(TREATMENT, candidates)], summaries, Angles(), judge, Filtering(**limits))
    return [donor.status for donor in sorted(pool.donors, key=lambda donor: donor.doc_id)]


def test_each_reason_is_kept_and_spare_donors_are_never_judged():
    judge, plain = Literal(), ["a", "b", "c"]
    donors = [
        ((30, 90), ["spare", "spare", "spare"]),
        ((89, 90), plain),
        ((1, 5), plain),
        ((2, 90), ["TREATED", "b", "c"]),
        ((3, 90), ["a", "TREATED", "c"]),
        ((4, 90), ["a", "b", "TREATED"]),
        ((5, 90), plain),
        ((5, 90), plain),
        ((6, 90), plain),
    ]
    assert statuses(donors, judge, max_donors=2) == [
        "not_needed",
        "unlike_pretreatment",
        "like_treatment",
        "treatment_in_pretreatment",
        "treatment_in_intervention",
        "treatment_in_outcome",
        "kept",
        "repeated_donor",
        "kept",
    ]
    assert "spare" not in judge.read


def test_one_donor_makes_no_control_group():
    assert statuses([((1, 90), ["a", "b", "c"])], Literal()) == ["too_few_donors"]
