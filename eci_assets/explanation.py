"""One story's verdicts, as the terminal and notebooks show them."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.outcomes import OUTCOMES
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.synthetic_control import INVERTED_OUTCOMES
from eci_assets.pipeline.verdicts import VERDICTS
from eci_assets.story import Story
from eci_assets.terminal import one_line

_CHOSEN_BY = {"auto": " (taken as the main incident)", "sentence": " (your sentence)"}


@dataclass(frozen=True)
class Candidate:
    """An event that could have caused the outcome."""

    cause_idx: int
    text: str
    probability: float
    is_cause: bool
    # What synthetic control found on its own. The effect and the twin's outcome are None without a twin.
    decision: str
    effect: float | None
    twin_outcome: str | None


@dataclass(frozen=True)
class ExplainedOutcome:
    effect_idx: int
    text: str
    chosen_by: str
    candidates: tuple[Candidate, ...]

    def lines(self, causes_only: bool = False) -> list[str]:
        lines = [f"Outcome [{self.effect_idx}]{_CHOSEN_BY.get(self.chosen_by, '')}: {one_line(self.text)}"]
        for one in self.candidates:
            if one.is_cause or not causes_only:
                mark = "cause" if one.is_cause else ""
                lines.append(f"  {mark:<5} {one.probability:4.0%}  [{one.cause_idx}] {one_line(one.text)}")
            if one.is_cause and one.twin_outcome and not causes_only:
                lines.append(f"{'':14}in similar stories without it: {one_line(one.twin_outcome)}")
        if not self.candidates:
            lines.append("  No event comes before it.")
        elif not any(one.is_cause for one in self.candidates):
            best = max(self.candidates, key=lambda one: one.probability)
            nearest = f" The nearest, at {best.probability:.0%}, is [{best.cause_idx}] {one_line(best.text)}"
            lines.append("  No event is a likely cause." + nearest * causes_only)
        return lines


@dataclass(frozen=True, repr=False)
class Explanation:
    story_id: str
    outcomes: tuple[ExplainedOutcome, ...]

    @property
    def causes(self) -> list[Candidate]:
        """The events that are called causes, the likeliest first."""
        found = (one for outcome in self.outcomes for one in outcome.candidates if one.is_cause)
        return sorted(found, key=lambda one: -one.probability)

    def __repr__(self) -> str:
        lines = [line for outcome in self.outcomes for line in outcome.lines()]
        candidates = [one for outcome in self.outcomes for one in outcome.candidates]
        if candidates and all(one.effect is None for one in candidates):
            lines.append("The corpus gave no twins, so this rests on the reader and position alone.")
        return "\n".join(lines) or "The text has one event, so there is nothing to explain."

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(repr(self))}</pre>'


def explanations(run: Run, stories: Sequence[Story]) -> list[Explanation]:
    """Of those stories whose verdicts are finished."""
    unfinished = {story.key for story in run.stale(VERDICTS, stories)}
    stories = [story for story in stories if story.key not in unfinished]
    tables = (run.rows(stage, stories) for stage in (OUTCOMES, VERDICTS, ESTIMANDS, INVERTED_OUTCOMES))
    explained = []
    for story, outcomes, verdicts, estimands, inverted in zip(stories, *tables, strict=True):
        twin_outcomes = {row["cause_idx"]: row["text"] for row in inverted}
        candidates: dict[int, list[Candidate]] = {row["effect_idx"]: [] for row in outcomes}
        for verdict, estimand in zip(verdicts, estimands, strict=True):
            index = verdict["cause_idx"]
            candidates[verdict["effect_idx"]].append(
                Candidate(
                    cause_idx=index,
                    text=story.events[index],
                    probability=verdict["probability"],
                    is_cause=verdict["is_cause"],
                    decision=estimand["decision"],
                    effect=estimand["effect"],
                    twin_outcome=twin_outcomes.get(index),
                )
            )
        found = (
            ExplainedOutcome(row["effect_idx"], row["text"], row["chosen_by"], tuple(candidates[row["effect_idx"]]))
            for row in outcomes
        )
        explained.append(Explanation(story.story_id, tuple(found)))
    return explained
