"""The five rows of the paper's Table 4."""

from typing import Literal, NamedTuple


class System(NamedTuple):
    backbone: Literal["roberta", "deberta"]
    cross_attention: bool
    augmented: bool
    # Recall, precision, F1, accuracy and MCC on the 2022 test set, whose labels are not public.
    published: tuple[float, float, float, float, float]
    # The system that differs from this one only by lacking its last addition.
    control: str | None = None


MEASURES = ("recall", "precision", "f1", "accuracy", "mcc")

SYSTEMS = {
    "roberta": System("roberta", False, False, (0.9261, 0.7477, 0.8274, 0.7813, 0.5615)),
    "roberta_cross": System("roberta", True, False, (0.8806, 0.7868, 0.8311, 0.7974, 0.5858), "roberta"),
    "roberta_cross_augmented": System("roberta", True, True, (0.8977, 0.8061, 0.8494, 0.8199, 0.6327), "roberta_cross"),
    "deberta": System("deberta", False, False, (0.8863, 0.7839, 0.8320, 0.7974, 0.5862)),
    "deberta_augmented": System("deberta", False, True, (0.9148, 0.8131, 0.8610, 0.8328, 0.6602), "deberta"),
}
