"""Scores the extractor on labelled sentences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from eci_assets.claims.label_scores import Counts, confusion, f1, interval, mcc
from eci_assets.claims.reading import Reading, sentence_probability, stated_claims
from eci_assets.claims.relation import Example, Relation
from eci_assets.claims.settings import ClaimsSettings
from eci_assets.claims.span_scores import exact_pair_counts, exact_span_counts, pooled_f1, shared_task_counts


class Score(NamedTuple):
    measure: str
    value: float
    low: float
    high: float


def score_extractor(
    examples: Sequence[Example], readings: Sequence[Sequence[Reading]], settings: ClaimsSettings
) -> list[Score]:
    """Span measures are given only if every causal sentence has its spans marked."""

    def relations(threshold: float) -> list[list[Relation]]:
        claims = (stated_claims(windows, threshold, settings.relation_threshold) for windows in readings)
        return [[claim.relation for claim in stated] for stated in claims]

    labels = [example.is_causal for example in examples]
    decisions = confusion(labels, [sentence_probability(windows) >= settings.threshold for windows in readings])
    measured: dict[str, tuple[Callable[[Counts], float], Counts]] = {
        "sentence F1": (f1, decisions),
        "sentence F1 of always yes": (f1, confusion(labels, [True] * len(labels))),
        "sentence MCC": (mcc, decisions),
    }
    if any(labels) and all(example.relations for example in examples if example.is_causal):
        found = relations(settings.threshold)
        measured |= {
            "shared-task span F1": (pooled_f1, shared_task_counts(examples, found)),
            "shared-task span F1, told which are causal": (pooled_f1, shared_task_counts(examples, relations(0))),
            "exact span F1": (pooled_f1, exact_span_counts(examples, found)),
            "exact pair F1": (pooled_f1, exact_pair_counts(examples, found)),
        }
    return [Score(name, score(counts), *interval(score, counts)) for name, (score, counts) in measured.items()]
