"""Stated causality: the extractor's findings, and the sentence classifiers that it is compared with."""

from eci_assets.claims.classifiers.systems import MEASURES, SYSTEMS
from eci_assets.lake.table import FLAG, INTEGER, NUMBER, TEXT, Column, Table

_EVENT = Column(INTEGER, "The sentence, as in `events`")
_PROBABILITY = Column(NUMBER, "That the sentence states a cause and its effect", between=(0, 1))
_SPLIT = Column(TEXT, "The 2022 train or dev set, or the 2023 test set", one_of=("train", "dev", "test"))
_SENTENCE = Column(INTEGER, "The row of the split's file, from 0")


def _span(role: str, description: str, nullable: bool = False) -> dict[str, Column]:
    return {
        role: Column(TEXT, description, nullable),
        f"{role}_start": Column(INTEGER, f"Where the {role} starts in `stories.text`", nullable),
        f"{role}_end": Column(INTEGER, "Where it ends, exclusive", nullable),
    }


def _measure(name: str, description: str, nullable: bool = False) -> Column:
    return Column(NUMBER, description, nullable, between=(-1 if name == "mcc" else 0, 1))


CAUSAL_SENTENCES = Table(
    "causal_sentences",
    "sentence",
    {
        "event_idx": _EVENT,
        "probability": _PROBABILITY,
        "is_causal": Column(FLAG, "Whether the probability reaches `claims.threshold`"),
    },
    key=("event_idx",),
    by_story=True,
)

CAUSAL_CLAIMS = Table(
    "causal_claims",
    "stated relation",
    {
        "event_idx": _EVENT,
        "claim_idx": Column(INTEGER, "Its place among the sentence's relations, from 0"),
        **_span("cause", "The cause, verbatim"),
        **_span("effect", "The effect, verbatim"),
        **_span("signal", "The words that link them, verbatim, if there are any", nullable=True),
        "score": Column(NUMBER, "Ranks relations; it is not calibrated", between=(0, 1)),
    },
    key=("event_idx", "claim_idx"),
    by_story=True,
)

CNC_SENTENCES = Table(
    "cnc_sentences",
    "sentence of the Causal News Corpus",
    {
        "split": _SPLIT,
        "sentence_idx": _SENTENCE,
        "text": Column(TEXT, "The sentence"),
        "label": Column(FLAG, "Whether the corpus's annotators found it causal; not public for test", nullable=True),
    },
    key=("split", "sentence_idx"),
)

AUGMENTED_SENTENCES = Table(
    "augmented_sentences",
    "copy of a training sentence",
    {
        "sentence_idx": Column(INTEGER, "The original's row of the train file, from 0"),
        "text": Column(TEXT, "The original's words, with others inserted"),
        "label": Column(FLAG, "The original's label"),
    },
    key=("text",),
)

CLASSIFIERS = Table(
    "classifiers",
    "trained system and dev or test sentence",
    {
        "system": Column(TEXT, "The row of the paper's Table 4", one_of=tuple(SYSTEMS)),
        "split": _SPLIT,
        "sentence_idx": _SENTENCE,
        "probability": _PROBABILITY,
        "is_causal": Column(FLAG, "Whether the probability reaches one half"),
    },
    key=("system", "split", "sentence_idx"),
)

CLASSIFIER_SCORES = Table(
    "classifier_scores",
    "system",
    {
        "system": Column(TEXT, "The row of the paper's Table 4, or `always_yes`"),
        **{name: _measure(name, "On the 2022 dev set") for name in MEASURES},
        "f1_low": Column(NUMBER, "The low end of F1's 95% bootstrap interval"),
        "f1_high": Column(NUMBER, "Its high end"),
        **{f"published_{name}": _measure(name, "The paper's, on the 2022 test set", True) for name in MEASURES},
        "control": Column(TEXT, "The same system without its last addition", nullable=True),
        "f1_gain": Column(NUMBER, "F1 less the control's", nullable=True),
        "f1_gain_low": Column(NUMBER, "The low end of the gain's 95% paired bootstrap interval", nullable=True),
        "f1_gain_high": Column(NUMBER, "Its high end", nullable=True),
    },
    key=("system",),
)
