"""Asks one of the trained readers, through the cache."""

from collections.abc import Sequence
from functools import partial

from eci_assets.digest import digest
from eci_assets.models.vectors import embed_groups
from eci_assets.pipeline.run import Run
from eci_assets.verdict import fitted
from eci_assets.verdict.cohesion import cohesion
from eci_assets.verdict.rounds import Question, read_in_rounds


def reader_identity(run: Run, part: str) -> str:
    settings = run.settings
    return run.keep(part, lambda: digest(fitted.identity(settings.verdict.reader, part), settings.hardware.precision))


def reader_log_odds(run: Run, part: str, questions: Sequence[Question]) -> list[list[float]]:
    def read(unanswered: list[Question]) -> list[list[float]]:
        from eci_assets.verdict.reader import Reader

        adapter = fitted.part(run.settings.verdict.reader, part)
        return run.models.load(identity, lambda: Reader.load(adapter, run.settings.hardware)).read(unanswered)

    identity = reader_identity(run, part)
    return run.models.cache.through_json(identity, questions, read)


def story_readings(run: Run, questions: Sequence[Question]) -> list[tuple[list[float], list[float]]]:
    """What the story's own text says of each candidate cause: the reader's log-odds, and its cohesion."""
    embedded = embed_groups(run.models.sentence_embedder, [events for events, _ in questions])
    log_odds = read_in_rounds(partial(reader_log_odds, run, fitted.READER), questions)
    return list(zip(log_odds, map(cohesion, embedded), strict=True))
