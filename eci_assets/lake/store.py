"""The lake's folder: immutable Parquet files, the manifest that names the current ones, and the writer's lock."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from eci_assets.atomic import replacing
from eci_assets.digest import digest
from eci_assets.errors import EciError
from eci_assets.lake import LOCK
from eci_assets.lake.manifest import Entry, Manifest, read_manifest
from eci_assets.lake.table import Row, Table
from eci_assets.lake.tables import all_tables
from eci_assets.lake.tables.stories import FAILURES

if TYPE_CHECKING:
    import duckdb


class Lake:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self.cache_path = self.root / "cache" / "answers.sqlite"
        self._catalog_path = self.root / "eci.duckdb"
        self._manifest_path = self.root / "manifest.json"

    @property
    def manifest(self) -> Manifest:
        return read_manifest(self._manifest_path)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer at a time. The system frees the lock when its holder is killed."""
        read_manifest(self._manifest_path)
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.root / LOCK, thread_local=False)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                print(f"Another run is writing to {self.root}. Waiting for it.", file=sys.stderr, flush=True)
                lock.acquire()
        except OSError as error:
            raise EciError(
                f"Cannot write to the lake {self.root} ({error.strerror}). Choose another --lake."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def folder(self, table: Table, fingerprint: str) -> Path:
        return self.root / "tables" / table.name / fingerprint

    def relative(self, files: Sequence[Path]) -> list[str]:
        return [file.relative_to(self.root).as_posix() for file in files]

    def write(self, table: Table, rows: Sequence[Row] | pa.Table, path: Path, story_keys: Sequence[str] = ()) -> Path:
        """`story_keys` go into the footer, since a story can be finished and have no rows."""
        schema = table.stored_schema
        data = (
            rows.select(schema.names).cast(schema) if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows, schema)
        )
        with replacing(path) as draft:
            pq.write_table(
                data.replace_schema_metadata({"story_keys": json.dumps(story_keys)}), draft, compression="zstd"
            )
        return path

    def story_files(self, folder: Path) -> dict[str, Path]:
        """The file that holds each finished story."""
        return {
            key: file
            for file in sorted(folder.glob("*.parquet"))
            for key in json.loads(pq.read_metadata(file).metadata[b"story_keys"])
        }

    def publish(self, manifest: Manifest) -> None:
        """Make `manifest` current, with its `failures` table and its catalog. Call it while writing."""
        from eci_assets.lake.catalog import write_catalog

        failures = [failure for entry in manifest.tables.values() for failure in entry.failures]
        fingerprint = digest(failures)
        file = self.folder(FAILURES, fingerprint) / "all.parquet"
        if not file.exists():
            self.write(FAILURES, [dict(zip(FAILURES.columns, failure, strict=True)) for failure in failures], file)
        manifest = manifest.with_table(FAILURES.name, Entry(fingerprint=fingerprint, files=self.relative([file])))
        manifest.root = str(self.root)
        # The catalog goes first: a manifest that looks finished then always has its views.
        write_catalog(self._catalog_path, manifest, all_tables())
        with replacing(self._manifest_path) as draft:
            draft.write_text(manifest.model_dump_json(indent=1), encoding="utf-8")

    def catalog_is_current(self, manifest: Manifest) -> bool:
        return manifest.root == str(self.root) and self._catalog_path.exists()

    def follow_move(self) -> None:
        """Point the catalog of a moved lake at its new place, unless a run is about to or the lake is read-only."""
        if not self.catalog_is_current(self.manifest):
            with suppress(OSError), FileLock(self.root / LOCK, blocking=False):
                self.publish(self.manifest)

    def connect(self) -> "duckdb.DuckDBPyConnection":
        """The current tables, for reading."""
        from eci_assets.lake.catalog import connect

        return connect(self.root, self.manifest, all_tables())
