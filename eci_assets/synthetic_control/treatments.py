"""A story seen as study units: each candidate cause is a treatment, and what precedes it its pretreatment."""

from collections.abc import Sequence
from typing import NamedTuple

from eci_assets.models.protocols import Writer


class Treatment(NamedTuple):
    cause_idx: int
    # As the story has it. The judge reads original texts.
    original: str
    text: str
    pretreatment: str
    pretreatment_events: int


def anonymized_treatments(
    stories: Sequence[Sequence[str]], cause_indices: Sequence[Sequence[int]], reach: int, writer: Writer
) -> list[list[Treatment]]:
    """A treatment that opens its story gets a written pretreatment."""
    needed = [events[: max(indices, default=-1) + 1] for events, indices in zip(stories, cause_indices, strict=True)]
    anonymized = iter(writer.anonymize([events for events in needed if events]))
    blurred = [next(anonymized) if events else [] for events in needed]
    openings = [events[0] for events, indices in zip(blurred, cause_indices, strict=True) if 0 in indices]
    prefaces = dict(zip(openings, writer.preface(openings), strict=True))

    def treatment(original: Sequence[str], events: Sequence[str], index: int) -> Treatment:
        before = events[max(0, index - reach) : index] or [prefaces[events[0]]]
        return Treatment(index, original[index], events[index], " ".join(before), len(before))

    return [
        [treatment(original, events, index) for index in indices]
        for original, events, indices in zip(stories, blurred, cause_indices, strict=True)
    ]
