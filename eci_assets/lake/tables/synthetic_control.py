"""The tables of the synthetic-control method. Those before `estimands` do not depend on the outcome."""

from eci_assets.lake.table import FLAG, INTEGER, NUMBER, TEXT, Column, Table

CAUSE_IDX = Column(INTEGER, "The candidate cause, or treatment: an `event_idx`")
EFFECT_IDX = Column(INTEGER, "The outcome: an `effect_idx` of `outcomes`")
_DOC_ID = Column(INTEGER, "The document in `anonymized_corpus`")
_COSINES = (-1.01, 1.01)

CANDIDATES = Table(
    "candidates",
    "treatment and retrieved document",
    {
        "cause_idx": CAUSE_IDX,
        "doc_id": _DOC_ID,
        "rank": Column(INTEGER, "From 0, best first"),
        "score": Column(NUMBER, "BM25"),
        "near_copy": Column(FLAG, "The document is the story itself, or nearly"),
    },
    key=("cause_idx", "doc_id"),
    by_story=True,
)

STATUSES = (
    "kept",
    "near_copy",
    "too_short",
    "unlike_pretreatment",
    "like_treatment",
    "treatment_in_pretreatment",
    "treatment_in_intervention",
    "treatment_in_outcome",
    "repeated_donor",
    "not_needed",
    "too_few_donors",
)

CONTROL_GROUPS = Table(
    "control_groups",
    "treatment and candidate",
    {
        "cause_idx": CAUSE_IDX,
        "doc_id": _DOC_ID,
        "status": Column(TEXT, "`kept`, or why it was dropped", one_of=STATUSES),
        "pretreatment_cosine": Column(NUMBER, "Of its pretreatment and the story's", True, _COSINES),
        "intervention_cosine": Column(NUMBER, "Of its intervention and the treatment", True, _COSINES),
        "pretreatment": Column(TEXT, "Its anonymized pretreatment, if it passed the cosine filter", nullable=True),
        "intervention": Column(TEXT, "What happened in place of the treatment", nullable=True),
        "outcome": Column(TEXT, "What followed", nullable=True),
    },
    key=("cause_idx", "doc_id"),
    by_story=True,
)

RIDGE_WEIGHTS = Table(
    "ridge_weights",
    "treatment and kept donor",
    {
        "cause_idx": CAUSE_IDX,
        "doc_id": _DOC_ID,
        "weight": Column(NUMBER, "The donor's part in the twin"),
        "pretreatment_cosine": Column(NUMBER, "Of its pretreatment and the story's", between=_COSINES),
        "pretreatment": Column(TEXT, "The donor's anonymized pretreatment"),
        "intervention": Column(TEXT, "What happened in place of the treatment"),
        "outcome": Column(TEXT, "What followed"),
    },
    key=("cause_idx", "doc_id"),
    by_story=True,
)

INVERTED_OUTCOMES = Table(
    "inverted_outcomes",
    "treatment with a twin",
    {
        "cause_idx": CAUSE_IDX,
        "text": Column(TEXT, "The twin's outcome in words"),
        "cosine": Column(NUMBER, "Of that text and the weighted sum of the donors' outcomes", between=_COSINES),
        "best_donor_cosine": Column(NUMBER, "The same for the nearest donor's own outcome", between=_COSINES),
    },
    key=("cause_idx",),
    by_story=True,
)

ESTIMANDS = Table(
    "estimands",
    "candidate pair",
    {
        "cause_idx": CAUSE_IDX,
        "effect_idx": EFFECT_IDX,
        "effect": Column(NUMBER, "How much more the outcome is expected in the story than in its twin", True),
        "decision": Column(TEXT, "The paper's rule", one_of=("causal", "not_causal", "indeterminate")),
        "donors": Column(INTEGER, "The size of the control group"),
        "pretreatment_fit": Column(NUMBER, "Cosine of the twin's pretreatment and the story's", True, _COSINES),
        "uniform_fit": Column(NUMBER, "The same with equal weights", True, _COSINES),
        "effect_low": Column(NUMBER, "The least effect when one donor is left out", nullable=True),
        "effect_high": Column(NUMBER, "The greatest", nullable=True),
        "placebo_p": Column(NUMBER, "The rank p-value of the effect among untreated candidates'", True, (0, 1)),
        "placebos": Column(INTEGER, "How many placebos it was ranked among"),
    },
    key=("cause_idx", "effect_idx"),
    by_story=True,
)
