"""What a lake holds now, and whether its page shows that."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import cast

from eci_assets.digest import digest
from eci_assets.lake.store import Lake
from eci_assets.lake.table import Row
from eci_assets.models.protocols import Embedder
from eci_assets.report import page
from eci_assets.report.findings import Findings
from eci_assets.report.recurring import recurring_causes

PAGE = "report/index.html"
# Raised whenever the same tables would give other groups or other data on the page.
VERSION = 1

_QUOTED = ("stories", "events", "verdicts", "causal_claims")
_SHOWN = (
    *_QUOTED,
    "outcomes",
    "control_groups",
    "ridge_weights",
    "inverted_outcomes",
    "estimands",
    "readings",
    "causal_sentences",
    "failures",
)


class Snapshot:
    def __init__(self, lake: Lake) -> None:
        self._lake = lake
        self._manifest = lake.manifest
        self.page = lake.root / PAGE

    @property
    def quoted_files(self) -> list[list[str]]:
        """Files never change, so their names stand for their rows."""
        return self._files(_QUOTED)

    @property
    def stamp(self) -> str:
        return digest(self._files(_SHOWN), self._title, page.design(), VERSION)

    @property
    def page_written_at(self) -> str | None:
        """None if the page is missing or shows other tables."""
        return page.written_at(self.page, self.stamp)

    def group_causes(self, embedder: Embedder) -> list[Row]:
        with self._lake.connect() as tables:
            return recurring_causes(Findings(tables).quotes(), embedder)

    @contextmanager
    def findings(self, groups: list[Row]) -> Iterator[Findings]:
        with self._lake.connect() as tables:
            findings = Findings(tables)
            findings.add_groups(groups)
            yield findings

    def write_page(self, groups: list[Row], time: str) -> None:
        with self.findings(groups) as findings:
            page.write_page(self.page, findings, self._title, self.stamp, time)

    @property
    def _title(self) -> str:
        stories = cast(dict[str, str], self._manifest.settings.get("input", {})).get("stories")
        return Path(stories).name if stories else "Stories"

    def _files(self, names: tuple[str, ...]) -> list[list[str]]:
        return [self._manifest.tables[name].files if name in self._manifest.tables else [] for name in names]


def now() -> str:
    return datetime.now(UTC).isoformat()
