"""Settings of hosted models."""

from eci_assets.section import Section


class HostedSettings(Section):
    concurrency: int = 16
