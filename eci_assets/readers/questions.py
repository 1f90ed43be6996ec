"""Which outcome a story is asked about, and its labels."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from eci_assets.errors import StoryError
from eci_assets.readers import limits
from eci_assets.readers.columns import field
from eci_assets.readers.files import require_unicode
from eci_assets.readers.rows import cell_text, unpack_list
from eci_assets.story import OutcomeRequest

LABEL_FIELDS = ("res_idx", "cause_idx", "cause_scores")
_HIGHEST_SCORE = 9
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(?:\.0+)?")

Labels = tuple[float, ...] | None


def question(
    events: Sequence[str], fields: Mapping[str, Any], *, is_list: bool, asked: str | int | None
) -> tuple[OutcomeRequest, Labels]:
    """`asked` overrides the row's own outcome. Labels are about that one, so they go when it does."""
    res_idx, cause_idx, cause_scores = (field(fields, name) for name in LABEL_FIELDS)
    last = len(events) - 1
    own: OutcomeRequest = "auto"
    labels = None
    if is_list or any(value is not None for value in (res_idx, cause_idx, cause_scores)):
        own = last if res_idx is None else _index(res_idx, "res_idx", len(events), "the story has")
        labels = _labels(cause_idx, cause_scores, own)
    request = " ".join(cell_text(asked).split())
    if not request:
        return own, labels
    outcome = _request(request, len(events))
    if labels is not None and (outcome in (own, events[len(labels)]) or (outcome == "last" and own == last)):
        return own, labels
    return outcome, None


def _request(text: str, count: int) -> OutcomeRequest:
    if text.lower() in ("auto", "last", "all"):
        return text.lower()
    if _WHOLE_NUMBER.fullmatch(text):
        return _index(text, "the outcome", count, "the story has")
    limits.refuse_over(len(text), limits.TEXT_CHARACTERS, "characters in the outcome")
    require_unicode(text)
    return text


def _labels(cause_idx: Any, cause_scores: Any, outcome: int) -> Labels:
    if cause_idx is not None:
        causes = {_index(each, "cause_idx", outcome, "before the outcome there are") for each in _items(cause_idx)}
        return tuple(float(index in causes) for index in range(outcome))
    if cause_scores is None:
        return None
    scores = [cell_text(each) for each in _items(cause_scores)]
    if len(scores) != outcome or not all(re.fullmatch(r"[0-8](?:\.[0-9]+)?|9(?:\.0+)?", each) for each in scores):
        raise StoryError(
            f"cause_scores must be {outcome} numbers from 0 to {_HIGHEST_SCORE}, one for each event before the "
            f"outcome, not {cell_text(cause_scores)[:60]}."
        )
    return tuple(float(each) / _HIGHEST_SCORE for each in scores)


def _items(value: Any) -> list[Any]:
    value = unpack_list(value)
    return value if isinstance(value, list) else re.split(r"[,;\s]+", cell_text(value).strip("[] "))


def _index(value: Any, name: str, count: int, holder: str) -> int:
    number = _WHOLE_NUMBER.fullmatch(cell_text(value))
    if not number:
        raise StoryError(f"{name} must be a whole number, not {cell_text(value)[:40]!r}.")
    if not 0 <= int(number[1]) < count:
        raise StoryError(f"{name} is {number[1]}, but {holder} {count} events. Events count from 0.")
    return int(number[1])
