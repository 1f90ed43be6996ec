"""Where the fitted parts are. `eci train verdict` rebuilds them all."""

from pathlib import Path

from eci_assets.digest import file_digest
from eci_assets.errors import EciError

FOLDER = Path(__file__).parent
SIZES = ("large", "small")
WRITTEN_STORIES = FOLDER / "model_written_stories.jsonl"
# The hard cases: stories without a cause, misleading events, and whole reports before a short outcome.
WRITTEN_CONTRASTS = FOLDER / "model_written_contrasts.jsonl"
WRITTEN_REPORTS = FOLDER / "model_written_reports.jsonl"
INCIDENT = "incident.safetensors"
OUTCOME_MODEL = "outcome_model.safetensors"
READER, CALIBRATION = "reader.safetensors", "calibration.json"


def part(reader: str, name: str) -> Path:
    """`reader` is a size that ships, or the user's folder."""
    return (FOLDER / reader if reader in SIZES else Path(reader).expanduser()) / name


def identity(reader: str, name: str) -> str:
    if not (path := part(reader, name)).is_file():
        raise EciError(f"{path} is missing. Set verdict.reader to large, small or a folder from `eci train verdict`.")
    return file_digest(path)
