"""Step 3: a retrieved document as a control unit, with a pretreatment, an intervention and an outcome."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eci_assets.models.protocols import Writer


class Parts(NamedTuple):
    pretreatment: str
    intervention: str
    outcome: str


class Summary(NamedTuple):
    original: Sequence[str]
    anonymized: Sequence[str]


def summarize(documents: Mapping[int, str], writer: Writer) -> dict[int, Summary]:
    """Documents with fewer than three events cannot be split, and are left out."""
    summaries = dict(zip(documents, writer.summarize(list(documents.values())), strict=True))
    usable = {doc_id: events for doc_id, events in summaries.items() if len(events) >= len(Parts._fields)}
    anonymized = writer.anonymize(list(usable.values()))
    return {doc_id: Summary(usable[doc_id], events) for doc_id, events in zip(usable, anonymized, strict=True)}


def split(events: Sequence[str], pretreatment_events: int) -> Parts:
    """The intervention stands where the treatment stands in its story, as far as the donor's length allows."""
    place = min(pretreatment_events, len(events) - 2)
    return Parts(" ".join(events[:place]), events[place], " ".join(events[place + 1 :]))
