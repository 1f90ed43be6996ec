"""Finds a document's main incident, since reports tend to end with an aftermath or an action item.

A small reader does it, trained on one fixed question where the other has an outcome.
"""

import math
from collections.abc import Sequence

from eci_assets.story import Story
from eci_assets.verdict.examples import Example

QUESTION = "This is the main thing that happened or went wrong."
_EARLY_EVENTS = 10


def incident_examples(stories: Sequence[Story]) -> list[Example]:
    """Each story's outcome is the index of its main incident."""
    return [
        Example(story.events, QUESTION, tuple(float(index == story.outcome) for index in range(len(story.events))))
        for story in stories
    ]


def main_incident(log_odds: Sequence[float]) -> int:
    """Never the first event, which has no candidate causes. Long reports retell the incident, so earlier wins."""
    return max(range(1, len(log_odds)), key=lambda index: log_odds[index] - math.log1p(index / _EARLY_EVENTS))
