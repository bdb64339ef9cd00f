"""The classes' convex hulls, with their nearest points or a point that they share (theorem 10)."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from scipy.spatial import ConvexHull, QhullError

from cvxsvm import model
from cvxsvm.errors import NotSeparableError
from cvxsvm.plot import samples, style
from cvxsvm.plot.feature_plane import FeaturePlane
from cvxsvm.reference.optimum import optimum
from cvxsvm.svm import SVM


def hulls(svm: SVM, *, ax: Axes | None = None, class_names: Iterable[Any] | None = None) -> Axes:
    """Draw the convex hull of each class's features φ(xᵢ), whatever ``svm.C`` is.

    If the data are separable, a segment of length 2γ joins the nearest points, which are the
    means of each class weighted by the hard margin's α. If not, a star marks the witness: a point
    in both hulls, joined to the samples whose weighted mean it is. Without a bias there is one
    hull, of the points yᵢφ(xᵢ), and the origin takes the place of the other.

    Args:
        svm: A problem with one or two inputs and no kernel.
        ax: Where to draw. The default is a new figure.
        class_names: Names for the two classes, in the order of ``svm.classes``.
    """
    plane, classes = FeaturePlane.of(svm, "hulls"), samples.class_labels(svm, class_names)
    try:
        weights, separable = optimum(svm.replace(C=math.inf)).alpha[model.kept_rows(svm)], True
    except NotSeparableError as error:
        weights, separable = error.weights[model.kept_rows(svm)], False
    points, y = svm.X[model.kept_rows(svm)] @ plane.matrix.T, svm.y[model.kept_rows(svm)]
    if svm.bias:
        groups, labels = [(y < 0, style.BLUE), (y > 0, style.VERMILION)], plane.labels
    else:
        points, groups = points * y[:, None], [(y != 0, "0.4")]
        labels = ("yφ(x), coordinate 1", "yφ(x), coordinate 2")
    ends = np.zeros((2, 2))  # without a bias, the second stays at the origin

    ax = style.axes(ax, *labels)
    for end, (members, colour) in zip(ends, groups, strict=False):
        end[:] = np.average(points[members], weights=weights[members], axis=0)
        ax.add_patch(Polygon(_corners(points[members]), fc=(colour, 0.15), ec=colour))
        if not separable:
            for point in points[members & (weights > 0)]:
                ax.plot(*np.column_stack([point, end]), ":", color=colour)
    style.frame(ax, np.vstack([points, ends]), equal=True)
    handles: list[Artist] = samples.draw_classes(ax, points, y, classes)
    if separable:
        label = "nearest points, 2γ apart" if svm.bias else "nearest point, γ from 0"
        handles += ax.plot(*ends.T, "k-D", ms=4, zorder=5, label=label)
    else:
        label = "a point in both hulls" if svm.bias else "0, which is in the hull"
        handles += ax.plot(*ends[0], "k*", ms=12, zorder=5, label=label)
    return style.legend(ax, handles)


def _corners(points: np.ndarray) -> np.ndarray:
    try:
        return points[ConvexHull(points).vertices]
    except (QhullError, ValueError):  # the points are in line, so the hull is a segment
        order = np.argsort(points[:, np.ptp(points, axis=0).argmax()])
        return points[order[[0, -1]]]
