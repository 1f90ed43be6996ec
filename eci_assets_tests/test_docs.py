"""Keeps the manual true to the code. `python -m eci_assets_tests.test_docs` rewrites docs/tables.md."""

import re
from pathlib import Path

import pytest

from eci_assets.lake.catalog import SQL_TYPES
from eci_assets.lake.tables.stories import FAILURES
from eci_assets.pipeline.graph import STAGES
from eci_assets.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tables_page():
    lines = ["# Tables", "", "Written from the declarations in `eci_assets/lake/tables`. Event indices count from 0."]
    described = [*((stage.table, stage.description) for stage in STAGES), (FAILURES, "What could not be done.")]
    for table, description in described:
        lines += ["", f"## `{table.name}`", "", f"{description} One row per {table.one_row_per}.", ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        for name, column in table.visible_columns.items():
            lines.append(
                f"| `{name}` | {SQL_TYPES[column.type]}{', or null' * column.nullable} | {column.description} |"
            )
    return "\n".join(lines) + "\n"


def test_the_tables_page_is_current():
    assert (ROOT / "docs" / "tables.md").read_text(encoding="utf-8") == tables_page()


def test_every_setting_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    sections = Settings().model_dump()
    names = {*sections, *(name for section in sections.values() if isinstance(section, dict) for name in section)}
    assert [name for name in sorted(names) if not re.search(rf"[`.]{name}[`.]", manual)] == []


@pytest.mark.parametrize("source", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(source):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", source.read_text(encoding="utf-8"))
    assert [target for target in targets if not (source.parent / target).exists()] == []


if __name__ == "__main__":
    (ROOT / "docs" / "tables.md").write_text(tables_page(), encoding="utf-8")
