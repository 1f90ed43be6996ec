"""The stages of the synthetic-control method, from retrieval to the estimand."""

from collections import defaultdict
from collections.abc import Sequence

from eci_assets.lake.table import Row
from eci_assets.lake.tables import synthetic_control as tables
from eci_assets.models.hub import model_identity
from eci_assets.models.protocols import Target
from eci_assets.models.vectors import embed_groups
from eci_assets.pipeline.corpus import BM25_INDEX, open_corpus
from eci_assets.pipeline.outcomes import OUTCOMES, outcomes_of
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.synthetic_control.anonymize import anonymize_events
from eci_assets.synthetic_control.cast import WORD_LISTS
from eci_assets.synthetic_control.donors import Parts, summarize
from eci_assets.synthetic_control.filter import Donor, control_groups
from eci_assets.synthetic_control.retrieve import Candidate, retrieve
from eci_assets.synthetic_control.treatments import Treatment, anonymized_treatments
from eci_assets.synthetic_control.weigh import merge, ridge_weights
from eci_assets.verdict.outcomes import cause_indices

GROUP = "synthetic_control"


def treatments_of(run: Run, batch: Sequence[Work]) -> list[list[Treatment]]:
    indices = [cause_indices(outcomes_of(work)) for work in batch]
    reach = run.settings.retrieval.pretreatment_events
    return anonymized_treatments([work.story.events for work in batch], indices, reach, run.models.writer)


def by_cause(work: Work, stage: StoryStage) -> dict[int, list[Row]]:
    groups = defaultdict(list)
    for row in work.rows[stage.name]:
        groups[row["cause_idx"]].append(row)
    return groups


def _candidate_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    retrieval = run.settings.retrieval
    indices = [cause_indices(outcomes_of(work)) for work in batch]
    queries = []
    for work, some in zip(batch, indices, strict=True):
        # Anonymized as the corpus was, so that the words agree.
        events = anonymize_events(work.story.events)
        if retrieval.query == "story":
            queries.append([" ".join(events)] * len(some))
        else:
            queries.append([" ".join(events[max(0, i - retrieval.pretreatment_events) : i + 1]) for i in some])
    found = retrieve([work.story.text for work in batch], queries, open_corpus(run), retrieval.candidates)
    return [
        [{"cause_idx": index, **one._asdict()} for index, hits in zip(some, per_query, strict=True) for one in hits]
        for some, per_query in zip(indices, found, strict=True)
    ]


def _control_group_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    run.models.check_ready()
    treatments = treatments_of(run, batch)
    retrieved = []
    for work, some in zip(batch, treatments, strict=True):
        rows = by_cause(work, CANDIDATES)
        retrieved += [
            (treatment, [Candidate(*(row[name] for name in Candidate._fields)) for row in rows[treatment.cause_idx]])
            for treatment in some
        ]
    doc_ids = sorted({one.doc_id for _, candidates in retrieved for one in candidates if not one.near_copy})
    summaries = summarize(dict(zip(doc_ids, open_corpus(run).documents(doc_ids), strict=True)), run.models.writer)
    pools = iter(control_groups(retrieved, summaries, run.models.embedder, run.models.judge, run.settings.filtering))
    return [[_donor_row(one.cause_idx, donor) for one in some for donor in next(pools).donors] for some in treatments]


def _donor_row(cause_idx: int, donor: Donor) -> Row:
    parts = donor.parts._asdict() if donor.parts and donor.intervention_cosine is not None else {}
    return {
        "cause_idx": cause_idx,
        "doc_id": donor.doc_id,
        "status": donor.status,
        "pretreatment_cosine": donor.pretreatment_cosine,
        "intervention_cosine": donor.intervention_cosine,
        **parts,
    }


def _weight_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    groups = []
    for place, (work, treatments) in enumerate(zip(batch, treatments_of(run, batch), strict=True)):
        candidates = by_cause(work, CONTROL_GROUPS)
        for treatment in treatments:
            if kept := [row for row in candidates[treatment.cause_idx] if row["status"] == "kept"]:
                groups.append((place, treatment, kept))
    texts = [[treatment.pretreatment, *(row["pretreatment"] for row in kept)] for _, treatment, kept in groups]
    rows: list[list[Row]] = [[] for _ in batch]
    carried = ("cause_idx", "doc_id", "pretreatment_cosine", *Parts._fields)
    for (place, _, kept), vectors in zip(groups, embed_groups(run.models.embedder, texts), strict=True):
        weights = ridge_weights(vectors[0], vectors[1:], run.settings.estimation.ridge_lambda).tolist()
        rows[place] += [
            {"weight": weight, **{name: row[name] for name in carried}}
            for row, weight in zip(kept, weights, strict=True)
        ]
    return rows


def _inverted_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    twins = [(place, *twin) for place, work in enumerate(batch) for twin in by_cause(work, RIDGE_WEIGHTS).items()]
    outcomes = [[donor["outcome"] for donor in donors] for _, _, donors in twins]
    embedded = embed_groups(run.models.embedder, outcomes)
    targets = [
        Target(merge([donor["weight"] for donor in donors], vectors), texts)
        for (_, _, donors), vectors, texts in zip(twins, embedded, outcomes, strict=True)
    ]
    inversions = run.models.inverter.invert(targets) if targets else []
    rows: list[list[Row]] = [[] for _ in batch]
    for (place, cause_idx, _), target, vectors, inversion in zip(twins, targets, embedded, inversions, strict=True):
        nearest = float((vectors @ target.vector).max())
        rows[place].append({"cause_idx": cause_idx, **inversion._asdict(), "best_donor_cosine": nearest})
    return rows


def _inverter_identity(run: Run) -> object:
    inverter = run.settings.inverter
    return inverter, model_identity(inverter.hypothesizer), model_identity(inverter.corrector)


CANDIDATES = StoryStage(
    table=tables.CANDIDATES,
    group=GROUP,
    description="The documents that BM25 retrieves for each treatment, with the story's own copies marked.",
    deps=(OUTCOMES, BM25_INDEX),
    reads=lambda run: (run.settings.retrieval, WORD_LISTS),
    compute=_candidate_rows,
)

CONTROL_GROUPS = StoryStage(
    table=tables.CONTROL_GROUPS,
    group=GROUP,
    description="Candidates summarized, split and filtered by cosine and by the judge, with why each was dropped.",
    deps=(OUTCOMES, CANDIDATES),
    reads=lambda run: (
        run.settings.filtering,
        [run.models.identity(role) for role in (run.settings.writer, run.settings.embedder, run.settings.judge)],
    ),
    compute=_control_group_rows,
)

RIDGE_WEIGHTS = StoryStage(
    table=tables.RIDGE_WEIGHTS,
    group=GROUP,
    description="The weights with which the donors' pretreatments best add up to the story's.",
    deps=(OUTCOMES, CONTROL_GROUPS),
    reads=lambda run: run.settings.estimation.ridge_lambda,
    compute=_weight_rows,
)

INVERTED_OUTCOMES = StoryStage(
    table=tables.INVERTED_OUTCOMES,
    group=GROUP,
    description="The weighted sum of the donors' outcomes, turned back into text: what happens to the twin.",
    deps=(RIDGE_WEIGHTS,),
    reads=_inverter_identity,
    compute=_inverted_rows,
)
