"""Counts what a run spends on hosted models, and stops it at the limit."""

import threading

from eci_assets.errors import EciError
from eci_assets.models.hosted.settings import HostedSettings

_BYTES_PER_TOKEN = 4


def estimated_tokens(text: str) -> int:
    """Servers tokenize in their own ways. This is the usual rate for English."""
    return len(text.encode()) // _BYTES_PER_TOKEN + 1


class Budget:
    def __init__(self, settings: HostedSettings) -> None:
        self._limits = {"requests": settings.max_requests, "tokens": settings.max_tokens}
        self._spent = {"requests": 0, "tokens": 0}
        self._lock = threading.Lock()

    def reserve(self, tokens: int) -> None:
        """Count a request before it is sent, so that those in flight count too."""
        with self._lock:
            for unit, limit in self._limits.items():
                if limit is not None and self._spent[unit] >= limit:
                    raise EciError(
                        f"The budget of {limit:,} {unit} (hosted.max_{unit}) is spent. "
                        "Every answer is kept: run again to continue, or raise the budget."
                    )
            self._spent["requests"] += 1
            self._spent["tokens"] += tokens

    def settle(self, reserved: int, used: int) -> None:
        with self._lock:
            self._spent["tokens"] += used - reserved
