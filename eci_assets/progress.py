"""Progress on standard error: a bar in a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function that counts finished steps."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as bar:
            task = bar.add_task(f"{description:<18}", total=total)
            yield lambda steps: bar.advance(task, steps)
            # The bar of a step that was over at once would only push the answer down.
            bar.live.transient = (bar.tasks[0].elapsed or 0) < 1
        return

    done, started = 0, time.monotonic()
    reported = started

    def advance(steps: int) -> None:
        nonlocal done, reported
        done += steps
        if done == total or time.monotonic() - reported > _SECONDS_BETWEEN_LINES:
            reported = time.monotonic()
            print(f"{description}: {done}/{total or '?'} in {reported - started:.0f} s", file=sys.stderr, flush=True)

    yield advance
