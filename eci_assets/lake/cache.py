"""Answers of models, by request. Only successes are stored."""

import hashlib
import json
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

Request = TypeVar("Request")

_KEYS_PER_QUERY = 900


class Cache:
    """Safe to share between threads. `usage` counts `calls`, `tokens` and `cache_hits` for the run."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.usage: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._database = sqlite3.connect(path, check_same_thread=False, timeout=60)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536;"
            "CREATE TABLE IF NOT EXISTS answers (request BLOB PRIMARY KEY, answer BLOB NOT NULL);"
        )

    @staticmethod
    def key(model: str, request: object) -> bytes:
        """`model` names everything but the request that the answer depends on."""
        return hashlib.sha256(json.dumps([model, request]).encode()).digest()[:16]

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        remaining = iter(keys)
        with self._lock:
            while some := list(islice(remaining, _KEYS_PER_QUERY)):
                marks = ",".join("?" * len(some))
                found.update(self._database.execute(f"SELECT * FROM answers WHERE request IN ({marks})", some))
            self.usage["cache_hits"] += len(found)
        return found

    def put(self, answers: Mapping[bytes, bytes]) -> None:
        with self._lock, self._database:
            self._database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", answers.items())

    def count(self, **amounts: int) -> None:
        with self._lock:
            self.usage.update(amounts)

    def through(
        self, model: str, requests: Sequence[Request], answer: Callable[[list[Request]], Sequence[bytes]]
    ) -> list[bytes]:
        """Each request's answer. `answer` gets the distinct unanswered requests, if there are any."""
        keys = [self.key(model, request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        answers = self.get(list(distinct))
        if missing := [key for key in distinct if key not in answers]:
            fresh = dict(zip(missing, answer([distinct[key] for key in missing]), strict=True))
            self.put(fresh)
            self.count(calls=len(fresh))
            answers |= fresh
        return [answers[key] for key in keys]

    def through_json(
        self, model: str, requests: Sequence[Request], answer: Callable[[list[Request]], Sequence[Any]]
    ) -> list[Any]:
        stored = self.through(model, requests, lambda missing: [json.dumps(one).encode() for one in answer(missing)])
        return [json.loads(one) for one in stored]

    def close(self) -> None:
        self._database.close()
