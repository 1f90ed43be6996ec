"""Settings of hosted models. No key is among them, since settings are stored in the lake and shown by Dagster."""

import os
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from eci_assets.section import Section

OPENAI_ADDRESS = "https://api.openai.com/v1"


def checked_address(address: str) -> str:
    """The message never repeats the address, which may hold a password."""
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or len(address.split()) != 1:
        raise ValueError("write an address such as http://127.0.0.1:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("leave passwords and queries out of the address, and keep the key in the environment")
    return address.strip().rstrip("/")


def default_address() -> str:
    return (os.environ.get("OPENAI_BASE_URL") or OPENAI_ADDRESS).strip().rstrip("/")


Address = Annotated[str, AfterValidator(checked_address)]
# Capitals only, so that a key pasted in place of its variable's name is refused.
VariableName = Annotated[str, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")]


class HostedSettings(Section):
    # Requests in flight at once.
    concurrency: int = Field(32, ge=1, le=256)
    # The budget of one run, retries included.
    max_requests: NonNegativeInt | None = None
    max_tokens: NonNegativeInt | None = None
    timeout_seconds: PositiveFloat = 120
    # After a passing fault. The wait starts at `backoff_seconds` and doubles.
    retries: NonNegativeInt = 6
    backoff_seconds: NonNegativeFloat = 0.5
    # Either is left out of requests if it is null, or once the server has rejected it.
    temperature: NonNegativeFloat | None = 0.0
    reasoning_effort: str | None = "none"
    # Texts in one request.
    embedding_batch: int = Field(256, ge=1, le=2048)
    # A longer text is embedded in parts. No token is shorter than a byte, so the default fits 8,192 tokens.
    embedding_bytes: PositiveInt = Field(8000, ge=16, le=100_000)

    def shaping_answers(self) -> tuple[object, ...]:
        return self.temperature, self.reasoning_effort, self.embedding_bytes
