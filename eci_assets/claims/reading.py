"""What the model sees in a sentence, and the claims that thresholds make of it. Needs no model."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from eci_assets.claims.relation import Relation, overlap


class Claim(NamedTuple):
    relation: Relation
    score: float


class Reading(NamedTuple):
    """One window of a sentence. Its candidates come likeliest first."""

    probability: float
    candidates: list[Claim]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Reading":
        probability, candidates = stored
        claims = [
            Claim(Relation(tuple(cause), tuple(effect), tuple(map(tuple, signals))), score)
            for (cause, effect, signals), score in candidates
        ]
        return cls(probability, claims)


def sentence_probability(readings: Sequence[Reading]) -> float:
    return max((reading.probability for reading in readings), default=0.0)


def stated_claims(readings: Sequence[Reading], threshold: float, relation_threshold: float) -> list[Claim]:
    """Each causal window's best relation, and any others that score enough, without repeats from the overlap."""
    claims: list[Claim] = []
    previous: list[Claim] = []
    for probability, candidates in readings:
        chosen = candidates[:1] + [claim for claim in candidates[1:] if claim.score >= relation_threshold]
        previous = distinct(chosen, previous) if probability >= threshold else []
        claims += previous
    return claims


def distinct(claims: Iterable[Claim], known: Sequence[Claim] = ()) -> list[Claim]:
    """Drops each claim that mostly repeats an earlier or a known one."""
    kept: list[Claim] = []
    for claim in claims:
        if not any(_repeats(claim.relation, other.relation) for other in (*known, *kept)):
            kept.append(claim)
    return kept


def _repeats(one: Relation, other: Relation) -> bool:
    # In text order, so that a relation and its reverse are not both claimed.
    pairs = zip(sorted(one[:2]), sorted(other[:2]), strict=True)
    return all(2 * overlap(a, b) > max(a[1] - a[0], b[1] - b[0]) for a, b in pairs)
