"""The level sets of a score f: the boundary f = 0, the margins f = ±1, and the band of biases."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from cvxsvm.plot import style
from cvxsvm.solution import Solution

# Scores are measured in margins, so a difference this small is only a solver's rounding.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Levels:
    """What was drawn: the legend's entries, and the vertices of the curve at each level."""

    handles: list[Artist]
    vertices: dict[int, np.ndarray]


def draw_levels(
    ax: Axes, view: np.ndarray, score: Callable[[np.ndarray], np.ndarray], solution: Solution
) -> Levels:
    """Tint each side by its class, and draw whichever levels cross the view."""
    grid = np.meshgrid(*np.linspace(view[0], view[1], 200).T)
    f = score(np.stack(grid, axis=-1).reshape(-1, 2)).reshape(grid[0].shape)
    if np.ptp(f) <= NEGLIGIBLE:
        label = f"w ≈ 0, so f ≈ {f.mean():z.2f}"
        return Levels([Line2D([], [], ls="", label=label)], {})
    reach = np.abs(f).max() + 1
    ax.contourf(*grid, f, [-reach, 0, reach], colors=style.COLOURS[:2], alpha=0.06, zorder=0)
    vertices = {}
    for level in (-1, 0, 1):
        if f.min() < level < f.max():
            dashes, width = ("--", 0.9) if level else ("-", 1.6)
            curve = ax.contour(*grid, f, [level], colors="k", linestyles=dashes, linewidths=width)
            curve.set(gid=f"f={level}", zorder=2 if level else 5)  # a crowd must not hide f = 0
            vertices[level] = curve.get_paths()[0].vertices
    handles: list[Artist] = []
    if 0 in vertices:
        handles.append(Line2D([], [], color="k", lw=1.6, label="boundary: f = 0"))
    if vertices.keys() - {0}:
        handles.append(Line2D([], [], color="k", lw=0.9, ls="--", label="margins: f = ±1"))
    high, low = solution.b - np.array(solution.b_interval)  # a bias b′ has its boundary at b − b′
    if min(high, f.max()) - max(low, f.min()) > NEGLIGIBLE:
        band = ax.contourf(*grid, f, [low, high], colors=[style.GREEN], alpha=0.3, zorder=1)
        band.set_gid("biases")
        handles.append(Patch(color=style.GREEN, alpha=0.3, lw=0, label="every best b"))
    return Levels(handles, {level: np.asarray(points) for level, points in vertices.items()})
