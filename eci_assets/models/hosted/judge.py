"""A chat model as the judge."""

from collections.abc import Sequence

from eci_assets.models.hosted import prompts
from eci_assets.models.hosted.chat import Chat
from eci_assets.models.hosted.client import Client
from eci_assets.settings import Role


class HostedJudge:
    def __init__(self, role: Role, client: Client) -> None:
        self._chat = Chat(role, client)

    def finds(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        unfound = list(dict.fromkeys(pairs))
        # One yes decides an OR, so a later wording is paid for only where the earlier ones said no.
        for wording in prompts.FIND_WORDINGS:
            answers = self._chat.ask([prompts.find(wording, passage, event) for passage, event in unfound])
            unfound = [pair for pair, yes in zip(unfound, answers, strict=True) if not yes]
        absent = set(unfound)
        return [pair not in absent for pair in pairs]

    def agrees(self, questions: Sequence[tuple[Sequence[str], str]]) -> list[float]:
        return self._chat.ask([prompts.agree(events, question) for events, question in questions])
