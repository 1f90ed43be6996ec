"""What a baseline is, and what it is given."""

import importlib
import pkgutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from eci_assets.baselines import methods
from eci_assets.digest import digest, file_digest
from eci_assets.evaluation.cross_validation import Fit, only_score
from eci_assets.models.roles import Models
from eci_assets.settings import Settings

Request = TypeVar("Request")


class Pair(NamedTuple):
    """A candidate cause. `events` end with the outcome."""

    events: Sequence[str]
    cause_idx: int

    @property
    def cause(self) -> str:
        return self.events[self.cause_idx]

    @property
    def outcome(self) -> str:
        return self.events[-1]

    @property
    def distance(self) -> int:
        return len(self.events) - 1 - self.cause_idx


class Calls:
    """Cached model calls. Each answer is stored with its time, so that `seconds` is the cost from cold."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.settings = models.settings.baselines
        self.seconds = 0.0

    def ask(
        self, identity: object, requests: Sequence[Request], answer: Callable[[list[Request]], Sequence[Any]]
    ) -> list[Any]:
        """`identity` names everything but the request that an answer depends on. Requests are hashable JSON."""

        def timed(missing: list[Request]) -> list[tuple[Any, float]]:
            started = time.perf_counter()
            answers = answer(missing)
            share = (time.perf_counter() - started) / len(missing)
            return [(one, share) for one in answers]

        stored = self.models.cache.through_json(digest("timed", identity), requests, timed)
        self.seconds += sum(seconds for _, seconds in dict(zip(requests, stored, strict=True)).values())
        return [one for one, _ in stored]


@dataclass(frozen=True, kw_only=True)
class Method:
    # Sees no labels. For each pair, a score (higher is more causal), or several for `fit` to make one of.
    score: Callable[[Calls, Sequence[Pair]], Sequence[Sequence[float]]]
    fit: Fit = only_score
    # The least score of a cause. If None, it is fitted.
    threshold: float | None = None
    gives_probabilities: bool = False
    # Everything that the scores depend on, beside the pairs. Loads no model.
    reads: Callable[[Models], object] = field(default=lambda models: None)
    # The models and sizes to state beside its figures.
    sizes: Callable[[Settings], str] = field(default=lambda settings: "")


def baseline_names() -> list[str]:
    return [found.name for found in pkgutil.iter_modules(methods.__path__)]


def baseline(name: str) -> Method:
    method: Method = importlib.import_module(f"{methods.__name__}.{name}").METHOD
    return method


def source_digest(name: str) -> str:
    """Changes when the baseline's file is edited."""
    return file_digest(Path(methods.__file__).with_name(f"{name}.py"))
