"""What a run would send to hosted models. Retrieval is free, so it is done for real, and the rest is estimated."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from eci_assets.models.hosted.budget import estimated_tokens
from eci_assets.models.hosted.forecast import Forecast
from eci_assets.models.hosted.prompts import FIND_WORDINGS
from eci_assets.models.hosted.server import server_name
from eci_assets.models.vec2text_inverter import targets_per_batch
from eci_assets.pipeline.batches import story_batches
from eci_assets.pipeline.corpus import BM25_INDEX, open_corpus
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.outcomes import OUTCOMES, outcomes_of
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, Work
from eci_assets.pipeline.synthetic_control import CANDIDATES, CONTROL_GROUPS, INVERTED_OUTCOMES, by_cause
from eci_assets.settings import Settings
from eci_assets.story import Story
from eci_assets.synthetic_control.donors import Parts, split, summarize
from eci_assets.synthetic_control.treatments import Treatment, anonymized_treatments
from eci_assets.verdict.outcomes import cause_indices, choose_outcomes


class _Pool(NamedTuple):
    story: Story
    treatment: Treatment
    outcomes: list[str]
    candidates: list[Parts]


def describe_cost(run: Run) -> str:
    """Sends nothing, needs no key, and loads no neural model."""
    settings = run.settings
    roles = {name: getattr(settings, name) for name in ("writer", "judge", "embedder")}
    hosted = {name: role for name, role in roles.items() if role.provider == "openai"}
    if not hosted:
        return "Every model is local, so a run sends nothing."
    stale = run.stale(ESTIMANDS, run.stories)
    if not stale:
        return "Every story is up to date, so a run sends nothing."

    run.materialize(BM25_INDEX)
    forecast = Forecast(settings, run.models.cache)
    most_judged = sum(_count_batch(run, batch, forecast) for batch in story_batches(stale))
    costs = {f"{name}: {server_name(role)}": forecast.costs[name] for name, role in hosted.items()}
    rows = [(label, cost.requests, cost.tokens) for label, cost in costs.items()]
    rows.append(("total", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    width = max(map(len, costs))
    lines = [
        f"Stories to run: {len(stale):,} of {len(run.stories):,}. Nothing was sent. A run would send about:",
        f"{'':<{width}}  {'requests':>10}  {'tokens':>13}",
        *(f"{label:<{width}}  {requests:>10,}  {tokens:>13,}" for label, requests, tokens in rows),
    ]
    if "judge" in hosted:
        lines.append(f"Each donor that the judge rejects adds requests: it could get up to {most_judged:,}.")
    lines.append("hosted.max_requests and hosted.max_tokens set a budget.")
    return "\n".join(lines)


def _count_batch(run: Run, batch: Sequence[Story], forecast: Forecast) -> int:
    """Assumes that the best candidates pass both filters. Returns the most requests that the judge could get."""
    limits = run.settings.filtering
    pools = _pools(run, batch, forecast)

    def stale(stage: StoryStage, among: list[_Pool]) -> list[_Pool]:
        keys = {story.key for story in run.stale(stage, batch)}
        return [pool for pool in among if pool.story.key in keys]

    unfiltered = stale(CONTROL_GROUPS, pools)
    own = [pool.treatment.pretreatment for pool in unfiltered]
    forecast.embed(own + [one.pretreatment for pool in unfiltered for one in pool.candidates])
    forecast.embed(
        text for pool in unfiltered for text in (pool.treatment.text, *(one.intervention for one in pool.candidates))
    )
    for pool in unfiltered:
        judged = pool.candidates[: limits.max_donors if limits.lazy else None]
        forecast.judge((part, pool.treatment.original) for donor in judged for part in donor)

    twins = [pool for pool in pools if len(pool.candidates) >= limits.min_donors]
    _count_inversions(run.settings, stale(INVERTED_OUTCOMES, twins), forecast)
    pairs = [(pool.candidates[0].outcome, outcome) for pool in twins for outcome in pool.outcomes]
    forecast.judge(pairs)
    if run.settings.estimation.effect == "similarity":
        forecast.embed(text for (text,) in forecast.anonymize([[outcome] for _, outcome in pairs]))
        compared = limits.max_donors + run.settings.estimation.placebos
        forecast.embed(one.outcome for pool in twins for one in pool.candidates[:compared])
    return len(FIND_WORDINGS) * (len(pairs) + sum(len(one) for pool in unfiltered for one in pool.candidates))


def _count_inversions(settings: Settings, twins: list[_Pool], forecast: Forecast) -> None:
    steps, beam = settings.inverter.steps, settings.inverter.beam
    outcomes = [one.outcome for pool in twins for one in pool.candidates[: settings.filtering.max_donors]]
    forecast.embed(outcomes)
    if settings.inverter.method == "vec2text":
        requests = (1 + steps) * ceil(len(twins) / targets_per_batch(settings.inverter))
        hypotheses = len(twins) * (1 + beam * min(steps, 1) + beam**2 * max(steps - 1, 0))
    else:
        # The search embeds the outcomes' clauses, and then two corrections of each hypothesis a step.
        per_step = 2 * beam * len(twins)
        requests = forecast.embedding_requests(len(outcomes)) + steps * forecast.embedding_requests(per_step)
        hypotheses = len(outcomes) + steps * per_step
    forecast.add("embedder", requests, hypotheses * sum(map(estimated_tokens, outcomes)) // max(len(outcomes), 1))


def _pools(run: Run, batch: Sequence[Story], forecast: Forecast) -> list[_Pool]:
    works = []
    for story, stored in zip(batch, run.rows(OUTCOMES, batch), strict=True):
        # Finding a story's main incident takes a model. Its last event has the most candidate causes.
        assumed = [one._asdict() for one in choose_outcomes(story, None, run.settings.verdict.graph_reach)]
        works.append(Work(story, {OUTCOMES.name: stored or assumed}))
    for work, rows in zip(works, CANDIDATES.compute(run, works), strict=True):
        work.rows[CANDIDATES.name] = [row for row in rows if not row["near_copy"]]

    doc_ids = sorted({row["doc_id"] for work in works for row in work.rows[CANDIDATES.name]})
    summaries = summarize(dict(zip(doc_ids, open_corpus(run).documents(doc_ids), strict=True)), forecast)
    indices = [cause_indices(outcomes_of(work)) for work in works]
    reach = run.settings.retrieval.pretreatment_events
    treatments = anonymized_treatments([story.events for story in batch], indices, reach, forecast)
    pools = []
    for work, some in zip(works, treatments, strict=True):
        retrieved, outcomes = by_cause(work, CANDIDATES), outcomes_of(work)
        for treatment in some:
            usable = [summaries[row["doc_id"]] for row in retrieved[treatment.cause_idx] if row["doc_id"] in summaries]
            candidates = [split(summary.anonymized, treatment.pretreatment_events) for summary in usable]
            later = [outcome.text for outcome in outcomes if treatment.cause_idx in outcome.cause_indices]
            pools.append(_Pool(work.story, treatment, later, candidates))
    return pools
