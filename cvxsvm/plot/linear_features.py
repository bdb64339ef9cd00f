"""What a linear map A does to the margin (theorems 2 to 4)."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm.kernels.rank import SVD
from cvxsvm.models import base
from cvxsvm.models.svm import SVM
from cvxsvm.plot import lines, samples, style
from cvxsvm.plot.feature_plane import FeaturePlane
from cvxsvm.plot.levels import Pen, draw_levels
from cvxsvm.plot.lines import NEGLIGIBLE
from cvxsvm.plot.view import frame, in_sight
from cvxsvm.reference.optimum import optimum


def weighted_margin(
    svm: SVM,
    *,
    space: Literal["input", "feature"] = "input",
    ax: Axes | None = None,
    class_names: Iterable[Any] | None = None,
) -> Axes:
    """Draw the set ‖A(x − xᵢ)‖ ≤ γ = 1/‖w‖ around each sample on the optimal margin.

    Among the features it is a round ball that touches the plane. Among the inputs it is an ellipse
    that touches the boundary, or a strip if A has rank 1. If no sample lies on the margin, the
    nearest support vector is slid on to it.

    Args:
        svm: A problem with two inputs and no kernel. More than two features still lie in a
            plane, and are drawn in its orthonormal coordinates (AᵀA)^½ x.
        space: ``"input"`` or ``"feature"``. Draw both to set them side by side.
        ax: Where to draw. The default is a new figure.
        class_names: Names for the two classes, in the order of ``svm.classes``.
    """
    if not isinstance(space, str) or space not in ("input", "feature"):
        raise InputError(f"space must be 'input' or 'feature', not {space!r}.")
    plane = _plane(svm, "weighted_margin")
    classes, best = samples.class_labels(svm.classes, class_names), optimum(svm)
    X, y = svm.X[base.kept_rows(svm)], svm.y[base.kept_rows(svm)]
    f = best.decision_function(X)
    if np.ptp(f) <= NEGLIGIBLE:
        raise NotApplicableError("Here w = 0, so there is no margin to draw. Use plot.boundary.")
    if space == "input":
        points, normal, metric, labels = X, best.z, plane.matrix, ("x₁", "x₂")
    else:
        normal = np.linalg.lstsq(plane.matrix.T, best.z)[0]
        points, metric, labels = X @ plane.matrix.T, np.eye(2), plane.labels

    miss = np.abs(y - f)
    touching = miss <= max(NEGLIGIBLE, miss[best.kinds[base.kept_rows(svm)] != "none"].min())
    towards = np.linalg.pinv(metric) @ np.linalg.pinv(metric.T) @ normal * best.margin**2
    centres = np.unique((points + np.outer(y - f, towards))[touching], axis=0)
    _, stretch, directions = np.linalg.svd(metric)
    size = np.ptp(np.vstack([points, centres]), axis=0).max()
    radii = best.margin / np.maximum(stretch, 1e-4 * stretch[0])  # a strip is a very long ellipse
    reach = np.hypot(*(directions * np.where(radii < 10 * size, radii, 0)[:, None]))

    ax = style.axes(ax, *labels)
    held = np.vstack([points, centres - reach, centres + reach])
    view = frame(ax, held, equal=True, traced=radii.max() < 10 * size)
    line = replace(lines.of_optimum(svm, best), score=lambda P: (P - points[0]) @ normal + f[0])
    levels = draw_levels(ax, view, line, points, Pen())
    look: dict[str, Any] = {
        "angle": math.degrees(math.atan2(directions[0, 1], directions[0, 0])),
        "facecolor": (style.PURPLE, 0.25),
        "edgecolor": style.PURPLE,
        "label": "‖A(x − xᵢ)‖ ≤ γ" if space == "input" else "‖φ − φᵢ‖ ≤ γ",
    }
    balls = [ax.add_patch(Ellipse(centre, *(2 * radii), **look)) for centre in centres]
    handles = [*samples.draw_classes(ax, points, y, classes), *levels.handles]
    return style.legend(ax, in_sight(ax, handles) + in_sight(ax, balls)[:1])


def subspace(svm: SVM, *, ax: Axes | None = None) -> Axes:
    """Draw the plane of templates z, with the line col(Aᵀ) that confines z = Aᵀw.

    The contours are those of ½ zᵀ(AᵀA)†z + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b)) at the best b. The
    optimum is their lowest point on the line. They usually go lower off it.

    Args:
        svm: A problem with two inputs, a finite C, no kernel, and an A of rank 1.
        ax: Where to draw. The default is a new figure.
    """
    A = SVD.of(_plane(svm, "subspace").matrix)
    if A.rank != 1 or math.isinf(svm.C):
        raise NotApplicableError(
            f"plot.subspace needs A of rank 1 and a finite C, not rank {A.rank} and C = {svm.C:g}. "
            "Use plot.weighted_margin."
        )
    best, line = optimum(svm), A.V[:, 0]
    typical = 1 / (np.ptp(svm.X[base.kept_rows(svm)], axis=0).max() or 1)
    reach = 2.5 * max(float(np.linalg.norm(best.z)), typical)
    ax = style.axes(ax, "z₁", "z₂")
    view = frame(ax, reach * np.array([[-1, -1], [1, 1]]), equal=True)
    Z = np.stack(np.meshgrid(*np.linspace(view[0], view[1], 120).T), axis=-1)
    value = (Z @ line / A.S[0]) ** 2 / 2 + np.array([_least_loss(svm, row) for row in Z])

    heights = best.objective * 2.0 ** np.arange(-6, 7)
    heights = heights[(value.min() < heights) & (heights < value.max())]
    colours = ["k" if height == best.objective else "0.6" for height in heights]
    if len(heights):
        ax.contour(Z[..., 0], Z[..., 1], value, heights, colors=colours, linewidths=1.2)
    keys = {"k": f"objective = {best.objective:.3g}", "0.6": "its doubles and halves"}
    if "k" not in colours:
        keys["0.6"] = f"objective = {best.objective:.3g} × a power of 2"
    handles = [Line2D([], [], color=k, lw=1.2, label=keys[k]) for k in keys if k in colours]
    ends = np.outer(line, [-2, 2]) * np.abs(view).max()
    handles += ax.plot(*ends, color=style.BLUE, lw=2.2, label="col(Aᵀ)")
    handles += ax.plot(*best.z, "*", color=style.VERMILION, ms=13, label="optimum z")
    return style.legend(ax, in_sight(ax, handles))


def _plane(svm: SVM, picture: str) -> FeaturePlane:
    if not isinstance(base.require_model(svm), SVM):
        raise NotApplicableError(
            f"plot.{picture} draws an SVM, and not the model {type(svm).__name__}. "
            "Use plot.boundary."
        )
    plane = FeaturePlane.of(svm, picture)
    if svm.X.shape[1] != 2:
        raise InputError(f"plot.{picture} needs two inputs, not one. Use plot.boundary.")
    return plane


def _least_loss(svm: SVM, Z: np.ndarray) -> np.ndarray:
    """C Σ s·hinge for each row z of Z, at its best bias: a weighted quantile of y − Xz."""
    cost, residual = svm.C * base.weights(svm), svm.y - Z @ svm.X.T
    if svm.bias:
        order = np.argsort(residual, axis=1)
        passed = np.cumsum(cost[order], axis=1) >= cost @ (svm.y > 0)
        rows = np.arange(len(Z))
        residual = residual - residual[rows, order[rows, passed.argmax(axis=1)], None]
    return np.maximum(svm.y * residual, 0) @ cost
