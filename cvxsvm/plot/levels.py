"""Drawing one line: its level sets f = 0 and f = ±1 or its tube, its best biases and its slacks.

Each function draws in a layer's look, and records in the layer what it drew.
"""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.spatial import KDTree

from cvxsvm.models import SVR, NuSVM, OneClass
from cvxsvm.plot import scatter, style
from cvxsvm.plot.layers import Layer
from cvxsvm.plot.lines import Line, words_of

# f is evaluated at this many even steps along each axis.
_STEPS = 200
_REGION = (style.BLUE, 0.18)
_HIDDEN_BAND = "every best b is under the line"


def draw_line(layer: Layer, line: Line, *, margins: bool) -> None:
    """The line among its model's samples. Without ``margins`` it has no slacks or kinds either."""
    points = scatter.points_of(line.svm)
    if isinstance(line.svm, SVR):
        _draw_tube(layer, line, points, margins=margins)
    else:
        draw_levels(layer, line, points, margins=margins)
        if line.svm.X.shape[1] == 1:
            label = "score f(x)" if line.scale == 1 else "score f(x)/ρ"
            graph = line.graph(_steps(layer.view, points))
            layer.graph += layer.ax.plot(*graph.T, label=label, **layer.faint)
    if margins:
        draw_kinds(layer, line, points)
        _draw_slacks(layer, line, points)


def draw_levels(layer: Layer, line: Line, points: np.ndarray, *, margins: bool = True) -> None:
    """Whichever levels cross the view. Each side has its class's tint, or one class its region."""
    ax, view, keys, d = layer.ax, layer.view, layer.keys, line.svm.X.shape[1]
    grid = np.meshgrid(_steps(view, points), _steps(view[:, ::-1], points[:, ::-1]))
    f = line.score(np.stack(grid, axis=-1).reshape(-1, 2)[:, :d]).reshape(grid[0].shape)
    rise = np.ptp(np.append(f, line.score(points[:, :d])))
    if not rise and line.z is not None:  # a huge b rounds every difference in f away
        rise = np.abs(line.z) @ np.ptp(view, axis=0)[:d]
    if line.remark or rise <= line.rounding:
        keys["absence"] = style.note(line.remark or f"w ≈ 0, so f ≈ {f.mean():z.2f}")
        return
    far, region = 2 * np.abs(f).max() or 1, isinstance(line.svm, OneClass)
    colours = ["none", _REGION] if region else [(colour, 0.08) for colour in style.COLOURS[:2]]
    layer.tints.append(ax.contourf(*grid, f, [-far, 0, far], colors=colours, zorder=0))

    for side in (-1, 0, 1) if margins and abs(line.half_width) > line.rounding else (0,):
        if f.min() + line.rounding < side * line.half_width < f.max() - line.rounding:
            dashes, width, colour = (layer.thin if side else layer.thick).values()
            curve = ax.contour(*grid, f, [side * line.half_width], colors=colour, linewidths=width)
            on_top = side == 0 or len(points) > scatter.CROWD
            curve.set(gid=f"f={side}", linestyle=[dashes], zorder=5 if on_top else 2)
            layer.curves[side] = np.asarray(curve.get_paths()[0].vertices)
    if 0 in layer.curves:
        keys["line"] = Line2D([], [], label="boundary: f = 0", **layer.thick)
    if sides := tuple(side for side in layer.curves if side):
        start = {(-1, 1): "margins: f = ±", (1,): "margin: f = +", (-1,): "margin: f = −"}[sides]
        level = f"ρ, ρ = {style.number(line.rho)}" if isinstance(line.svm, NuSVM) else "1"
        keys["margins"] = Line2D([], [], label=start + level, **layer.thin)
    if region and f.max() > line.rounding:
        keys["region"] = Patch(color=_REGION, lw=0, label="region: f ≥ 0")

    low, high = max(-line.shifts[1], f.min()), min(-line.shifts[0], f.max())
    if high - low > line.rounding:
        layer.tints.append(ax.contourf(*grid, f, [low, high], colors=[layer.band], zorder=1))
        layer.tints[-1].set_gid("biases")
        keys["band"] = Patch(color=layer.band, lw=0, label="every best b")
        on_line = sum(np.count_nonzero(np.diff(f > 0, axis=axis)) for axis in (0, 1))
        if np.count_nonzero((low <= f) & (f <= high)) < 2 * on_line:
            keys["band"] = style.note(_HIDDEN_BAND)
    if 0 not in layer.curves:
        keys["absence"] = style.note(f"f {'≥' if f.mean() > 0 else '≤'} 0 all over this view")


