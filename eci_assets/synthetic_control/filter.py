"""Step 4: the control group. Donors begin as the story does, and never undergo the treatment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from eci_assets.models.protocols import Embedder, Judge
from eci_assets.settings import Filtering
from eci_assets.synthetic_control.donors import Parts, Summary, split
from eci_assets.synthetic_control.retrieve import Candidate
from eci_assets.synthetic_control.treatments import Treatment

_WAITING = "not_needed"


@dataclass
class Donor:
    doc_id: int
    status: str
    parts: Parts | None = None
    original: Parts | None = None
    pretreatment_cosine: float | None = None
    intervention_cosine: float | None = None


@dataclass
class Pool:
    treatment: Treatment
    donors: list[Donor]

    def having(self, status: str) -> list[Donor]:
        return [donor for donor in self.donors if donor.status == status]


def control_groups(
    retrieved: Sequence[tuple[Treatment, Sequence[Candidate]]],
    summaries: Mapping[int, Summary],
    embedder: Embedder,
    judge: Judge,
    limits: Filtering,
) -> list[Pool]:
    """Every candidate with its status, those with the most similar pretreatment first."""
    pools = [
        Pool(treatment, [_donor(candidate, summaries, treatment) for candidate in candidates])
        for treatment, candidates in retrieved
    ]
    _filter_by_cosine(pools, embedder, limits)
    _filter_by_judge(pools, judge, limits)
    for pool in pools:
        kept = pool.having("kept")
        for donor in kept[limits.max_donors :]:
            donor.status = _WAITING
        if len(kept) < limits.min_donors:
            for donor in kept:
                donor.status = "too_few_donors"
    return pools


def _donor(candidate: Candidate, summaries: Mapping[int, Summary], treatment: Treatment) -> Donor:
    if candidate.near_copy:
        return Donor(candidate.doc_id, "near_copy")
    if candidate.doc_id not in summaries:
        return Donor(candidate.doc_id, "too_short")
    original, anonymized = (split(events, treatment.pretreatment_events) for events in summaries[candidate.doc_id])
    return Donor(candidate.doc_id, _WAITING, anonymized, original)


def _filter_by_cosine(pools: list[Pool], embedder: Embedder, limits: Filtering) -> None:
    waiting = [(pool.treatment, donor, donor.parts) for pool in pools for donor in pool.donors if donor.parts]
    cosines = _cosines([(treatment.pretreatment, parts.pretreatment) for treatment, _, parts in waiting], embedder)
    for (_, donor, _), cosine in zip(waiting, cosines, strict=True):
        donor.pretreatment_cosine = cosine
        if cosine < limits.min_pretreatment_cosine:
            donor.status = "unlike_pretreatment"

    waiting = [(treatment, donor, parts) for treatment, donor, parts in waiting if donor.status == _WAITING]
    cosines = _cosines([(treatment.text, parts.intervention) for treatment, _, parts in waiting], embedder)
    for (_, donor, _), cosine in zip(waiting, cosines, strict=True):
        donor.intervention_cosine = cosine
        if cosine > limits.max_intervention_cosine:
            donor.status = "like_treatment"

    for pool in pools:
        pool.donors.sort(key=lambda donor: 2 if donor.pretreatment_cosine is None else -donor.pretreatment_cosine)
        seen = set()
        for donor in pool.having(_WAITING):
            if donor.parts in seen:
                donor.status = "repeated_donor"
            seen.add(donor.parts)


def _cosines(pairs: Sequence[tuple[str, str]], embedder: Embedder) -> list[float]:
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    vectors = dict(zip(texts, embedder.embed(texts), strict=True)) if texts else {}
    return [float(vectors[first] @ vectors[second]) for first, second in pairs]


def _filter_by_judge(pools: list[Pool], judge: Judge, limits: Filtering) -> None:
    """Each round judges just enough of the best waiting donors to fill each group, should they all pass."""

    def next_donors(pool: Pool) -> list[Donor]:
        vacancies = limits.max_donors - len(pool.having("kept"))
        return pool.having(_WAITING)[: vacancies if limits.lazy else None]

    while on_trial := [(pool.treatment, donor) for pool in pools for donor in next_donors(pool)]:
        for _, donor in on_trial:
            donor.status = "kept"
        # The intervention is the likeliest place for the treatment, and a donor that fails there needs no more calls.
        for part in ("intervention", "pretreatment", "outcome"):
            asked = [(treatment, donor) for treatment, donor in on_trial if donor.status == "kept" or not limits.lazy]
            answers = judge.finds([(getattr(donor.original, part), treatment.original) for treatment, donor in asked])
            for (_, donor), found in zip(asked, answers, strict=True):
                if found and donor.status == "kept":
                    donor.status = f"treatment_in_{part}"
