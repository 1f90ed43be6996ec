"""The scoreboard as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from eci_assets.evaluation.copes import PUBLISHED
from eci_assets.evaluation.scoreboard import ALL, FREE, HARD, HARD_FALSE_POSITIVES, HARD_METHOD, TOP_K

Rows = Sequence[Mapping[str, Any]]

_HEADER = (
    "method",
    "precision",
    "recall",
    "free F1",
    "top-k F1",
    "AUC",
    "within-pos. AUC",
    "ECE",
    "coverage",
    "time",
)
_HARD = f"{HARD_METHOD} gives {HARD_FALSE_POSITIVES} or more false positives"


def describe(rows: Rows, *, is_copes: bool) -> str:
    methods = {row["method"]: row["sizes"] for row in rows}
    parts = [_subset(rows, ALL, "All labelled stories")]
    if any(row["subset"] == HARD for row in rows):
        parts.append(_subset(rows, HARD, f"Rebuilt hard subset, where {_HARD}"))
    elif HARD_METHOD in methods:
        parts.append(f"The rebuilt hard subset is empty: there is no story where {_HARD}.")
    else:
        parts.append(f"The rebuilt hard subset needs the method {HARD_METHOD}.")

    notes = ["In brackets: 95% intervals, bootstrapped by story. Time is from cold; - if another command did the work."]
    notes += [f"{method}: {sizes}" for method, sizes in methods.items() if sizes]
    if any(row["coverage"] < 1 for row in rows):
        notes.append("An undecided pair counts as not causal, and ranks last. A fitted baseline needs two stories.")
    if is_copes and "default" in methods:
        notes.append(
            "The shipped calibration of default was fitted partly on COPES valid. On those rows, quote the "
            "cross-validated figure in docs/accuracy.md."
        )
    parts.append("\n".join(notes))
    if is_copes:
        parts.append(_published())
    return "\n\n".join(parts)


def _subset(rows: Rows, subset: str, title: str) -> str:
    free, top_k = (
        [row for row in rows if (row["subset"], row["protocol"]) == (subset, protocol)] for protocol in (FREE, TOP_K)
    )
    lines = [
        (
            row["method"],
            _figure(row["precision"]),
            _figure(row["recall"]),
            _with_interval(row, "f1"),
            _with_interval(ranked, "f1"),
            _figure(row["auc"]),
            _with_interval(row, "within_position_auc"),
            _figure(row.get("calibration_error")),
            f"{row['coverage']:.0%}",
            "-" if row["seconds"] is None else f"{row['seconds']:,.0f} s",
        )
        for row, ranked in zip(free, top_k, strict=True)
    ]
    # Time is not measured by subset.
    table = [line if subset == ALL else line[:-1] for line in (_HEADER, *lines)]
    return f"{title} (stories: {free[0]['stories']:,}, pairs: {free[0]['pairs']:,})\n{_aligned(table)}"


def _published() -> str:
    lines = [(system, *map(_figure, figures)) for system, *figures in PUBLISHED]
    table = _aligned([("system", "free F1", "top-k F1", "hard F1"), *lines])
    return f"Published by others, NOT measured here: on COPES test, and on their own hard subset\n{table}"


def _with_interval(row: Mapping[str, Any], name: str) -> str:
    if row[name] is None:
        return "-"
    return f"{_figure(row[name])} [{_figure(row[f'{name}_low'], 2)} {_figure(row[f'{name}_high'], 2)}]"


def _figure(value: float | None, digits: int = 3) -> str:
    return "-" if value is None else f"{value:.{digits}f}".removeprefix("0")


def _aligned(table: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in table)
