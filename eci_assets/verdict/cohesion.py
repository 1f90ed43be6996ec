"""How much an event belongs to its story. An aside shares little with the events around it."""

from eci_assets.models.protocols import Vectors


def cohesion(events: Vectors) -> list[float]:
    """Each event's mean cosine to the others, less the mean of that over the story."""
    means = (events * (events.sum(axis=0) - events)).sum(axis=1) / max(1, len(events) - 1)
    return [float(value) for value in means - means.mean()]
