"""Turns what the user asked into the outcomes to explain."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from eci_assets.story import Story


class Outcome(NamedTuple):
    effect_idx: int
    text: str
    first_cause_idx: int
    chosen_by: str

    @property
    def cause_indices(self) -> range:
        return range(self.first_cause_idx, self.effect_idx)


def choose_outcomes(story: Story, main_incident: int | None, graph_reach: int) -> list[Outcome]:
    """`main_incident` answers a request for "auto"."""
    events, request = story.events, story.outcome
    if isinstance(request, int):
        return [Outcome(request, events[request], 0, "index")]
    if request == "all":
        return [Outcome(index, events[index], max(0, index - graph_reach), "all") for index in range(1, len(events))]
    if request in ("auto", "last"):
        index = len(events) - 1 if main_incident is None else main_incident
        return [Outcome(index, events[index], 0, request)]
    # A sentence that is not in the story, or that opens it as a summary does, is placed after all of it.
    index = next((index for index in range(1, len(events)) if _words(events[index]) == _words(request)), len(events))
    return [Outcome(index, events[index] if index < len(events) else request, 0, "sentence")]


def cause_indices(outcomes: Sequence[Outcome]) -> list[int]:
    return sorted({index for outcome in outcomes for index in outcome.cause_indices})


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
