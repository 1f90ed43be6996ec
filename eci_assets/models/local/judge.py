"""The local judge: a T5 that reads only what an embedder finds worth reading."""

import re
from collections.abc import Sequence

from eci_assets.models.local import prompts
from eci_assets.models.local.t5 import T5
from eci_assets.models.protocols import Embedder
from eci_assets.readers.sentences import sentence_spans
from eci_assets.synthetic_control.anonymize import anonymize

# Below this cosine a sentence is about something else, and asking costs twenty times as much as embedding.
_RELATED_COSINE = 0.55
_PERSON = re.compile(r"\b(?:an? (?:little )?(?:boy|girl|man|woman|person)|he|she|they|we|i)\b", re.IGNORECASE)


class LocalJudge:
    def __init__(self, model: T5, screen: Embedder, yes_above: float) -> None:
        self._model = model
        self._screen = screen
        self._yes_above = yes_above

    def finds(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        blurred = {text: _without_characters(text) for text in {text for pair in pairs for text in pair}}
        pairs = [(blurred[passage], blurred[event]) for passage, event in pairs]
        related = self._related_sentences(pairs)
        wordings = {
            place: prompts.occurrence_wordings(sentences, pairs[place][1])
            for place, sentences in enumerate(related)
            if sentences
        }
        found = [False] * len(pairs)
        # The second wording is needed only where the first said no.
        for wording in (0, 1):
            asked = [place for place in wordings if not found[place]]
            answers = self._model.yes_probabilities([wordings[place][wording] for place in asked])
            for place, probability in zip(asked, answers, strict=True):
                found[place] = probability > self._yes_above
        return found

    def agrees(self, questions: Sequence[tuple[Sequence[str], str]]) -> list[float]:
        return self._model.yes_probabilities([prompts.question_about(*question) for question in questions])

    def _related_sentences(self, pairs: Sequence[tuple[str, str]]) -> list[str]:
        passages = [[passage[start:end] for start, end in sentence_spans(passage)] for passage, _ in pairs]
        sentences = iter(self._screen.embed([sentence for passage in passages for sentence in passage]))
        events = self._screen.embed([event for _, event in pairs])
        return [
            " ".join(sentence for sentence in passage if next(sentences) @ event >= _RELATED_COSINE)
            for passage, event in zip(passages, events, strict=True)
        ]


def _without_characters(text: str) -> str:
    """A small model cannot be told to ignore who acts, so it is not shown."""
    return _PERSON.sub("someone", anonymize(text))
