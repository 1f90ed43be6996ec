"""Baselines that put one yes/no question a pair to the judge, local or hosted."""

from collections.abc import Sequence

from eci_assets.baselines.method import Calls, Method, Pair
from eci_assets.models.roles import Models


def prompted(question: str, *, yes_means_cause: bool) -> Method:
    def score(calls: Calls, pairs: Sequence[Pair]) -> list[list[float]]:
        questions = [
            (context(pair, calls.settings.prompt_reach), question.format(cause=pair.cause, outcome=pair.outcome))
            for pair in pairs
        ]
        answers = calls.ask(_judge(calls.models), questions, lambda missing: calls.models.judge.agrees(missing))
        return [[yes if yes_means_cause else 1 - yes] for yes in answers]

    return Method(
        score=score,
        threshold=0.5,
        gives_probabilities=True,
        reads=lambda models: (question, _judge(models), models.settings.baselines.prompt_reach),
        sizes=lambda settings: settings.judge.model,
    )


def context(pair: Pair, reach: int) -> tuple[str, ...]:
    """The events near the candidate or the outcome, so that a prompt does not grow with its story."""
    end = len(pair.events)
    shown = {*range(pair.cause_idx - reach, pair.cause_idx + reach + 1), *range(end - 1 - reach, end)}
    return tuple(pair.events[index] for index in sorted(shown) if 0 <= index < end)


def _judge(models: Models) -> str:
    return models.identity(models.settings.judge)
