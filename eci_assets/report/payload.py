"""The page's data: an overview that is read at once, and evidence that is unpacked when a document is opened."""

import base64
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from eci_assets.lake.table import Row
from eci_assets.report.findings import Findings

DOCUMENTS_PER_PACK = 50

# Each part of a document's evidence: where it comes from, and its order.
_EVIDENCE = {
    "about": ("SELECT story_id, source, columns FROM stories", "story_id"),
    "events": ("SELECT * EXCLUDE (text) FROM events", "event_idx"),
    "outcomes": ("FROM outcomes", "effect_idx"),
    "pairs": ("FROM pairs", "effect_idx, probability DESC, cause_idx DESC"),
    "claims": ("FROM causal_claims", "event_idx, claim_idx"),
    "twins": ("SELECT * EXCLUDE (doc_id) FROM ridge_weights", "cause_idx, weight DESC, outcome"),
    "synthetic": ("FROM inverted_outcomes", "cause_idx"),
    "dropped": (
        "SELECT story_id, cause_idx, status, count(*) AS count FROM control_groups WHERE status <> 'kept' GROUP BY ALL",
        "cause_idx, count DESC, status",
    ),
}

_GROUPS = """
SELECT g.* EXCLUDE (story_ids, kinds, event_indices, start_chars, end_chars), quotes
FROM cause_groups g JOIN (
    SELECT group_idx, list((position, kind, event_idx, start_char, end_char) ORDER BY rank) AS quotes
    FROM grouped_quotes JOIN stories USING (story_id) GROUP BY group_idx
) USING (group_idx) ORDER BY group_idx
"""

_FAILURES = "SELECT f.*, position FROM failures f LEFT JOIN stories USING (story_id) ORDER BY position, 1, 2, 3"


def overview(findings: Findings) -> str:
    """JSON that is safe inside a script element."""
    content = {
        "documents": list(findings.rows("SELECT * EXCLUDE (source, columns) FROM documents ORDER BY position")),
        "groups": list(findings.rows(_GROUPS)),
        "failures": list(findings.rows(_FAILURES)),
        "documentsPerPack": DOCUMENTS_PER_PACK,
    }
    return _json(content).replace("<", "\\u003c")


def evidence_packs(findings: Findings) -> Iterator[str]:
    """For each run of documents, {part: {position: rows}} as JSON, gzipped, in base 64."""
    parts = {name: _packed_rows(findings, *source) for name, source in _EVIDENCE.items()}
    for about in parts.pop("about"):
        pack = {"about": about, **{name: next(rows, {}) for name, rows in parts.items()}}
        yield base64.b64encode(gzip.compress(_json(pack).encode(), compresslevel=5, mtime=0)).decode()


def _packed_rows(findings: Findings, source: str, order: str) -> Iterator[dict[int, list[Row]]]:
    """One item for every pack up to the last that has rows."""
    rows = findings.rows(
        f"SELECT t.* EXCLUDE (story_id), position FROM ({source}) t JOIN (SELECT story_id, position FROM stories) "
        f"USING (story_id) ORDER BY position, {order}"
    )
    given = 0
    for pack, some in groupby(rows, lambda row: row["position"] // DOCUMENTS_PER_PACK):
        yield from ({} for _ in range(given, pack))
        by_position = defaultdict(list)
        for row in some:
            position = row.pop("position")
            by_position[position].append({name: _short(value) for name, value in row.items()})
        yield by_position
        given = pack + 1


def _short(value: object) -> object:
    return round(value, 4) if isinstance(value, float) else value


def _json(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"))
