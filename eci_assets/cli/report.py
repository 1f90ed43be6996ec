"""`eci report`: the page or an export, from whatever the lake holds now."""

import shutil
import sys
from argparse import Namespace, _SubParsersAction
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from eci_assets.atomic import replacing
from eci_assets.cli import options
from eci_assets.errors import EciError

if TYPE_CHECKING:
    from eci_assets.lake.store import Lake
    from eci_assets.lake.table import Row
    from eci_assets.report.snapshot import Snapshot

EXPORTS = ("csv", "xlsx", "json", "graphml")


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("report", help="write the HTML report, or export the findings")
    options.add_lake(parser)
    parser.add_argument("--export", choices=EXPORTS, help="write the findings in this format, in place of the page")
    parser.add_argument("--to", type=Path, metavar="PATH", help="the file or folder (default: report/ in the lake)")
    parser.set_defaults(handler=report)


def report(args: Namespace) -> int:
    from eci_assets.lake.store import Lake
    from eci_assets.report.snapshot import Snapshot, now

    lake = Lake(options.settings_from(args).lake)
    if "stories" not in lake.manifest.tables:
        raise EciError(
            f"The lake {lake.root} is empty. Fill it with `eci run` or `eci extract`, or name another --lake."
        )
    snapshot = Snapshot(lake)
    form, path = _destination(args.export, args.to, snapshot.page)
    if form in EXPORTS:
        from eci_assets.report.exports import export

        with snapshot.findings(_groups(lake, snapshot)) as findings:
            for note in export(findings, form, path):
                print(note, file=sys.stderr)
    else:
        if not snapshot.page_written_at:
            snapshot.write_page(_groups(lake, snapshot), now())
        if path != snapshot.page:
            with replacing(path) as draft:
                shutil.copyfile(snapshot.page, draft)
    print(path)
    return 0


def _destination(form: str | None, to: Path | None, page: Path) -> tuple[str, Path]:
    path = to.expanduser().resolve() if to else page.parent
    if to is None or path.is_dir() or not path.suffix:
        return form or "html", path / (f"causes.{form}" if form else page.name)
    named = path.suffix.lower().removeprefix(".")
    if form and named != form and named in (*EXPORTS, "html"):
        raise EciError(f"{to} is not a name for {form}. End it in .{form}, or leave out --export.")
    form = form or named
    if form not in (*EXPORTS, "html"):
        raise EciError(f"The name {to} does not tell the format. End it in .html, or add --export {'|'.join(EXPORTS)}.")
    return form, path


def _groups(lake: "Lake", snapshot: "Snapshot") -> list["Row"]:
    """With the settings of the last run, so that its cached embeddings serve."""
    from eci_assets.models.roles import Models
    from eci_assets.settings import load_settings

    settings = load_settings({"hardware": lake.manifest.settings.get("hardware", {})})
    with closing(Models(settings, lake.cache_path)) as models:
        return snapshot.group_causes(models.sentence_embedder)
