"""A chat model as the writer."""

from collections.abc import Sequence
from itertools import chain, islice

from eci_assets.models.hosted import prompts
from eci_assets.models.hosted.chat import Chat
from eci_assets.models.hosted.client import Client
from eci_assets.settings import Role


class HostedWriter:
    def __init__(self, role: Role, client: Client) -> None:
        self._chat = Chat(role, client)

    def summarize(self, documents: Sequence[str]) -> list[list[str]]:
        return self._chat.ask([prompts.summarize(document) for document in documents])

    def anonymize(self, stories: Sequence[Sequence[str]]) -> list[list[str]]:
        rewritten = chain.from_iterable(
            self._chat.ask([part for story in stories for part in prompts.anonymize(story)])
        )
        return [list(islice(rewritten, len(story))) for story in stories]

    def preface(self, events: Sequence[str]) -> list[str]:
        return [before for (before,) in self._chat.ask([prompts.preface(event) for event in events])]
