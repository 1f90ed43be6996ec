"""One model on one server: its address and key, one request to it, and what its errors mean."""

import os
import re
import sys
import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from eci_assets.errors import EciError
from eci_assets.models.hosted.faults import Passing, Refused, Unsupported, blames_the_text, retry_after
from eci_assets.models.hosted.settings import OPENAI_ADDRESS, checked_address, default_address
from eci_assets.settings import Role

if TYPE_CHECKING:
    import openai

# The parameters that a request can do without. Older servers know `max_completion_tokens` as `max_tokens`.
_OPTIONAL = (
    "temperature",
    "top_logprobs",
    "logprobs",
    "reasoning_effort",
    "max_completion_tokens",
    "response_format",
    "encoding_format",
)
# A shorter key may be a placeholder such as "anything", which a reply may well contain.
_SHORTEST_REAL_KEY = 16
_QUOTED_CHARACTERS = 300


def server_name(role: Role) -> str:
    """What answers are cached under. Some servers ignore the model's name, so the address counts too."""
    return f"{role.model} at {_address(role)}"


def _address(role: Role) -> str:
    try:
        return role.base_url or checked_address(default_address())
    except ValueError as error:
        raise EciError(f"OPENAI_BASE_URL cannot be used: {error}.") from None


class Server:
    def __init__(self, role: Role, timeout_seconds: float) -> None:
        self.model = role.model
        self.address = _address(role)
        self._name = server_name(role)
        # OPENAI_API_KEY belongs to the default server. Another gets it only if its role asks for it.
        self._variable = role.api_key_env or ("OPENAI_API_KEY" if self.address == default_address() else None)
        self._key = os.environ.get(self._variable, "").strip() if self._variable else ""
        if not self._key and (role.api_key_env or urlsplit(self.address).hostname == urlsplit(OPENAI_ADDRESS).hostname):
            raise EciError(
                f"{self} needs a key. {self._key_advice()} For a server of your own, set OPENAI_BASE_URL. "
                "`--preset local` needs neither."
            )
        if not re.fullmatch(r"[!-~]*", self._key):
            raise EciError(f"{self._variable} holds spaces or characters that no key has. Set it again.")
        self._timeout_seconds = timeout_seconds
        self._lock = threading.Lock()
        self.unsupported: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return self._name

    def post(self, path: str, body: dict[str, Any]) -> str:
        """The reply's text. Raises `EciError` or one of the faults, none of which holds the key."""
        import openai

        body = self._supported(body)
        with self._lock:
            sdk = self._sdk
        try:
            reply = sdk.post(path, body=body, cast_to=str)
            return self._without_key(reply) if len(self._key) >= _SHORTEST_REAL_KEY else reply
        except openai.APITimeoutError:
            fault: Exception = Passing(f"no reply in {self._timeout_seconds:g} s, which is hosted.timeout_seconds")
        except openai.APIConnectionError as error:
            fault = Passing(f"no connection: {self._quoted(error.__cause__ or error)}", unreachable=True)
        except openai.APIStatusError as error:
            fault = self._fault(error, body)
        # Outside the handlers, so that the SDK's error, which may quote the key, is not chained to it.
        raise fault

    def leave_out(self, parameter: str) -> None:
        with self._lock:
            if parameter not in self.unsupported:
                print(f"{self} does not take `{parameter}`. Going on without it.", file=sys.stderr)
            self.unsupported |= {parameter, "top_logprobs"} if parameter == "logprobs" else {parameter}

    @cached_property
    def _sdk(self) -> "openai.OpenAI":
        import openai

        # Given no key, the SDK would send OPENAI_API_KEY. Its own retries would escape the budget.
        return openai.OpenAI(
            base_url=self.address, api_key=self._key or "none", timeout=self._timeout_seconds, max_retries=0
        )

    def _supported(self, body: dict[str, Any]) -> dict[str, Any]:
        unsupported = self.unsupported
        kept = {name: value for name, value in body.items() if value is not None and name not in unsupported}
        if "max_completion_tokens" in unsupported:
            kept["max_tokens"] = body["max_completion_tokens"]
        return {"model": self.model, **kept}

    def _fault(self, error: "openai.APIStatusError", body: dict[str, Any]) -> Exception:
        status = error.status_code
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        complaint = f"{error.type} {error.code} {said}"
        cause = f"HTTP {status}: {self._quoted(said or 'no reason given')}"
        if "insufficient_quota" in (error.type, error.code) or status == 402:
            return EciError(f"The quota for {self} is used up ({cause}). Add credit, then run again to continue.")
        if status == 401:
            # Not quoted: servers repeat a part of the key here.
            return EciError(f"{self} rejected the key (HTTP 401). {self._key_advice()}")
        if status == 404 or error.code == "model_not_found":
            return EciError(
                f"{self.address} has no model {self.model} ({cause}). Set the role's `model` to one that it serves, "
                "and check the address, which usually ends in /v1."
            )
        if blames_the_text(status, complaint):
            return Refused(cause)
        if status in (408, 409, 429) or (status >= 500 and status != 501):
            return Passing(cause, retry_after(error.response.headers), rate_limit=status == 429)
        if status in (400, 403, 422):
            blamed = str(error.param or said)
            if named := [name for name in _OPTIONAL if name in body and re.search(rf"\b{name}\b", blamed)]:
                return Unsupported(named[0])
        return EciError(f"{self} rejected the request ({cause}). Check that the key may use this model in this role.")

    def _key_advice(self) -> str:
        if self._variable:
            return f"Set {self._variable} to this server's key."
        return "A role with its own base_url sends no key unless its `api_key_env` names the variable that holds one."

    def _quoted(self, said: object) -> str:
        words = " ".join(self._without_key(str(said)).split())
        return "".join(filter(str.isprintable, words[:_QUOTED_CHARACTERS]))

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text
