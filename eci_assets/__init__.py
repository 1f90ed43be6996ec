"""Tells which events in a text caused an outcome, and shows the evidence."""

from typing import TYPE_CHECKING, Any

from eci_assets.errors import EciError

if TYPE_CHECKING:
    from eci_assets.api import Results, explain, run
    from eci_assets.explanation import Explanation

__all__ = ["EciError", "Explanation", "Results", "explain", "run"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `import eci_assets` and `eci --help` stay quick.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from eci_assets import api

    return getattr(api, name)
