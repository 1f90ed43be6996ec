"""The ways in which a request fails, sorted by what to do next."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

_UNFIT_TEXT = re.compile(
    r"context.(length|size|window)|too (long|large)|maximum (input|request)|max_tokens_per_request"
    r"|content.(filter|policy)|invalid_prompt"
)


class Passing(Exception):
    """Worth sending again after a wait."""

    def __init__(
        self, cause: str, wait: float | None = None, *, rate_limit: bool = False, unreachable: bool = False
    ) -> None:
        super().__init__(cause)
        self.wait = wait
        self.rate_limit = rate_limit
        self.unreachable = unreachable


class Unsupported(Exception):
    """The server does not take one parameter, and the request can do without it."""

    def __init__(self, parameter: str) -> None:
        super().__init__(parameter)
        self.parameter = parameter


class Malformed(Exception):
    """The reply cannot be used, but another may be."""


class Truncated(Malformed):
    """The reply ran into its token limit."""


class Refused(Exception):
    """This text will not be answered, however often it is sent."""


def blames_the_text(status: int, complaint: str) -> bool:
    """llama.cpp reports a text that is too long as a 500."""
    return status == 413 or (status in (400, 422, 500) and _UNFIT_TEXT.search(complaint.lower()) is not None)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks for, which it may give as a date."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
