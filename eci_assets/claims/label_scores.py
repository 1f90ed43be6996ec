"""The shared task's five measures of a sentence classifier, and bootstrap intervals."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

# One row a sentence, so that resampling rows resamples sentences.
Counts = NDArray[np.float64]
RESAMPLES = 2000


def confusion(labels: Sequence[bool], predicted: Sequence[bool]) -> Counts:
    """Columns: true negative, false positive, false negative, true positive."""
    return np.eye(4)[2 * np.array(labels, dtype=int) + np.array(predicted, dtype=int)]


def measures(counts: Counts) -> dict[str, float]:
    tn, fp, fn, tp = counts.sum(axis=0).tolist()
    ratios = {
        "recall": (tp, tp + fn),
        "precision": (tp, tp + fp),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "accuracy": (tp + tn, len(counts)),
        "mcc": (tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5),
    }
    return {name: part / whole if whole else 0.0 for name, (part, whole) in ratios.items()}


def f1(counts: Counts) -> float:
    return measures(counts)["f1"]


def mcc(counts: Counts) -> float:
    return measures(counts)["mcc"]


def interval(score: Callable[[Counts], float], counts: Counts, baseline: Counts | None = None) -> tuple[float, float]:
    """The 95% interval of a score, or of its gain over `baseline` on the same resampled sentences."""
    generator = np.random.default_rng(0)
    samples = (generator.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
    scores = [score(counts[rows]) - (0 if baseline is None else score(baseline[rows])) for rows in samples]
    low, high = np.quantile(scores, [0.025, 0.975])
    return float(low), float(high)
