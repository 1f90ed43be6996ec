"""Every event is a cause."""

from eci_assets.baselines.method import Method

METHOD = Method(score=lambda calls, pairs: [[1] for _ in pairs], threshold=1)
