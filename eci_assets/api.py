"""For notebooks and programs: the same stages and the same lake as the `eci` command."""

import html
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eci_assets.digest import digest
from eci_assets.errors import EciError
from eci_assets.explanation import Explanation, explanations
from eci_assets.lake.store import Lake
from eci_assets.models.roles import Models
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.verdicts import VERDICTS
from eci_assets.readers.headers import header_names
from eci_assets.readers.stories import Reading, stories_from_records, story_from_text
from eci_assets.settings import Settings, load_settings, read_config

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Config = Mapping[str, Any] | str | Path | None

_warm: dict[str, Models] = {}


@dataclass(frozen=True, repr=False)
class Results:
    """`verdicts` has each pair's texts beside its probability. The others are the lake's tables of those names."""

    stories: "DataFrame"
    events: "DataFrame"
    verdicts: "DataFrame"
    estimands: "DataFrame"
    causal_claims: "DataFrame"
    recurring_causes: "DataFrame"
    failures: "DataFrame"
    report: Path

    @property
    def causes(self) -> "DataFrame":
        return self.verdicts.loc[self.verdicts["is_cause"], ["story_id", "cause", "outcome", "probability"]]

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self.causes}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._headline())}</p>{self.causes.to_html(max_rows=20, index=False)}"

    def _headline(self) -> str:
        return (
            f"{len(self.stories):,} stories, {len(self.causes):,} inferred causes, "
            f"{len(self.causal_claims):,} stated claims, {len(self.failures):,} failures. Report: {self.report}"
        )


def explain(
    text: str,
    *,
    outcome: str | int | None = None,
    corpus: str | Path | None = None,
    lake: str | Path | None = None,
    preset: str | None = None,
    config: Config = None,
) -> Explanation:
    """Which events of one text caused its outcome. The lake's tables stay as they were."""
    if not isinstance(text, str):
        raise EciError(f"explain takes one text, not {type(text).__name__}. Give a DataFrame of texts to `run`.")
    return explain_with(text, _settings(config, lake, preset, outcome=outcome, corpus=corpus))


def explain_with(text: str, settings: Settings) -> Explanation:
    story = story_from_text(text, settings.input.outcome)
    with Run(settings, Reading([story], []), publish=False, models=_models(settings)) as session:
        session.materialize(VERDICTS)
        if failures := session.story_failures(story):
            raise EciError(failures[0])
        return explanations(session, [story])[0]


def run(
    frame: "DataFrame | Series",
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    outcome: str | int | None = None,
    outcome_column: str | None = None,
    corpus: str | Path | None = None,
    lake: str | Path | None = None,
    preset: str | None = None,
    config: Config = None,
) -> Results:
    """Explain every row, and write the report. Without a corpus, the other rows are the donors."""
    from eci_assets.pipeline.report import find_causes
    from eci_assets.report.snapshot import PAGE

    columns = {"text_column": text_column, "id_column": id_column, "outcome_column": outcome_column}
    settings = _settings(config, lake, preset, outcome=outcome, corpus=corpus, **columns)
    if corpus is None and not _layer(config).get("input", {}).get("corpus"):
        settings = settings.model_copy(update={"input": settings.input.model_copy(update={"corpus": None})})
    records = _records(frame)
    reading = settings.input.read(lambda _, **options: stories_from_records(records, **options), settings.input.limit)
    with Run(settings, reading, models=_models(settings)) as session:
        find_causes(session)
        with session.lake.connect() as lake_tables:
            names = [field.name for field in fields(Results) if field.name != "report"]
            frames = {name: lake_tables.sql(_QUERIES.get(name, f"FROM {name}")).df() for name in names}
        return Results(**frames, report=session.lake.root / PAGE)


_QUERIES = {
    "verdicts": """
        SELECT v.*, e.text AS cause, o.text AS outcome FROM verdicts v
        JOIN events e ON (e.story_id, e.event_idx) = (v.story_id, v.cause_idx)
        JOIN outcomes o ON (o.story_id, o.effect_idx) = (v.story_id, v.effect_idx)
        JOIN stories s ON s.story_id = v.story_id
        ORDER BY s.position, v.effect_idx, v.cause_idx"""
}


def _records(frame: "DataFrame | Series") -> list[dict[str, Any]]:
    """An index that says more than a row's position becomes a column, so that results can be joined back."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise EciError(f"run takes a DataFrame or a Series, not {type(frame).__name__}. Read files with pandas first.")
    table = pd.DataFrame(frame)
    if any(table.index.names) or not table.index.equals(pd.RangeIndex(len(table))):
        table = table.reset_index(allow_duplicates=True)
    table = table.set_axis(header_names(list(map(str, table.columns)), []), axis=1)
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def _layer(config: Config) -> Mapping[str, Any]:
    return read_config(Path(config)) if isinstance(config, str | Path) else config or {}


def _settings(config: Config, lake: str | Path | None, preset: str | None, **inputs: object) -> Settings:
    given = {name: value for name, value in {"lake": lake, "preset": preset}.items() if value is not None}
    return load_settings(_layer(config), given, {"input": {k: str(v) for k, v in inputs.items() if v is not None}})


def _models(settings: Settings) -> Models | None:
    """Local models stay loaded from call to call. Hosted ones carry a run's budget, so each run gets its own."""
    if settings.is_hosted:
        return None
    if (key := digest(settings.model_dump(mode="json", exclude={"input"}))) not in _warm:
        _warm.clear()
        _warm[key] = Models(settings, Lake(settings.lake).cache_path)
    return _warm[key]
