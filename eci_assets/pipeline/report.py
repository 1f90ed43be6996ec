"""The last stages: the causes that recur across documents, and the page. Both read the lake's current tables."""

from eci_assets.lake.table import Row
from eci_assets.lake.tables import report as tables
from eci_assets.pipeline.claims import CAUSAL_CLAIMS, CAUSAL_SENTENCES
from eci_assets.pipeline.corpus import BM25_INDEX
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import WholeStage
from eci_assets.pipeline.stories import STORIES, require_stories
from eci_assets.pipeline.verdicts import VERDICTS
from eci_assets.report.snapshot import PAGE, VERSION, Snapshot, now


def find_causes(run: Run) -> None:
    """The main job, up to the page. A bad input or corpus is met before the lake's tables change."""
    require_stories(run)
    run.materialize(BM25_INDEX)
    run.materialize(REPORT)


def _edition(run: Run) -> tuple[str, str]:
    """A page that is missing or shows other tables gets a new time, which makes the stage stale."""
    snapshot = Snapshot(run.lake)
    stamp = snapshot.stamp
    return stamp, snapshot.page_written_at or run.keep(("report", stamp), now)


def _write_page(run: Run) -> list[Row]:
    snapshot = Snapshot(run.lake)
    _, time = _edition(run)
    if not snapshot.page_written_at:
        snapshot.write_page(run.table(RECURRING_CAUSES).to_pylist(), time)
    return [{"path": PAGE, "written_at": time}]


RECURRING_CAUSES = WholeStage(
    table=tables.RECURRING_CAUSES,
    group="report",
    description="The inferred and the stated causes of all documents, grouped by meaning.",
    deps=(STORIES, VERDICTS, CAUSAL_CLAIMS),
    reads=lambda run: (Snapshot(run.lake).quoted_files, run.settings.hardware.precision),
    version=VERSION,
    build=lambda run: Snapshot(run.lake).group_causes(run.models.sentence_embedder),
)

REPORT = WholeStage(
    table=tables.REPORT,
    group="report",
    description=f"The offline page, `{PAGE}` in the lake.",
    deps=(STORIES, VERDICTS, CAUSAL_SENTENCES, CAUSAL_CLAIMS, RECURRING_CAUSES),
    reads=_edition,
    build=_write_page,
)

STAGES = (RECURRING_CAUSES, REPORT)
