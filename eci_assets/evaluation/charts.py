"""The scoreboard's chart and the reliability plot, as PNG files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eci_assets.atomic import replacing
from eci_assets.evaluation.copes import Published
from eci_assets.evaluation.metrics import Bin
from eci_assets.evaluation.scoreboard import ALL, FREE, HARD, TOP_K

# Title, subset, protocol, metric, and the field of `Published` that compares with it.
_PANELS = (
    ("F1, free", ALL, FREE, "f1", "free"),
    ("F1, top-k", ALL, TOP_K, "f1", "top_k"),
    ("Within-position AUC", ALL, FREE, "within_position_auc", None),
    ("F1, free, rebuilt hard subset", HARD, FREE, "f1", "hard"),
)


def draw_scoreboard(rows: Sequence[Mapping[str, Any]], published: Sequence[Published], path: Path) -> None:
    panels = [panel for panel in _PANELS if any(row["subset"] == panel[1] for row in rows)]
    methods = list(dict.fromkeys(row["method"] for row in rows))
    figure = Figure(figsize=(1.5 + 3.3 * len(panels), 1.9 + 0.33 * len(methods)), layout="constrained")
    figure.suptitle(f"{rows[0]['stories']:,} labelled stories, with 95% intervals bootstrapped by story")
    grid = figure.subplots(1, len(panels), sharey=True)
    for axes, (title, subset, protocol, metric, field) in zip(grid, panels, strict=True):
        _draw_panel(axes, [row for row in rows if (row["subset"], row["protocol"]) == (subset, protocol)], metric)
        axes.set_title(title, fontsize=10)
        if field is None:
            axes.axvline(0.5, color="grey", linestyle=":", linewidth=1)
            axes.set_xlabel("dotted: chance", fontsize=8)
        elif published:
            best = max(published, key=lambda system: getattr(system, field) or 0)
            axes.axvline(getattr(best, field), color="tab:red", linestyle="--", linewidth=1)
            axes.set_xlabel(f"dashed: best published ({best.system}),\non their stories, not measured here", fontsize=8)
    grid[0].set_yticks(range(len(methods)), methods)
    grid[0].set_ylim(len(methods) - 0.5, -0.8)
    _save(figure, path)


def draw_reliability(bins: Mapping[str, Sequence[Bin]], path: Path) -> None:
    figure = Figure(figsize=(5.5, 5.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":", label="perfectly calibrated")
    for method, own in bins.items():
        probabilities, rates, pairs = zip(*own, strict=True)
        (line,) = axes.plot(probabilities, rates, label=method)
        axes.scatter(probabilities, rates, [10 + 500 * count / sum(pairs) for count in pairs], color=line.get_color())
    axes.set(xlabel="Probability given", ylabel="Share labelled a cause", title="Reliability (larger dots: more pairs)")
    axes.legend()
    _save(figure, path)


def _draw_panel(axes: Axes, rows: Sequence[Mapping[str, Any]], metric: str) -> None:
    for place, row in enumerate(rows):
        if row[metric] is not None:
            axes.plot([row[f"{metric}_low"], row[f"{metric}_high"]], [place, place], color="tab:blue")
            axes.plot(row[metric], place, "o", color="tab:blue")
            label = f"{row[metric]:.2f}"
            axes.annotate(label, (row[metric], place), (0, 5), textcoords="offset points", ha="center", fontsize=8)
    axes.set_xlim(-0.03, 1.03)


def _save(figure: Figure, path: Path) -> None:
    with replacing(path) as draft:
        figure.savefig(draft, format="png", dpi=130)
