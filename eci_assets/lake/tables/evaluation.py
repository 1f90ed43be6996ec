"""The baselines' scores, and how every method fares against the labels."""

from eci_assets.lake.table import INTEGER, NUMBER, NUMBERS, TEXT, Column, Table
from eci_assets.lake.tables.synthetic_control import CAUSE_IDX, EFFECT_IDX

_METHOD = Column(TEXT, "Its name in `--methods`")


def _with_interval(name: str, description: str, nullable: bool = False) -> dict[str, Column]:
    ends = {"": description, "_low": "The low end of its 95% interval, bootstrapped by story", "_high": "The high end"}
    return {name + end: Column(NUMBER, text, nullable, (0, 1)) for end, text in ends.items()}


BASELINE_SCORES = Table(
    "baseline_scores",
    "baseline and candidate pair",
    {
        "method": _METHOD,
        "cause_idx": CAUSE_IDX,
        "effect_idx": EFFECT_IDX,
        "scores": Column(NUMBERS, "Before any fitting: one score, or for ROCK and COLA one for each eps"),
        "seconds": Column(NUMBER, "The pair's share of the time that its model calls took when they were made"),
    },
    key=("method", "cause_idx", "effect_idx"),
    by_story=True,
)

SCOREBOARD = Table(
    "scoreboard",
    "method, subset and protocol",
    {
        "method": _METHOD,
        "subset": Column(
            TEXT, "The labelled stories, or those that `direct` finds hard", one_of=("all", "hard_rebuilt")
        ),
        "protocol": Column(TEXT, "`top-k` tells the method each story's number of causes", one_of=("free", "top-k")),
        **_with_interval("precision", "Of the causal class, over all pairs"),
        **_with_interval("recall", "Of the causal class"),
        **_with_interval("f1", "Of the causal class"),
        **_with_interval("auc", "Of the scores; null without both causes and non-causes", True),
        **_with_interval("within_position_auc", "The mean AUC among pairs at one distance from the outcome", True),
        **_with_interval("calibration_error", "Over ten bins; null unless the scores are probabilities", True),
        "coverage": Column(NUMBER, "The share of pairs that the method decided", between=(0, 1)),
        "stories": Column(INTEGER, "How many were scored"),
        "pairs": Column(INTEGER, "Their candidate pairs"),
        "seconds": Column(NUMBER, "From cold, for all labelled stories; null if another command did the work", True),
        "sizes": Column(TEXT, "The models and sizes used"),
    },
    key=("method", "subset", "protocol"),
)
