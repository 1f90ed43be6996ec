"""Scores predicted relations against marked ones: as the 2023 shared task does, and strictly."""

import re
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from eci_assets.claims.label_scores import Counts
from eci_assets.claims.relation import Example, Relation, Span, overlap

Predictions = Sequence[Sequence[Relation]]


def pooled_f1(counts: Counts) -> float:
    """From (hits, errors) for each sentence, where a false positive or a false negative is one error."""
    hits, errors = counts.sum(axis=0)
    return float(2 * hits / (2 * hits + errors)) if hits else 0.0


def shared_task_counts(examples: Sequence[Example], predictions: Predictions) -> Counts:
    """FairEval over cause, effect and signal. Non-causal sentences and surplus predictions cost nothing."""
    counts = np.zeros((len(examples), 2))
    for row, (example, predicted) in enumerate(zip(examples, predictions, strict=True)):
        if gold := _in_tokens(example.text, example.relations):
            offered: list[Relation | None] = [*_in_tokens(example.text, predicted)]
            offered += [None] * (len(gold) - len(offered))
            pairs = np.array([[_fair_counts(marked, relation) for relation in offered] for marked in gold])
            # A pair without hits is still the better for having fewer errors.
            quality = (2 * pairs[..., 0] + 1e-6) / (2 * pairs[..., 0] + pairs[..., 1])
            counts[row] = pairs[linear_sum_assignment(quality, maximize=True)].sum(axis=0)
    return counts


def exact_span_counts(examples: Sequence[Example], predictions: Predictions) -> Counts:
    """Each distinct cause and effect of every sentence, right only if both its bounds are."""
    return _set_counts(examples, predictions, lambda r: {("cause", r.cause), ("effect", r.effect)})


def exact_pair_counts(examples: Sequence[Example], predictions: Predictions) -> Counts:
    """Each relation, right only if its cause and its effect both are."""
    return _set_counts(examples, predictions, lambda r: {(r.cause, r.effect)})


def _set_counts(examples: Sequence[Example], predictions: Predictions, items: Callable[[Relation], set]) -> Counts:
    counts = np.zeros((len(examples), 2))
    for row, (example, predicted) in enumerate(zip(examples, predictions, strict=True)):
        gold, found = (
            {item for relation in _in_tokens(example.text, relations) for item in items(relation)}
            for relations in (example.relations, predicted)
        )
        counts[row] = len(gold & found), len(gold ^ found)
    return counts


def _in_tokens(text: str, relations: Sequence[Relation]) -> list[Relation]:
    tokens = [token.span() for token in re.finditer(r"\S+", text)]

    def covered(span: Span) -> Span:
        inside = [index for index, token in enumerate(tokens) if overlap(token, span)]
        return inside[0], inside[-1] + 1

    return [Relation(covered(r.cause), covered(r.effect), tuple(map(covered, r.signals))) for r in relations]


def _fair_counts(gold: Relation, predicted: Relation | None) -> tuple[int, int]:
    if predicted is None:
        return 0, 2 + len(gold.signals)
    hits = errors = 0
    for marked, found in zip(_layers(gold), _layers(predicted), strict=True):
        hits += len(marked & found)
        missed, spurious = marked - found, found - marked
        errors += len(missed) + len(spurious)
        # A span with the wrong bounds or label is half a false positive and half a false negative: one error, not two.
        for one, other in sorted(product(missed, spurious), key=lambda pair: (pair[0][0] != pair[1][0], pair)):
            if one in missed and other in spurious and overlap(one[1], other[1]):
                missed.remove(one)
                spurious.remove(other)
                errors -= 1
    return hits, errors


def _layers(relation: Relation) -> list[set[tuple[str, Span]]]:
    return [{("cause", relation.cause), ("effect", relation.effect)}, {("signal", span) for span in relation.signals}]
