"""One line among the samples, with its margins, its slacks and the kinds of sample."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.spatial import KDTree

from cvxsvm.models import SVR, OneClass, base
from cvxsvm.models.base import Classifier, Model
from cvxsvm.plot import samples, style
from cvxsvm.plot.layers import Layer
from cvxsvm.plot.levels import across, draw_levels
from cvxsvm.plot.lines import Line, misses
from cvxsvm.plot.tube import draw_tube
from cvxsvm.plot.view import comparable, frame, page_unit


def points_of(svm: Model) -> np.ndarray:
    """Where the kept rows are drawn. One input leaves the height free for y, if there is one."""
    X = samples.kept_X(svm)
    if X.shape[1] == 2:
        return X
    y = svm.y[base.kept_rows(svm)] if isinstance(svm, Classifier | SVR) else np.zeros(len(X))
    return np.column_stack([X, y])


def fit_view(ax: Axes, svm: Model, line: Line, more: np.ndarray, *, traced: bool) -> np.ndarray:
    """A view of the samples, of ``more`` points and, over one input, of the slacks and the fit."""
    points = points_of(svm)
    if svm.X.shape[1] == 2:
        held = np.vstack([points, more])
        if isinstance(svm, OneClass):  # its region bulges past the samples
            held = np.vstack([held, points + 0.12 * (points - points.mean(axis=0))])
        return frame(ax, held, equal=comparable(points), traced=traced)
    graph = _on_graph(svm, line, points[:, 0])
    if isinstance(svm, Classifier):
        held = np.vstack([points * [1, 1.5], graph[misses(svm, line)[0] > 0]])
    else:
        x = np.linspace(points[:, 0].min(), points[:, 0].max())
        graph, (low, high) = np.vstack([graph, _on_graph(svm, line, x)]), line.shifts
        above = np.array([0, max(line.reach, high - low) if isinstance(svm, SVR) else 0])
        held = np.vstack([points, graph - above, graph + above])
    return frame(ax, np.vstack([held, more]), equal=False, traced=traced)


def draw_line(
    ax: Axes, view: np.ndarray, layer: Layer, svm: Model, line: Line, *, margins: bool
) -> None:
    """Draw it with the layer's pen, and record there what was drawn."""
    points, d, pen = points_of(svm), svm.X.shape[1], layer.pen
    if isinstance(svm, SVR):
        layer.levels = draw_tube(ax, view, line, points, pen, margins=margins)
        layer.marks += [style.note(line.remark)] if line.remark else []
    else:
        on_page, one = (
            replace(line, score=lambda P: line.score(P[:, :d])),
            isinstance(svm, OneClass),
        )
        layer.levels = draw_levels(ax, view, on_page, points, pen, margins=margins, region=one)
        if d == 1:
            label = "score f(x)" if _scale(svm, line) == 1 else "score f(x)/ρ"
            graph = _on_graph(svm, line, across(view, points))
            layer.graph += ax.plot(*graph.T, label=label, **pen.faint)
    if margins and line.kinds is not None:
        words = line.words.by_alpha if line.optimal else line.words.by_score
        layer.kinds = samples.draw_kinds(ax, points, line.kinds, words, pen.colour)
    if margins and len(slacks := _slacks(svm, line, layer.levels.vertices, page_unit(ax, view))):
        width = min(1.6, samples.area(len(slacks)) / 24)
        segments = LineCollection(list(slacks), colors=style.PURPLE, lw=width, label="slack ξ")
        layer.alone.append(ax.add_collection(segments, autolim=False))


def _slacks(svm: Model, line: Line, curves: dict[int, np.ndarray], unit: np.ndarray) -> np.ndarray:
    """The segment from each sample that misses its margin to where it would not."""
    points, (slack, way) = points_of(svm), misses(svm, line)
    if svm.X.shape[1] == 1:
        if line.reach < 0:  # the heights y = ±1 are not where such a ρ puts the margins
            return np.empty((0, 2, 2))
        ends = points - np.outer(way * slack / _scale(svm, line), [0, 1])
    elif line.z is not None:
        ends = _feet(points, way * slack, line.z, unit, line.rounding)
    else:
        ends = _nearest(points, way * (line.reach != 0), curves, unit)
    return np.stack([points, ends], axis=1)[(slack > line.rounding) & np.isfinite(ends).all(axis=1)]


def _scale(svm: Model, line: Line) -> float:
    """What a graph divides f by, so that a classifier's margins are at the heights ±1."""
    return line.reach if isinstance(svm, Classifier) and line.reach > line.rounding else 1


def _on_graph(svm: Model, line: Line, x: np.ndarray) -> np.ndarray:
    return np.column_stack([x, line.score(x[:, None]) / _scale(svm, line)])


def _feet(
    X: np.ndarray, rise: np.ndarray, z: np.ndarray, unit: np.ndarray, rounding: float
) -> np.ndarray:
    """The nearest point on the page where each score has changed by ``rise``. NaN if f is flat."""
    if np.abs(z) @ unit <= rounding:
        return np.full_like(X, np.nan)
    direction = z * unit / np.abs(z * unit).max() * unit
    return X + np.outer(rise, direction / (direction @ z))


def _nearest(
    X: np.ndarray, sides: np.ndarray, curves: dict[int, np.ndarray], unit: np.ndarray
) -> np.ndarray:
    """The nearest point on the page of each sample's own margin. NaN if that is out of view."""
    ends = np.full_like(X, np.nan)
    for side, curve in curves.items():
        ends[sides == side] = curve[KDTree(curve / unit).query(X[sides == side] / unit)[1]]
    return ends
