"""Content hashes, which name everything in the lake."""

import hashlib
import json
from pathlib import Path


def digest(*parts: object) -> str:
    """Hash JSON-like values. Settings sections are hashed by their fields."""
    encoded = json.dumps(parts, sort_keys=True, default=lambda section: section.model_dump(mode="json"))
    return hashlib.sha256(encoded.encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]
