"""Scores the systems beside the published figures, and each addition against its control."""

from collections.abc import Mapping, Sequence
from typing import Any

from eci_assets.claims.classifiers.systems import MEASURES, SYSTEMS
from eci_assets.claims.label_scores import confusion, f1, interval, measures

ALWAYS_YES = "always_yes"


def compare(labels: Sequence[bool], predictions: Mapping[str, Sequence[bool]]) -> list[dict[str, Any]]:
    everything = {**predictions, ALWAYS_YES: [True] * len(labels)}
    counts = {name: confusion(labels, predicted) for name, predicted in everything.items()}
    rows = []
    for name, own in counts.items():
        row: dict[str, Any] = {"system": name, **measures(own)}
        row["f1_low"], row["f1_high"] = interval(f1, own)
        if system := SYSTEMS.get(name):
            row |= {f"published_{measure}": value for measure, value in zip(MEASURES, system.published, strict=True)}
            if system.control in counts:
                row |= {"control": system.control, "f1_gain": f1(own) - f1(counts[system.control])}
                row["f1_gain_low"], row["f1_gain_high"] = interval(f1, own, counts[system.control])
        rows.append(row)
    return rows
