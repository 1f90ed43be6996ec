"""The lake's tables as the page and the exports read them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pyarrow as pa

from eci_assets.lake.table import Row
from eci_assets.lake.tables.report import RECURRING_CAUSES
from eci_assets.report.recurring import Quote

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ROWS_PER_FETCH = 2000

_VIEWS = """
CREATE VIEW pairs AS
SELECT v.*, e.* EXCLUDE (story_id, cause_idx, effect_idx), r.log_odds AS reader_log_odds,
    -- The twins take a side only when the paper's rule and the graded effect point the same way.
    CASE
        WHEN e.effect IS NULL THEN 'none'
        WHEN e.decision = 'causal' AND e.effect > 0 THEN 'for'
        WHEN e.decision = 'not_causal' AND e.effect <= 0 THEN 'against'
        ELSE 'mixed'
    END AS twins_say,
    twins_say = CASE WHEN r.log_odds > 0 THEN 'against' ELSE 'for' END AS disagree
FROM verdicts v
LEFT JOIN estimands e USING (story_id, cause_idx, effect_idx)
LEFT JOIN readings r USING (story_id, cause_idx, effect_idx);

CREATE VIEW documents AS
WITH explained AS (
    SELECT story_id, count(*) AS outcomes, max_by(text, effect_idx) AS last_outcome FROM outcomes GROUP BY story_id
), judged AS (
    SELECT story_id,
        count(*) AS candidates,
        count(DISTINCT cause_idx) FILTER (is_cause) AS inferred_causes,
        count(effect) AS with_twins,
        count(*) FILTER (disagree) AS disagreements,
        first(pairs ORDER BY probability DESC, effect_idx DESC, cause_idx DESC) AS best
    FROM pairs GROUP BY story_id
), stated AS (
    SELECT story_id, count(*) AS stated_claims, first(cause ORDER BY score DESC, event_idx, claim_idx) AS stated_cause
    FROM causal_claims GROUP BY story_id
)
SELECT s.story_id, s.position, coalesce(o.text, last_outcome) AS outcome, coalesce(outcomes, 0) AS outcomes,
    c.text AS likeliest_cause, best.probability AS probability, stated_cause,
    coalesce(candidates, 0) AS candidates,
    coalesce(inferred_causes, 0) AS inferred_causes,
    coalesce(stated_claims, 0) AS stated_claims,
    coalesce(with_twins, 0) AS with_twins,
    coalesce(disagreements, 0) AS disagreements,
    s.story_id IN (SELECT story_id FROM causal_sentences) AS read_for_claims,
    s.source, s.text, s.columns
FROM stories s
LEFT JOIN explained USING (story_id)
LEFT JOIN judged USING (story_id)
LEFT JOIN stated USING (story_id)
LEFT JOIN outcomes o ON o.story_id = s.story_id AND o.effect_idx = best.effect_idx
LEFT JOIN events c ON c.story_id = s.story_id AND c.event_idx = best.cause_idx;

CREATE VIEW quotes AS
SELECT story_id, 'inferred' AS kind, event_idx, start_char, end_char, text
FROM events e SEMI JOIN verdicts v ON v.story_id = e.story_id AND v.cause_idx = e.event_idx AND v.is_cause
UNION
SELECT story_id, 'stated', event_idx, cause_start, cause_end, cause FROM causal_claims;
"""

_GROUPED_QUOTES = """
CREATE VIEW grouped_quotes AS
SELECT group_idx, label, unnest(range(len(kinds))) AS rank, unnest(story_ids) AS story_id, unnest(kinds) AS kind,
    unnest(event_indices) AS event_idx, unnest(start_chars) AS start_char, unnest(end_chars) AS end_char
FROM cause_groups
"""


class Findings:
    """Adds its views to `tables`, a private connection to the lake."""

    def __init__(self, tables: "DuckDBPyConnection") -> None:
        self._tables = tables
        tables.execute(_VIEWS)

    def rows(self, query: str) -> Iterator[Row]:
        """Streamed, and several queries can be read side by side."""
        with self._tables.cursor() as cursor:
            names = [column[0] for column in cursor.execute(query).description]
            while some := cursor.fetchmany(_ROWS_PER_FETCH):
                yield from (dict(zip(names, values, strict=True)) for values in some)

    def columns(self, query: str) -> list[str]:
        return self._tables.sql(query).columns

    def quotes(self) -> list[Quote]:
        query = "SELECT q.* FROM quotes q JOIN stories USING (story_id) ORDER BY position, start_char, end_char, kind"
        return [Quote(**row) for row in self.rows(query)]

    def add_groups(self, groups: list[Row]) -> None:
        """They are passed in, since the lake has no `recurring_causes` after an extraction or a partial run."""
        self._tables.from_arrow(pa.Table.from_pylist(groups, RECURRING_CAUSES.stored_schema)).create("cause_groups")
        self._tables.execute(_GROUPED_QUOTES)
