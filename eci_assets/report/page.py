"""Writes the report as one HTML file, which needs nothing beside it and may fetch nothing."""

import base64
import hashlib
import html
import re
from pathlib import Path
from string import Template

from eci_assets.atomic import replacing
from eci_assets.digest import digest, file_digest
from eci_assets.report.findings import Findings
from eci_assets.report.payload import evidence_packs, overview

_STATIC = Path(__file__).parent / "static"
_SCRIPTS = ("elements", "data", "listing", "overview", "recurring", "text", "graph", "evidence", "document", "app")
_STYLES = ("base", "document")
_EDITION = re.compile(rb'<meta name="edition" content="(\w+) ([\w:.+-]+)">')


def design() -> str:
    """Changes with the page's markup, styles and scripts."""
    return digest([file_digest(file) for file in sorted(_STATIC.iterdir())])


def written_at(path: Path, stamp: str) -> str | None:
    """When the page at `path` was written, if it shows the tables that `stamp` stands for."""
    if not path.is_file():
        return None
    with path.open("rb") as page:
        found = _EDITION.search(page.read(500))
    return found[2].decode() if found and found[1].decode() == stamp else None


def write_page(path: Path, findings: Findings, title: str, stamp: str, time: str) -> None:
    script = '"use strict";\n' + "".join(_static(f"{name}.js") for name in _SCRIPTS)
    style = "".join(_static(f"{name}.css") for name in _STYLES)
    opening = Template(_static("page.html")).substitute(
        stamp=stamp,
        time=time,
        title=html.escape(title),
        policy=f"default-src 'none'; img-src data:; script-src '{_hash(script)}'; style-src '{_hash(style)}'",
        style=style,
        overview=overview(findings),
        script=script,
    )
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as page:
        page.write(opening)
        # The evidence comes last, so that the overview shows while the browser still reads it.
        for index, pack in enumerate(evidence_packs(findings)):
            page.write(f'<script type="text/plain" id="pack-{index}">{pack}</script>\n')
        page.write("</body>\n</html>\n")


def _static(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
