"""Settings for interfaces that continue from a lake's last run."""

from collections.abc import Mapping
from typing import Any

from eci_assets.errors import EciError
from eci_assets.lake.store import Lake
from eci_assets.settings import Settings, load_settings


def resumed_settings(*layers: Mapping[str, Any]) -> Settings:
    """Unless the layers name stories, they are laid over the lake's last run, if that run was local.

    A hosted run is not resumed unasked, since that would send text away and cost money.
    """
    settings = load_settings(*layers)
    if settings.input.stories:
        return settings
    manifest = Lake(settings.lake).manifest
    if not manifest.from_file:
        raise EciError(f"The stories in {settings.lake} came from Python, not from a file. Name a file of stories.")
    last = manifest.settings
    return load_settings({"input": last.get("input", {})} if load_settings(last).is_hosted else last, *layers)


def with_last_question(settings: Settings) -> Settings:
    """On the file of the lake's last run, keep that run's outcome and corpus, so that its verdicts stay current."""
    last = load_settings(Lake(settings.lake).manifest.settings).input
    if last.stories != settings.input.stories:
        return settings
    question = {name: getattr(last, name) for name in ("outcome", "outcome_column", "corpus", "corpus_text_column")}
    return settings.model_copy(update={"input": settings.input.model_copy(update=question)})
