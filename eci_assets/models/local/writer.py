"""The local writer. Small models garble what they rewrite, so it summarizes by choosing sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from eci_assets.models.local import prompts
from eci_assets.models.local.t5 import T5
from eci_assets.readers.sentences import sentence_spans
from eci_assets.synthetic_control.anonymize import anonymize_events

_SUMMARY_EVENTS = 5
_SHORT_EVENT_WORDS = 10
_CONTENT_WORD = re.compile(r"[a-z]{4,}")
# Enough to hold every document that a few hundred stories retrieve.
_REMEMBERED = 50_000


class LocalWriter:
    def __init__(self, model: T5) -> None:
        self._model = model

    def summarize(self, documents: Sequence[str]) -> list[list[str]]:
        return [list(_summary(document)) for document in documents]

    def anonymize(self, stories: Sequence[Sequence[str]]) -> list[list[str]]:
        return [list(_anonymized(tuple(events))) for events in stories]

    def preface(self, events: Sequence[str]) -> list[str]:
        written = self._model.complete([prompts.preface(event) for event in events], max_tokens=24)
        return [text.strip() or "It was an ordinary day." for text in written]


_anonymized = lru_cache(_REMEMBERED)(anonymize_events)


@lru_cache(_REMEMBERED)
def _summary(document: str) -> list[str]:
    """From each fifth of the document, the sentence that best stands for the whole."""
    sentences = [" ".join(document[start:end].split()) for start, end in sentence_spans(document)]
    if len(sentences) <= _SUMMARY_EVENTS:
        return sentences
    content = [set(_CONTENT_WORD.findall(sentence.lower())) for sentence in sentences]
    spread = Counter(word for words in content for word in words)

    def merit(place: int) -> float:
        sentence = sentences[place]
        shared = sum(min(spread[word], 3) for word in content[place])
        is_speech = '"' in sentence or "“" in sentence
        return shared / max(sentence.count(" ") + 1, _SHORT_EVENT_WORDS) ** 1.2 / (3 if is_speech else 1)

    bounds = [len(sentences) * part // _SUMMARY_EVENTS for part in range(_SUMMARY_EVENTS + 1)]
    return [sentences[max(range(bounds[part], bounds[part + 1]), key=merit)] for part in range(_SUMMARY_EVENTS)]
