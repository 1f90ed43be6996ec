"""The small file that names the lake's current Parquet files."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from eci_assets.errors import EciError

FORMAT = 1


class Entry(BaseModel):
    fingerprint: str
    files: list[str]
    by_story: bool = False
    # The fingerprints of the tables it was made from. When one of them changes, it leaves the views.
    upstream: dict[str, str] = {}
    # (story_id, stage, message)
    failures: list[tuple[str, str, str]] = []


class Manifest(BaseModel):
    format: int = FORMAT
    # Where the lake was when its views were written, since they hold absolute paths.
    root: str = ""
    tables: dict[str, Entry] = {}
    # What the current stories were run with, so that `eci report` and `eci ui` continue from there.
    settings: dict[str, object] = {}
    from_file: bool = True

    def with_table(self, name: str, entry: Entry) -> "Manifest":
        """Make `entry` current, and drop whatever that outdates."""
        tables = {**self.tables, name: entry}
        while outdated := [other for other, listed in tables.items() if not _is_current(listed, tables)]:
            tables = {other: listed for other, listed in tables.items() if other not in outdated}
        if name == "stories" and self.tables.get(name) != entry:
            tables = {
                other: listed.model_copy(update={"failures": []}) if listed.by_story else listed
                for other, listed in tables.items()
            }
        return self.model_copy(update={"tables": tables})


class _Version(BaseModel):
    format: int


def read_manifest(path: Path) -> Manifest:
    if not path.exists():
        return Manifest()
    content = path.read_bytes()
    try:
        if (version := _Version.model_validate_json(content).format) != FORMAT:
            raise EciError(f"The lake {path.parent} has format {version}, and this eci reads {FORMAT}. Upgrade eci.")
        return Manifest.model_validate_json(content)
    except ValidationError as error:
        raise EciError(
            f"{path} is not a lake's manifest. Choose another --lake, or, if this is a damaged lake, "
            "delete that file and run again: finished work is kept."
        ) from error


def _is_current(entry: Entry, tables: dict[str, Entry]) -> bool:
    return all(name in tables and tables[name].fingerprint == used for name, used in entry.upstream.items())
