"""Brings stages up to date, computing only the stories that are stale. Every interface goes through here."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from eci_assets.atomic import replacing
from eci_assets.digest import digest
from eci_assets.lake.manifest import Entry
from eci_assets.lake.store import Lake
from eci_assets.lake.table import Row
from eci_assets.models.roles import Models
from eci_assets.pipeline.batches import Answer, answer_batch, story_batches
from eci_assets.pipeline.stage import Built, Stage, StoryStage, WholeStage, Work
from eci_assets.progress import progress
from eci_assets.readers.stories import Reading, read_stories
from eci_assets.settings import Settings, departures
from eci_assets.story import Story

Kept = TypeVar("Kept")


@dataclass
class Tally:
    """What one stage did in this run."""

    computed: int = 0
    seconds: float = 0.0
    usage: Counter[str] = field(default_factory=Counter)


class Run:
    """Use it in a `with` block, which holds the lake's lock.

    `reading` takes the place of the input file. With `publish` off, results are stored and reused as
    ever, but the lake's views stay as they were.
    """

    def __init__(
        self, settings: Settings, reading: Reading | None = None, *, publish: bool = True, models: Models | None = None
    ) -> None:
        self.settings = settings
        self.lake = Lake(settings.lake)
        self.models = models or Models(settings, self.lake.cache_path)
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.fingerprints: dict[str, str] = {}
        self._given = reading
        self._publish = publish
        self._files: dict[str, dict[str, Path]] = {}
        self._failed: dict[str, dict[str, str]] = defaultdict(dict)
        self._kept: dict[object, Any] = {}
        self._settled: set[tuple[str, int]] = set()
        self._exit = ExitStack()
        if models is None:
            self._exit.callback(self.models.close)

    def __enter__(self) -> Self:
        self._exit.enter_context(self.lake.writing())
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit.close()

    @cached_property
    def reading(self) -> Reading:
        return self._given or self.settings.input.read(read_stories, self.settings.input.limit)

    @property
    def stories(self) -> list[Story]:
        return self.reading.stories

    def donor_stories(self) -> list[Story]:
        """The corpus when none is named: the whole input, also the rows past `limit`."""
        if self._given or self.settings.input.limit is None:
            return self.stories
        return self.keep("donor stories", lambda: self.settings.input.read(read_stories, None).stories)

    def keep(self, name: object, make: Callable[[], Kept]) -> Kept:
        """Make something once a run."""
        if name not in self._kept:
            self._kept[name] = make()
        return self._kept[name]

    def closing(self, resource: AbstractContextManager[Kept]) -> Kept:
        """Close something when the run ends."""
        return self._exit.enter_context(resource)

    def fingerprint(self, stage: Stage) -> str:
        """Changes whenever the stage would give other rows for the same story."""
        if stage.name in self.fingerprints:
            return self.fingerprints[stage.name]
        sources = [self.fingerprint(dep) for dep in _fingerprinted_deps(stage)]
        by_story = [dep for dep in stage.deps if isinstance(dep, StoryStage)] if isinstance(stage, WholeStage) else []
        # A summary of stories also changes as more of them are finished, so its fingerprint is never kept.
        finished = [[story.key in self._story_files(dep) for story in self.stories] for dep in by_story]
        fingerprint = digest(stage.name, stage.version, stage.reads(self), sources, finished)
        if not by_story:
            self.fingerprints[stage.name] = fingerprint
        return fingerprint

    def folder(self, stage: Stage) -> Path:
        return self.lake.folder(stage.table, self.fingerprint(stage))

    def files(self, stage: Stage) -> list[Path]:
        """The Parquet files of a stage that is up to date."""
        if isinstance(stage, StoryStage):
            files = self._story_files(stage)
            return sorted({files[story.key] for story in self.stories if story.key in files})
        return [self.lake.root / file for file in self._finished_entry(stage).files]

    def table(self, stage: WholeStage) -> pa.Table:
        parts = [pq.ParquetFile(file).read() for file in self.files(stage)]
        return pa.concat_tables(parts) if parts else stage.table.stored_schema.empty_table()

    def rows(self, stage: StoryStage, stories: Sequence[Story]) -> list[list[Row]]:
        """Each story's rows. A story that failed has none."""
        files = self._story_files(stage)
        found: dict[str, list[Row]] = {story.key: [] for story in stories}
        for file in {files[key] for key in found if key in files}:
            for row in pq.ParquetFile(file).read().to_pylist():
                if (key := row.pop("story_key")) in found:
                    found[key].append(row)
        return [found[story.key] for story in stories]

    def story_failures(self, story: Story) -> list[str]:
        return [failed[story.key] for failed in self._failed.values() if story.key in failed]

    def stale(self, stage: StoryStage, stories: Sequence[Story]) -> list[Story]:
        files = self._story_files(stage)
        return list({story.key: story for story in stories if story.key not in files}.values())

    def materialize(self, stage: Stage, stories: Sequence[Story] | None = None) -> Tally:
        """Bring a stage and all that it depends on up to date, for `stories` or for all."""
        visit = (stage.name, 0 if stories is None else hash(tuple(story.key for story in stories)))
        if visit not in self._settled:
            for dep in stage.deps:
                self.materialize(dep, stories)
            started, before = time.perf_counter(), self.models.usage.copy()
            try:
                if isinstance(stage, StoryStage):
                    self._compute(stage, self.stories if stories is None else stories)
                elif isinstance(stage, WholeStage):
                    self._build(stage)
            finally:
                self.tallies[stage.name].seconds += time.perf_counter() - started
                self.tallies[stage.name].usage += self.models.usage - before
            self._settled.add(visit)
        return self.tallies[stage.name]

    def _story_files(self, stage: StoryStage) -> dict[str, Path]:
        if stage.name not in self._files:
            self._files[stage.name] = self.lake.story_files(self.folder(stage))
        return self._files[stage.name]

    def _finished_entry(self, stage: Stage) -> Entry:
        return Entry.model_validate_json((self.folder(stage) / "finished.json").read_bytes())

    def _build(self, stage: WholeStage) -> None:
        marker = self.folder(stage) / "finished.json"
        if not marker.exists():
            built = stage.build(self)
            if not isinstance(built, Built):
                built = Built([self.lake.write(stage.table, built, marker.with_name("all.parquet"))])
            failures = [(failure.story_id, failure.stage, failure.message) for failure in built.failures]
            entry = Entry(fingerprint=marker.parent.name, files=self.lake.relative(built.files), failures=failures)
            with replacing(marker) as draft:
                draft.write_text(entry.model_dump_json(), encoding="utf-8")
            self.tallies[stage.name].computed += 1
        self._make_current(stage, self._finished_entry(stage))

    def _compute(self, stage: StoryStage, stories: Sequence[Story]) -> None:
        deps = [dep for dep in stage.deps if isinstance(dep, StoryStage)]
        failed = self._failed[stage.name]
        ready = [
            story
            for story in self.stale(stage, stories)
            if story.key not in failed and all(story.key in self._story_files(dep) for dep in deps)
        ]
        try:
            if ready:
                with progress(stage.name, len(ready)) as advance:
                    for answer in self._answers(stage, (self.work(deps, batch) for batch in story_batches(ready))):
                        self._store(stage, answer)
                        advance(len(answer.rows) + len(answer.failures))
        finally:
            # Also after a stop, so that the views show what was finished.
            self._make_current(stage, self._story_entry(stage, stories))

    def work(self, deps: Sequence[StoryStage], batch: Sequence[Story]) -> list[Work]:
        """Each story with its rows of `deps`."""
        rows = {dep.name: self.rows(dep, batch) for dep in deps}
        return [Work(story, {name: rows[name][place] for name in rows}) for place, story in enumerate(batch)]

    def _answers(self, stage: StoryStage, batches: Iterable[list[Work]]) -> Iterator[Answer]:
        if self.settings.cluster is None:
            return (answer_batch(self, stage, batch) for batch in batches)
        from eci_assets.pipeline.cluster import answer_on_cluster

        return answer_on_cluster(self, stage, batches)

    def _store(self, stage: StoryStage, answer: Answer) -> None:
        self._failed[stage.name].update(answer.failures)
        if keys := list(answer.rows):
            rows = [{"story_key": key, **row} for key in keys for row in answer.rows[key]]
            file = self.lake.write(stage.table, rows, self.folder(stage) / f"{digest(keys)}.parquet", keys)
            self._story_files(stage).update(dict.fromkeys(keys, file))
            self.tallies[stage.name].computed += len(keys)

    def _story_entry(self, stage: StoryStage, tried: Sequence[Story]) -> Entry:
        fingerprint, failed = self.fingerprint(stage), self._failed[stage.name]
        failures = [(story.story_id, stage.name, failed[story.key]) for story in tried if story.key in failed]
        previous = self.lake.manifest.tables.get(stage.name)
        if previous and previous.fingerprint == fingerprint:
            finished = self._story_files(stage)
            untried = {story.story_id for story in self.stories if story.key not in finished}
            untried -= {story.story_id for story in tried}
            failures += [failure for failure in previous.failures if failure[0] in untried]
        return Entry(
            fingerprint=fingerprint, files=self.lake.relative(self.files(stage)), by_story=True, failures=failures
        )

    def _make_current(self, stage: Stage, entry: Entry) -> None:
        if not self._publish:
            return
        entry.upstream = {dep.name: self.fingerprint(dep) for dep in _fingerprinted_deps(stage)}
        before = self.lake.manifest
        after = before.with_table(stage.name, entry)
        if stage.name == "stories":
            after.settings, after.from_file = departures(self.settings), self._given is None
        if after != before or not self.lake.catalog_is_current(before):
            self.lake.publish(after)


def _fingerprinted_deps(stage: Stage) -> list[Stage]:
    """A story's rows depend on that story, which their key covers, and not on the other stories."""
    return [dep for dep in stage.deps if not (isinstance(stage, StoryStage) and dep.name == "stories")]
