"""What `dagster dev` and `dagster asset materialize` load. ECI_* variables choose the input."""

import os
from pathlib import Path

from dagster import Definitions, definitions

from eci_assets.assets.build import build_definitions
from eci_assets.settings import read_config


@definitions
def defs() -> Definitions:
    def named(*settings: str) -> dict[str, str]:
        return {name: value for name in settings if (value := os.environ.get(f"ECI_{name.upper()}"))}

    config = read_config(Path(os.environ["ECI_CONFIG"])) if os.environ.get("ECI_CONFIG") else {}
    return build_definitions(config, named("lake", "preset"), {"input": named("stories", "corpus")})
