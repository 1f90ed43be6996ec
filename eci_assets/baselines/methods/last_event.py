"""The event just before the outcome is its cause. Under top-k, the k nearest events are."""

from eci_assets.baselines.method import Method

METHOD = Method(score=lambda calls, pairs: [[-pair.distance] for pair in pairs], threshold=-1)
