"""Counts the requests that hosted roles would be sent, without sending any."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil

from eci_assets.lake.cache import Cache
from eci_assets.models.hosted import prompts
from eci_assets.models.hosted.budget import estimated_tokens
from eci_assets.models.hosted.chat import cache_key, prompt_tokens
from eci_assets.readers.sentences import sentence_spans
from eci_assets.settings import Settings


@dataclass
class Cost:
    requests: int = 0
    tokens: int = 0


class Forecast:
    """It is a `Writer` too: one that answers from the cache, or else counts the request and guesses the reply."""

    def __init__(self, settings: Settings, cache: Cache) -> None:
        self.costs: dict[str, Cost] = defaultdict(Cost)
        self._settings = settings
        self._cache = cache
        self._asked: set[bytes] = set()
        self._embedded: set[int] = set()

    def summarize(self, documents: Sequence[str]) -> list[list[str]]:
        return [self._written(prompts.summarize(document)) or _opening(document) for document in documents]

    def anonymize(self, stories: Sequence[Sequence[str]]) -> list[list[str]]:
        rewritten = []
        for story in stories:
            known = [event for part in prompts.anonymize(story) for event in self._written(part)]
            rewritten.append(known if len(known) == len(story) else list(story))
        return rewritten

    def preface(self, events: Sequence[str]) -> list[str]:
        return [(self._written(prompts.preface(event)) or [event])[0] for event in events]

    def judge(self, pairs: Iterable[tuple[str, str]]) -> None:
        """As if every answer were no, which takes both wordings."""
        for passage, event in pairs:
            for wording in prompts.FIND_WORDINGS:
                self.add("judge", 1, prompt_tokens(prompts.find(wording, passage, event)))

    def embed(self, texts: Iterable[str]) -> None:
        fresh = {text for text in texts if hash(text) not in self._embedded}
        self._embedded.update(map(hash, fresh))
        self.add("embedder", self.embedding_requests(len(fresh)), sum(map(estimated_tokens, fresh)))

    def embedding_requests(self, texts: int) -> int:
        return ceil(texts / self._settings.hosted.embedding_batch)

    def add(self, role: str, requests: int, tokens: int) -> None:
        self.costs[role].requests += requests
        self.costs[role].tokens += tokens

    def _written(self, prompt: prompts.Prompt) -> list[str]:
        """The stored reply, or no events."""
        if self._settings.writer.provider == "local":
            return []
        key = cache_key(self._settings.writer, self._settings.hosted, prompt)
        if stored := self._cache.get([key]):
            return json.loads(stored[key])
        if key not in self._asked:
            self._asked.add(key)
            self.add("writer", 1, prompt_tokens(prompt))
        return []


def _opening(document: str) -> list[str]:
    """About as long as a summary."""
    spans = sentence_spans(document)[: prompts.MAX_EVENTS]
    return [" ".join(document[start:end].split()[: prompts.MAX_EVENT_WORDS]) for start, end in spans]
