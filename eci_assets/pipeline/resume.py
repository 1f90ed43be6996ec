"""Settings for interfaces that open a lake instead of naming an input."""

from collections.abc import Mapping
from typing import Any

from eci_assets.lake.store import Lake
from eci_assets.settings import Settings, load_settings


def resumed_settings(*layers: Mapping[str, Any]) -> Settings:
    """Unless the layers name stories, they are laid over the lake's last run, if that run was local.

    A hosted run is not resumed unasked, since that would send text away and cost money.
    """
    settings = load_settings(*layers)
    if settings.input.stories:
        return settings
    last = Lake(settings.lake).manifest.settings
    return load_settings({"input": last.get("input", {})} if load_settings(last).is_hosted else last, *layers)
