"""The answer that users read."""

from eci_assets.lake.table import FLAG, NUMBER, Column, Table
from eci_assets.lake.tables.synthetic_control import CAUSE_IDX, EFFECT_IDX

READINGS = Table(
    "readings",
    "candidate pair",
    {
        "cause_idx": CAUSE_IDX,
        "effect_idx": EFFECT_IDX,
        "log_odds": Column(NUMBER, "The reader's score, before calibration"),
        "cohesion": Column(NUMBER, "How much more like the other candidates it is than they are, in mean cosine"),
    },
    key=("cause_idx", "effect_idx"),
    by_story=True,
)

VERDICTS = Table(
    "verdicts",
    "candidate pair",
    {
        "cause_idx": CAUSE_IDX,
        "effect_idx": EFFECT_IDX,
        "probability": Column(NUMBER, "That a reader would call the event a cause of the outcome", between=(0, 1)),
        "is_cause": Column(FLAG, "The probability reaches the fitted threshold"),
        "from_reader": Column(NUMBER, "The part of the log-odds that `readings` gives"),
        "from_twins": Column(NUMBER, "The synthetic-control effect's part; 0 without a twin"),
        "from_position": Column(NUMBER, "The part of its place in the story"),
        "from_base_rate": Column(NUMBER, "The constant. The four parts sum to the log-odds of `probability`"),
    },
    key=("cause_idx", "effect_idx"),
    by_story=True,
)
