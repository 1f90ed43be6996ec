"""Puts prompts to a chat model, and checks its replies. Only a reply that passes becomes an answer."""

import json
import math
from collections.abc import Sequence
from functools import partial
from itertools import starmap
from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictBool, StringConstraints, ValidationError

from eci_assets.lake.cache import Cache
from eci_assets.models.hosted.budget import estimated_tokens
from eci_assets.models.hosted.client import Call, Client
from eci_assets.models.hosted.faults import Malformed, Refused, Truncated
from eci_assets.models.hosted.prompts import Prompt
from eci_assets.models.hosted.server import server_name
from eci_assets.models.hosted.settings import HostedSettings
from eci_assets.settings import Role

# A model's hidden reasoning counts against the reply's limit.
_REASONING_TOKENS = 3000
_GROWTH_IF_TRUNCATED = 3
_ALTERNATIVES = 5


class _Token(BaseModel):
    token: str
    logprob: float | None = None
    top_logprobs: list["_Token"] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _YesOrNo(BaseModel):
    answer: StrictBool


class _Events(BaseModel):
    events: list[Annotated[str, StringConstraints(pattern=r"\S")]]


def prompt_tokens(prompt: Prompt) -> int:
    """An estimate of a request and its reply, which is taken to fill a quarter of its limit."""
    return estimated_tokens(prompt.system + prompt.user) + prompt.reply_tokens // 4


def cache_key(role: Role, settings: HostedSettings, prompt: Prompt) -> bytes:
    return Cache.key(server_name(role), (prompt, settings.temperature, settings.reasoning_effort))


class Chat:
    def __init__(self, role: Role, client: Client) -> None:
        self._role = role
        self._client = client
        self._server = client.server(role)
        self._sampling = client.settings.model_dump(include={"temperature", "reasoning_effort"})

    def ask(self, prompts: Sequence[Prompt]) -> list[Any]:
        """For each prompt, the probability of yes or the list of events."""
        keys = [cache_key(self._role, self._client.settings, prompt) for prompt in prompts]
        answers = self._client.answers(
            self._server, keys, prompts, lambda missing: list(starmap(self._call, missing.items()))
        )
        return [json.loads(answer) for answer in answers]

    def _call(self, key: bytes, prompt: Prompt) -> Call:
        return Call(
            [key], "/chat/completions", partial(self._body, prompt), partial(_read, prompt), prompt_tokens(prompt)
        )

    def _body(self, prompt: Prompt, truncations: int) -> dict[str, Any]:
        may_reason = self._sampling["reasoning_effort"] != "none" or "reasoning_effort" in self._server.unsupported
        limit = prompt.reply_tokens * _GROWTH_IF_TRUNCATED**truncations + may_reason * _REASONING_TOKENS
        schema = {
            "type": "object",
            "properties": prompt.fields,
            "required": list(prompt.fields),
            "additionalProperties": False,
        }
        return {
            "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            "max_completion_tokens": limit,
            **self._sampling,
            **({"logprobs": True, "top_logprobs": _ALTERNATIVES} if prompt.logprobs else {}),
        }


def _read(prompt: Prompt, reply: str) -> list[bytes]:
    try:
        choice = _Completion.model_validate_json(reply).choices[0]
    except ValidationError:
        raise Malformed("it is not a chat completion") from None
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise Refused("the model declined to answer")
    if choice.finish_reason == "length":
        raise Truncated("it was cut off at the token limit")
    # A model that is not held to the schema may put its JSON in a code block.
    content = (choice.message.content or "").strip().removeprefix("```json").strip("`")
    try:
        if "events" in prompt.fields:
            return [json.dumps(_events(content, prompt.fields["events"])).encode()]
        return [json.dumps(_probability(content, choice.logprobs if prompt.logprobs else None)).encode()]
    except ValidationError:
        raise Malformed("it is not the JSON that was asked for") from None


def _events(content: str, schema: dict[str, Any]) -> list[str]:
    events = _Events.model_validate_json(content).events
    if not schema["minItems"] <= len(events) <= schema["maxItems"]:
        raise Malformed(f"it has {len(events)} events, not {schema['minItems']} to {schema['maxItems']}")
    return [" ".join(event.split()) for event in events]


def _probability(content: str, logprobs: _Logprobs | None) -> float:
    """Of yes against no, at the token that gives the answer. Without log probabilities, 1 or 0."""
    answer = _YesOrNo.model_validate_json(content).answer
    for token in reversed((logprobs and logprobs.content) or []):
        if _word(token) == json.dumps(answer):
            options = {option.token: option for option in (token, *(token.top_logprobs or []))}.values()
            yes, no = (
                sum(_chance(option) for option in options if _word(option) == word) for word in ("true", "false")
            )
            if yes + no > 0:
                return yes / (yes + no)
    return float(answer)


def _word(token: _Token) -> str:
    return token.token.strip(' \n":}').lower()


def _chance(token: _Token) -> float:
    return 0.0 if token.logprob is None else math.exp(min(token.logprob, 0))
