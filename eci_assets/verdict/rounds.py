"""Reads a long story in two rounds, since the reader overlooks a cause among dozens of events.

First each stretch is read beside the outcome. A stretch without a cause tends to offer its best event as one, so the
likeliest events of the whole story are then read together.
"""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np

Question = tuple[Sequence[str], str]
Read = Callable[[Sequence[Question]], list[list[float]]]

STRETCH_EVENTS = 12
_FEWEST_FINALISTS = 6
_EVENTS_PER_FINALIST = 8


def read_in_rounds(read: Read, questions: Sequence[Question]) -> list[list[float]]:
    """For each (events, outcome): each event's log-odds. A finalist gets the mean of its two."""
    log_odds = _read_stretches(read, questions)
    finalists = {place: _finalists(first) for place, first in enumerate(log_odds) if len(first) > STRETCH_EVENTS}
    finals = [
        ([questions[place][0][index] for index in some], questions[place][1]) for place, some in finalists.items()
    ]
    for (place, some), second in zip(finalists.items(), _read_stretches(read, finals), strict=True):
        for index, value in zip(some, second, strict=True):
            log_odds[place][index] = (log_odds[place][index] + value) / 2
    return log_odds


def _read_stretches(read: Read, questions: Sequence[Question]) -> list[list[float]]:
    cuts = [np.array_split(np.arange(len(events)), ceil(len(events) / STRETCH_EVENTS)) for events, _ in questions]
    asked = [
        (events[stretch[0] : stretch[-1] + 1], outcome)
        for (events, outcome), stretches in zip(questions, cuts, strict=True)
        for stretch in stretches
    ]
    answers = iter(read(asked))
    return [[value for _ in stretches for value in next(answers)] for stretches in cuts]


def _finalists(log_odds: Sequence[float]) -> list[int]:
    count = max(_FEWEST_FINALISTS, len(log_odds) // _EVENTS_PER_FINALIST)
    return sorted(np.argsort(log_odds, kind="stable")[-count:].tolist())
