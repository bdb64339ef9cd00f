"""The boundary, the margins, the slacks and the three kinds of sample."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.spatial import KDTree

from cvxsvm import model
from cvxsvm.plot import samples, style
from cvxsvm.plot.levels import NEGLIGIBLE, draw_levels
from cvxsvm.reference.exact import ExactSolution
from cvxsvm.solution import Solution
from cvxsvm.svm import SVM

# Columns whose ranges differ by more than this are in different units, where angles mean little.
_COMPARABLE = 8


def boundary(
    svm: SVM,
    solution: Solution | ExactSolution | None = None,
    *,
    ax: Axes | None = None,
    feature_names: Iterable[Any] | None = None,
    class_names: Iterable[Any] | None = None,
) -> Axes:
    """Draw the samples with the boundary f(x) = 0 and the margins f(x) = ±1.

    A segment joins each sample with slack ξ = 1 − yf(x) > 0 to its own margin. Rings and squares
    mark the free and the bound support vectors. If b is not unique, a band holds the boundary of
    every best b. Rows of zero weight are left out.

    Data of one dimension are drawn at the height y = ±1 beside the graph of f. In two, the axes
    share a scale unless one column's range is more than eight times the other's.

    Args:
        svm: A problem with one or two inputs, with or without A or a kernel.
        solution: What to draw, which may come from ``exact``. The default is the optimum.
        ax: Where to draw. The default is a new figure.
        feature_names: A name for each column of X.
        class_names: Names for the two classes, in the order of ``svm.classes``.

    Raises:
        InputError: If the data have more than two dimensions, or the kernel is precomputed.
    """
    d = samples.require_flat(svm, "boundary")
    columns = style.names(feature_names, ["x"] if d == 1 else ["x₁", "x₂"], "feature_names")
    classes, solution = samples.class_labels(svm, class_names), samples.solved(svm, solution)
    X, y = svm.X[model.kept_rows(svm)], svm.y[model.kept_rows(svm)]
    f = solution.decision_function(X)
    short = y * f < 1 - NEGLIGIBLE

    ax = style.axes(ax, columns[0], columns[1] if d == 2 else "label y and score f(x)")
    if d == 1:
        points, graph = np.column_stack([X, y]), np.column_stack([X, f])
        view = style.frame(ax, np.vstack([points * [1, 1.5], graph[short]]), equal=False)
    else:
        points, (narrow, wide) = X, np.sort(np.ptp(X, axis=0))
        view = style.frame(ax, X, equal=not 0 < _COMPARABLE * narrow < wide)
    levels = draw_levels(ax, view, lambda P: solution.decision_function(P[:, :d]), solution)
    handles = [
        *samples.draw_classes(ax, points, y, classes),
        *samples.draw_kinds(ax, points, svm, solution),
        *levels.handles,
    ]

    if d == 1:
        x = np.linspace(view[0, :1], view[1, :1], 400)
        handles += ax.plot(x, solution.decision_function(x), color="0.45", label="score f(x)")
        ends = graph
    else:
        unit = np.ones(2) if ax.get_aspect() == 1 else view[1] - view[0]
        if svm.kernel is None:
            ends = _feet(X, y - f, solution.z, unit)
        else:
            ends = _nearest(X, y, levels.vertices, unit)
    slacks = np.stack([points, ends], axis=1)[short & np.isfinite(ends).all(axis=1)]
    if len(slacks):
        lines = LineCollection(list(slacks), colors=style.PURPLE, lw=1, label="slack ξ")
        handles.append(ax.add_collection(lines, autolim=False))
    return style.legend(ax, handles)


def _feet(X: np.ndarray, rise: np.ndarray, z: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """The nearest point on the page where each score has changed by ``rise``. NaN if f is flat."""
    if np.abs(z) @ np.ptp(X, axis=0) <= NEGLIGIBLE:
        return np.full_like(X, np.nan)
    direction = z * unit**2
    return X + np.outer(rise, direction / (direction @ z))


def _nearest(
    X: np.ndarray, y: np.ndarray, curves: dict[int, np.ndarray], unit: np.ndarray
) -> np.ndarray:
    """The nearest point on the page of each sample's own margin. NaN if that is out of view."""
    ends = np.full_like(X, np.nan)
    for sign in curves.keys() - {0}:
        _, nearest = KDTree(curves[sign] / unit).query(X[y == sign] / unit)
        ends[y == sign] = curves[sign][nearest]
    return ends