def _draw_tube(layer: Layer, line: Line, points: np.ndarray, *, margins: bool) -> None:
    """A regression's f, the edges f ± ε with a tint between them, and the fit of every best b."""
    ax, epsilon, (low, high) = layer.ax, line.half_width, line.shifts
    x, f = line.graph(_steps(layer.view, points)).T
    parts: dict[str, list[Any]] = {"line": [], "margins": [], "band": []}
    parts["line"] += ax.plot(x, f, label="fit f(x)", gid="f=0", zorder=5, **layer.thick)
    if margins and epsilon:
        look: dict[str, Any] = {"label": f"tube: f ± ε, ε = {style.number(epsilon)}"} | layer.thin
        for side in (-1, 1):
            parts["margins"] += ax.plot(x, f + side * epsilon, gid=f"f={side}", **look)
        tint = ax.fill_between(x, f - epsilon, f + epsilon, color=(style.BLUE, 0.1), lw=0)
        layer.tints.append(tint)
    if high - low > line.rounding:
        band = ax.fill_between(x, f + low, f + high, color=layer.band, lw=0, label="every best b")
        band.set_gid("biases")
        layer.tints.append(band)
        is_visible = high - low > np.ptp(layer.view[:, 1]) / 100
        parts["band"].append(band if is_visible else style.note(_HIDDEN_BAND))
    layer.keys = {name: key for name in parts for key in style.in_sight(ax, parts[name])[:1]}
    if "line" not in layer.keys:
        layer.keys["absence"] = style.note("f is out of view")
    if line.remark:
        layer.marks.append(style.note(line.remark))


def draw_kinds(layer: Layer, line: Line, points: np.ndarray) -> None:
    """A ring around each free support vector and a square around each bound one."""
    words, area = words_of(line.svm), scatter.area(len(points))
    labels = words.by_alpha if line.optimal else words.by_score
    marks = [("free", "o", 4.6, 1.3), ("bound", "s", 3, 0.9)]
    for (kind, marker, scale, width), label in zip(marks, labels, strict=True):
        if line.kinds is not None and kind in line.kinds:
            look: dict[str, Any] = {"facecolors": "none", "edgecolors": layer.colour}
            look |= {"marker": marker, "s": scale * area, "lw": width * min(1, area / 25)}
            x, y = points[line.kinds == kind].T
            layer.kinds.append(layer.ax.scatter(x, y, label=f"{kind}: {label}", zorder=3, **look))


def _draw_slacks(layer: Layer, line: Line, points: np.ndarray) -> None:
    """A segment from each sample with slack to the nearest point on the page of its own margin."""
    (slack, way), unit = line.slacks(), style.page_unit(layer.ax, layer.view)
    ends = np.full_like(points, np.nan)  # for those that have no such point
    if line.svm.X.shape[1] == 1:
        if line.half_width >= 0:  # a negative ρ does not put the margins at the heights y = ±1
            ends = points - np.outer(way * slack / line.scale, [0, 1])
    elif line.z is None:
        for side, curve in layer.curves.items():
            own = way * (line.half_width != 0) == side
            ends[own] = curve[KDTree(curve / unit).query(points[own] / unit)[1]]
    elif np.abs(line.z) @ unit > line.rounding:
        normal = line.z * unit / np.abs(line.z * unit).max() * unit
        ends = points + np.outer(way * slack, normal / (normal @ line.z))
    drawn = (slack > line.rounding) & np.isfinite(ends).all(axis=1)
    if segments := list(np.stack([points, ends], axis=1)[drawn]):
        width = min(1.6, scatter.area(len(segments)) / 24)
        slacks = LineCollection(segments, colors=style.PURPLE, lw=width, label="slack ξ")
        layer.slacks.append(layer.ax.add_collection(slacks, autolim=False))


def _steps(view: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Even steps across the view, and the places of a few samples, lest a narrow peak be missed."""
    steps = np.linspace(view[0, 0], view[1, 0], _STEPS)
    shown = points[style.inside(view, points), 0]
    return np.union1d(steps, shown if len(shown) <= _STEPS else [])
