"""Sends requests concurrently and within the budget, retries them, and stores each answer as it arrives."""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, NonNegativeInt, ValidationError

from eci_assets.errors import EciError, StoryError
from eci_assets.lake.cache import Cache
from eci_assets.models.hosted.budget import Budget
from eci_assets.models.hosted.faults import Malformed, Passing, Refused, Truncated, Unsupported
from eci_assets.models.hosted.server import Server
from eci_assets.models.hosted.settings import HostedSettings
from eci_assets.settings import Role

Request = TypeVar("Request")

_TRIES_IF_MALFORMED = 3
# A server that has never answered most likely has a wrong address, which waiting does not cure.
_RETRIES_AT_FIRST_CONTACT = 3
_FAILURES_WITHOUT_AN_ANSWER = 8
_LONGEST_BACKOFF_SECONDS = 30
_LONGEST_WAIT_SECONDS = 300


class Call(NamedTuple):
    """One HTTP request, which answers one or more cache keys."""

    keys: Sequence[bytes]
    path: str
    # Given how many replies were cut short so far.
    body: Callable[[int], dict[str, Any]]
    # From the reply's text, one answer a key. Raises `Malformed` or `Refused`.
    read: Callable[[str], Sequence[bytes]]
    tokens: int
    # Smaller calls for the same keys, to find the text that a server refuses.
    halves: Callable[[], Sequence["Call"]] = tuple


class _Usage(BaseModel):
    total_tokens: NonNegativeInt


class _Billed(BaseModel):
    usage: _Usage


@dataclass
class _Record:
    """How a server has done in this run."""

    replies: int = 0
    ever_answered: bool = False
    malformed: int = 0
    paused_until: float = 0.0


class _Stopped(Exception):
    """Another request has stopped the run."""


class Client:
    def __init__(self, settings: HostedSettings, cache: Cache) -> None:
        self.settings = settings
        self._cache = cache
        self._budget = Budget(settings)
        self._servers: dict[Role, Server] = {}
        self._records: dict[Server, _Record] = defaultdict(_Record)
        # Not cached, so the next run asks again. This run does not, though the engine repeats a failed batch.
        self._failures: dict[bytes, str] = {}
        self._one_batch_at_a_time = threading.Lock()

    def server(self, role: Role) -> Server:
        if role not in self._servers:
            self._servers[role] = Server(role, self.settings.timeout_seconds)
        return self._servers[role]

    def answers(
        self,
        server: Server,
        keys: Sequence[bytes],
        requests: Sequence[Request],
        plan: Callable[[dict[bytes, Request]], Sequence[Call]],
    ) -> list[bytes]:
        """Each request's answer. `plan` turns the distinct unanswered requests, by key, into calls."""
        distinct = dict(zip(keys, requests, strict=True))
        with self._one_batch_at_a_time:
            self._raise_failure(keys)
            found = self._cache.get(list(distinct))
            self._records[server].ever_answered |= bool(found)
            if missing := {key: request for key, request in distinct.items() if key not in found}:
                self._send_all(server, plan(missing), found)
                self._raise_failure(keys)
        return [found[key] for key in keys]

    def _raise_failure(self, keys: Sequence[bytes]) -> None:
        for key in keys:
            if key in self._failures:
                raise StoryError(self._failures[key])

    def _send_all(self, server: Server, calls: Sequence[Call], found: dict[bytes, bytes]) -> None:
        stop = threading.Event()
        errors: list[Exception] = []

        def work(call: Call) -> None:
            try:
                with suppress(_Stopped):
                    self._answer(server, call, found, stop)
            except Exception as error:
                errors.append(error)
                stop.set()

        with ThreadPoolExecutor(self.settings.concurrency) as pool:
            try:
                futures = []
                for call in calls:
                    futures.append(pool.submit(work, call))
                    # One at a time until the server has replied, so that a wrong key or parameter costs one request.
                    if not self._records[server].replies:
                        wait(futures[-1:])
                wait(futures)
            finally:
                # After Ctrl-C too. Leaving the pool then waits for the requests in flight, which store their answers.
                stop.set()
        if errors:
            raise errors[0]

    def _answer(self, server: Server, call: Call, found: dict[bytes, bytes], stop: threading.Event) -> None:
        record = self._records[server]
        truncations = 0
        for _ in range(_TRIES_IF_MALFORMED):
            try:
                reply = self._reply(server, call, truncations, stop)
                answers = dict(zip(call.keys, call.read(reply), strict=True))
            except Refused as refusal:
                if not (halves := call.halves()):
                    self._fail(call, f"{server} refused a text ({refusal}). Shorten it, or use another model.")
                for half in halves:
                    self._answer(server, half, found, stop)
                return
            except Malformed as fault:
                truncations += isinstance(fault, Truncated)
                cause = str(fault)
            else:
                self._cache.put(answers)
                found.update(answers)
                record.ever_answered = True
                return
        record.malformed += 1
        if record.malformed >= _FAILURES_WITHOUT_AN_ANSWER and not record.ever_answered:
            raise EciError(f"No reply of {server} could be used ({cause}). Check the address, or use another model.")
        self._fail(call, f"{server} gave {_TRIES_IF_MALFORMED} unusable replies ({cause}). Run again to retry.")

    def _fail(self, call: Call, message: str) -> None:
        self._failures.update(dict.fromkeys(call.keys, message))

    def _reply(self, server: Server, call: Call, truncations: int, stop: threading.Event) -> str:
        record = self._records[server]
        faults, resume_at, replies_at_last_fault = 0, 0.0, record.replies
        while True:
            while (pause := max(resume_at, record.paused_until) - time.monotonic()) > 0 and not stop.is_set():
                stop.wait(pause)
            if stop.is_set():
                raise _Stopped
            try:
                reply = self._post(server, call.path, call.body(truncations), call.tokens)
            except Unsupported as fault:
                server.leave_out(fault.parameter)
            except Passing as fault:
                # A rate limit that lets other requests through is a queue, and no reason to give up.
                faults = 1 if fault.rate_limit and record.replies > replies_at_last_fault else faults + 1
                replies_at_last_fault = record.replies
                resume_at = time.monotonic() + self._wait_seconds(server, fault, faults)
                if fault.rate_limit:
                    record.paused_until = max(record.paused_until, resume_at)
            else:
                record.replies += 1
                return reply

    def _wait_seconds(self, server: Server, fault: Passing, faults: int) -> float:
        retries = self.settings.retries
        if fault.unreachable and not self._records[server].replies:
            retries = min(retries, _RETRIES_AT_FIRST_CONTACT)
        if faults > retries:
            raise EciError(
                f"{server} failed {faults} times in a row ({fault}). Check the server, then run again to continue."
            )
        if fault.wait is not None and fault.wait > _LONGEST_WAIT_SECONDS:
            raise EciError(f"{server} asks for a wait of {fault.wait:.0f} s ({fault}). Run again then to continue.")
        backoff = min(self.settings.backoff_seconds * 2 ** min(faults - 1, 20), _LONGEST_BACKOFF_SECONDS)
        return max(backoff * random.uniform(0.75, 1.25), fault.wait or 0)

    def _post(self, server: Server, path: str, body: dict[str, Any], estimate: int) -> str:
        self._budget.reserve(estimate)
        used = 0
        try:
            reply = server.post(path, body)
            try:
                used = _Billed.model_validate_json(reply).usage.total_tokens
            except ValidationError:
                used = estimate
            return reply
        finally:
            self._budget.settle(estimate, used)
            self._cache.count(calls=1, tokens=used)
