"""Settings of the baselines."""

from eci_assets.section import Section


class BaselineSettings(Section):
    seed: int = 0
