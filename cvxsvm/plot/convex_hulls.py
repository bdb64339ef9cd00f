"""The classes' hulls, with their nearest points or a point that they share (theorems 10 and 18)."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from scipy.spatial import ConvexHull, QhullError

from cvxsvm._base.errors import NotApplicableError, NotSeparableError
from cvxsvm.models import SVM, SVR, Classifier, Model, NuSVM, OneClass, on_samples
from cvxsvm.plot import scatter, style
from cvxsvm.plot.feature_maps import feature_plane
from cvxsvm.reference.optimum import optimum

# The names of a shared point and of nearest points, by whether the hulls are reduced and are two.
_NAMES = {
    (False, True): ("a point in both hulls", "nearest points, 2γ apart"),
    (False, False): ("0, which is in the hull", "nearest point, γ from 0"),
    (True, True): ("a point in both reduced hulls", "nearest points, 2‖w‖/ν apart"),
    (True, False): ("0, which is in the reduced hull", "nearest point to 0, which is w"),
}
# The polygon follows a reduced hull to 1e-12 of the samples' range. Past 300 samples the hull has a
# great many corners, so it is followed only to 1e-4, which a page cannot show.
_FEW, _FOR_FEW, _FOR_A_CROWD = 300, 1e-12, 1e-4


def hulls(svm: Model, *, ax: Axes | None = None, class_names: Iterable[Any] | None = None) -> Axes:
    """Draw the convex hull of each class's features φ(xᵢ), whatever ``svm.C`` is.

    If the data are separable, a segment of length 2γ joins the nearest points, which are the
    means of each class weighted by the hard margin's α. If not, a star marks the witness: a point
    in both hulls, joined to the samples whose weighted mean it is. Without a bias there is one
    hull, of the points yᵢφ(xᵢ), and the origin takes the place of the other.

    For ``NuSVM`` the hulls are reduced, to the means that give no sample more than 2sᵢ/νn, and
    their nearest points are 2‖w‖/ν apart. ``OneClass`` has one, with the cap sᵢ/νn, and its
    nearest point to the origin is w.

    Args:
        svm: Any model but ``SVR``, with one or two inputs and no kernel.
        ax: Where to draw. The default is a new figure.
        class_names: Names for the two classes, in the order of ``svm.classes``.
    """
    if isinstance(svm, SVR):
        raise NotApplicableError("An SVR has no classes, and so no hulls. Use plot.boundary.")
    (plane, labels), rows = feature_plane(svm, "hulls"), svm._kept_rows
    classes = scatter.class_labels_of(svm, class_names)
    points, y = scatter.kept_X(svm) @ plane.T, svm._signs[rows]
    groups = [(y < 0, style.BLUE), (y > 0, style.VERMILION)] if svm.bias else [(y != 0, "0.4")]
    if isinstance(svm, Classifier) and not svm.bias:
        points, labels = points * y[:, None], ("yφ(x), coordinate 1", "yφ(x), coordinate 2")
    weights, apart = _nearest(svm)
    ends = np.zeros((2, 2))  # without a bias, the second stays at the origin
    for end, (members, _) in zip(ends, groups, strict=False):
        end[:] = np.average(points[members], weights=weights[rows][members], axis=0)

    ax = style.axes(ax, *labels)
    # Only the nearest points need true angles. A shared point is shared at any scales.
    style.fit_view(ax, np.vstack([points, ends]), equal=apart or style.comparable(points))
    handles: list[Artist] = [*scatter.draw_samples(ax, svm, points, classes)]
    if isinstance(svm, NuSVM | OneClass):
        s = svm._weights[rows]
        handles += _draw_reduced(ax, points, groups, len(groups) * s / (svm.nu * s.sum()))
    else:
        for end, (members, colour) in zip(ends, groups, strict=False):
            ax.add_patch(Polygon(_corners(points[members]), fc=(colour, 0.15), ec=colour, lw=1.5))
            for point in [] if apart else points[members & (weights[rows] > 0)]:
                ax.plot(*np.column_stack([point, end]), ":", color=colour)
    words = _NAMES[isinstance(svm, NuSVM | OneClass), svm.bias][apart]
    if apart:
        handles += ax.plot(*ends.T, "k-D", ms=5, lw=2, zorder=5, label=words)
    else:
        handles += ax.plot(*ends[0], "k*", ms=14, zorder=5, label=words)
    return style.legend(ax, style.in_sight(ax, handles))


def _nearest(svm: Model) -> tuple[np.ndarray, bool]:
    """The weights that make each hull's nearest point, and whether those points differ."""
    if isinstance(svm, NuSVM | OneClass):
        best = optimum(svm)
        return best._alpha, best.objective != 0
    terms = {"y": svm._signs, "bias": svm.bias, "sample_weight": svm.sample_weight}
    try:
        return optimum(on_samples(SVM, svm._samples, C=math.inf, **terms))._alpha, True
    except NotSeparableError as error:
        return error.weights, False


