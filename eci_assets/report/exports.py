"""The findings as files for other programs. Each writer returns what the user must be told about the file."""

import json
from collections.abc import Callable
from pathlib import Path

from eci_assets.atomic import replacing
from eci_assets.report.findings import Findings
from eci_assets.report.graphml import write_graphml
from eci_assets.report.spreadsheets import write_csv, write_xlsx

_CAUSES = """
WITH links AS (
    SELECT 'inferred' AS kind, p.story_id, c.text AS cause, o.text AS effect, probability, is_cause, cause_idx,
        p.effect_idx, c.start_char, c.end_char, from_reader, from_twins, from_position, from_base_rate,
        donors AS twins, p.effect AS twin_effect, decision AS twin_decision, disagree AS twins_and_reader_disagree
    FROM pairs p
    JOIN events c ON c.story_id = p.story_id AND c.event_idx = p.cause_idx
    JOIN outcomes o ON o.story_id = p.story_id AND o.effect_idx = p.effect_idx
    UNION ALL BY NAME
    SELECT 'stated' AS kind, story_id, cause, effect, signal, event_idx AS cause_idx, event_idx AS effect_idx,
        cause_start AS start_char, cause_end AS end_char
    FROM causal_claims
)
SELECT links.*, group_idx, label AS recurring_cause
FROM links JOIN stories USING (story_id) LEFT JOIN grouped_quotes USING (story_id, kind, start_char, end_char)
ORDER BY position, kind, effect_idx, start_char, end_char, effect
"""

SHEETS = {
    "documents": "SELECT * EXCLUDE (position, read_for_claims) FROM documents ORDER BY position",
    "causes": _CAUSES,
    "recurring_causes": """
        SELECT group_idx, label, documents, inferred_documents, stated_documents, quote
        FROM cause_groups ORDER BY group_idx""",
    "failures": "FROM failures ORDER BY ALL",
}


def _csv(path: Path, findings: Findings) -> list[str]:
    return write_csv(path, findings.columns(_CAUSES), findings.rows(_CAUSES))


def _xlsx(path: Path, findings: Findings) -> list[str]:
    return write_xlsx(path, {name: (findings.columns(query), findings.rows(query)) for name, query in SHEETS.items()})


def _json(path: Path, findings: Findings) -> list[str]:
    content = {name: list(findings.rows(query)) for name, query in SHEETS.items()}
    for document in content["documents"]:
        document["columns"] = json.loads(document["columns"])
    path.write_text(json.dumps(content, ensure_ascii=False) + "\n", encoding="utf-8")
    return []


def _graphml(path: Path, findings: Findings) -> list[str]:
    return write_graphml(path, findings.rows(_CAUSES))


_WRITERS: dict[str, Callable[[Path, Findings], list[str]]] = {
    "csv": _csv,
    "xlsx": _xlsx,
    "json": _json,
    "graphml": _graphml,
}


def export(findings: Findings, form: str, path: Path) -> list[str]:
    with replacing(path) as draft:
        return _WRITERS[form](draft, findings)
