"""Recognises COPES, and holds the figures that others published for it. None of them was measured here."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from eci_assets.evaluation.folds import wording
from eci_assets.story import Story

# The `mark` of each of its stories, one a line.
MARKS = Path(__file__).with_name("copes_marks.txt")


class Published(NamedTuple):
    """F1 by protocol. `free` and `top_k` are on the test split; `hard` is on the authors' own 70 stories."""

    system: str
    free: float | None = None
    top_k: float | None = None
    hard: float | None = None


PUBLISHED = (
    Published("ROCK", top_k=0.519, hard=0.339),
    Published("COLA", top_k=0.574, hard=0.380),
    Published("ChatGPT-3.5, six examples", free=0.574),
    Published("gpt-4-turbo, direct", hard=0.330),
    Published("gpt-4-turbo, counterfactual", hard=0.267),
    Published("Synthetic control", hard=0.393),
)


def mark(story: Story) -> str:
    return wording(story)[:10]


def is_copes(stories: Sequence[Story]) -> bool:
    """By content, whatever the file is called: most of the stories are from it."""
    marks = set(MARKS.read_text(encoding="ascii").split())
    return 2 * sum(mark(story) in marks for story in stories) > len(stories)