def _draw_reduced(
    ax: Axes, points: np.ndarray, groups: list[tuple[np.ndarray, str]], caps: np.ndarray
) -> list[Artist]:
    """Each reduced hull, inside the dotted outline of the whole one."""
    wholes, areas, dots = [], [], []
    for members, colour in groups:
        reduced = _reduced_corners(points[members], caps[members])
        if len(reduced) == 1:
            look: dict[str, Any] = {"ms": 13, "mfc": (colour, 0.3), "mec": colour, "mew": 2}
            dots += ax.plot(*reduced.T, "D", gid="reduced", zorder=4.5, **look)
        else:
            look = {"fc": (colour, 0.25), "ec": colour, "lw": 2}
            if len(points) > scatter.CROWD:
                look |= {"ec": "black", "zorder": 4.5}
            if len(reduced) == 2:  # a segment has no inside, so its outline takes that part
                look |= {"ec": (colour, 0.35), "lw": 16, "joinstyle": "bevel"}
            areas.append(ax.add_patch(Polygon(reduced, gid="reduced", **look)))
        if np.ptp(points[members], axis=0).any():
            outline = Polygon(_corners(points[members]), fill=False, ec=colour, ls=":", lw=1.2)
            wholes.append(ax.add_patch(outline))
    dot = Line2D([], [], ls="", marker="D", ms=9, mfc="0.8", mec="0.3", label="reduced to a point")
    keys: list[tuple[Sequence[Artist], Artist]] = [
        (wholes, Line2D([], [], color="0.3", ls=":", label="whole hull")),
        (areas, Patch(fc="0.8", ec="0.3", lw=2, label="reduced hull")),
        (dots, dot),
    ]
    return [key for drawn, key in keys if style.in_sight(ax, drawn)]


def _corners(points: np.ndarray) -> np.ndarray:
    try:
        return points[ConvexHull(points).vertices]
    except (QhullError, ValueError):  # the points are in line, so the hull is a segment
        order = np.argsort(points[:, np.ptp(points, axis=0).argmax()])
        return points[order[[0, -1]]]


def _reduced_corners(points: np.ndarray, caps: np.ndarray) -> np.ndarray:
    """The corners of the reduced hull: the means Σ μᵢpᵢ with 0 ≤ μ ≤ caps and Σμ = 1.

    The farthest mean in a direction gives all the weight that it may to the farthest points. Each
    side that is found is pushed out to the farthest mean beyond it, until there is none.
    """
    low, span = points.min(axis=0), np.where(np.ptp(points, axis=0), np.ptp(points, axis=0), 1)
    scaled, tolerance = (points - low) / span, _FOR_FEW if len(points) <= _FEW else _FOR_A_CROWD

    def farthest(direction: np.ndarray) -> np.ndarray:
        order = np.argsort(-scaled @ direction)
        return np.diff(np.minimum(np.cumsum(caps[order]), 1), prepend=0) @ scaled[order]

    ahead = [farthest(way) for way in np.array([[1, 0], [0, -1], [-1, 0], [0, 1]])]
    found = [ahead[0]]
    while ahead:  # anticlockwise
        side = ahead[-1] - found[-1]
        outwards = np.array([side[1], -side[0]])
        beyond, length = farthest(outwards), np.linalg.norm(side)
        if length > tolerance and (beyond - found[-1]) @ outwards > tolerance * length:
            ahead.append(beyond)
        else:
            found.append(ahead.pop())
    is_point = np.ptp(found, axis=0).max() <= _FOR_FEW
    return low + span * (np.array(found[:1]) if is_point else _corners(np.array(found)))
