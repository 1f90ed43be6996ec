"""The unit of work: a text, its events, and what is asked about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from eci_assets.digest import digest

# An event's index, one of the rules, or a sentence of the user's.
OutcomeRequest = int | Literal["auto", "last", "all"] | str


@dataclass(frozen=True)
class Story:
    story_id: str
    text: str
    spans: tuple[tuple[int, int], ...]
    outcome: OutcomeRequest = "auto"
    # One value in [0, 1] for each event before the outcome: 0 or 1 from `cause_idx`, graded from `cause_scores`.
    labels: tuple[float, ...] | None = None
    source: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def events(self) -> tuple[str, ...]:
        """The events as models read them, with line breaks and runs of spaces folded."""
        return tuple(" ".join(self.text[start:end].split()) for start, end in self.spans)

    @cached_property
    def key(self) -> str:
        """Depends on nothing but what the stages read, so moving or relabelling a story recomputes nothing."""
        return digest(self.text, self.spans, self.outcome)


@dataclass(frozen=True)
class Failure:
    story_id: str
    stage: str
    message: str
