"""What a feature map does to the margin: a linear map A (theorems 2 to 4), and x ↦ (x, x²)."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm.kernels.rank import SVD
from cvxsvm.models import SVM, Classifier, Model, require_model
from cvxsvm.plot import layers, lines, scatter, style
from cvxsvm.plot.lines import NEGLIGIBLE
from cvxsvm.reference.optimum import optimum

# In ``lift``, the inputs x are drawn this share of the range of x² below the parabola.
_BELOW = 0.2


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
    plane, labels = _plane(svm, "weighted_margin")
    classes, best = scatter.class_labels(svm.classes, class_names), optimum(svm)
    X, y = svm.X[svm._kept_rows], svm.y[svm._kept_rows]
    f = best.decision_function(X)
    if np.ptp(f) <= NEGLIGIBLE:
        raise NotApplicableError("Here w = 0, so there is no margin to draw. Use plot.boundary.")
    if space == "input":
        points, normal, metric, labels = X, best.z, plane, ("x₁", "x₂")
    else:
        normal = np.linalg.lstsq(plane.T, best.z)[0]
        points, metric = X @ plane.T, np.eye(2)

    miss = np.abs(y - f)
    touching = miss <= max(NEGLIGIBLE, miss[best.kinds[svm._kept_rows] != "none"].min())
    towards = np.linalg.pinv(metric) @ np.linalg.pinv(metric.T) @ normal * best.margin**2
    centres = np.unique((points + np.outer(y - f, towards))[touching], axis=0)
    _, stretch, directions = np.linalg.svd(metric)
    size = np.ptp(np.vstack([points, centres]), axis=0).max()
    radii = best.margin / np.maximum(stretch, 1e-4 * stretch[0])  # a strip is a very long ellipse
    reach = np.hypot(*(directions * np.where(radii < 10 * size, radii, 0)[:, None]))

    ax = style.axes(ax, *labels)
    held = np.vstack([points, centres - reach, centres + reach])
    view = style.fit_view(ax, held, equal=True, curved=radii.max() < 10 * size)
    line = replace(lines.of_optimum(svm, best), score=lambda P: (P - points[0]) @ normal + f[0])
    layer = layers.Layer(ax, view, line)
    layers.draw_levels(layer, line, points)
    look: dict[str, Any] = {
        "angle": math.degrees(math.atan2(directions[0, 1], directions[0, 0])),
        "facecolor": (style.PURPLE, 0.25),
        "edgecolor": style.PURPLE,
        "label": "‖A(x − xᵢ)‖ ≤ γ" if space == "input" else "‖φ − φᵢ‖ ≤ γ",
    }
    balls = [ax.add_patch(Ellipse(centre, *(2 * radii), **look)) for centre in centres]
    handles = [*scatter.draw_samples(ax, svm, points, classes), *layer.keys.values()]
    return style.legend(ax, style.in_sight(ax, handles) + style.in_sight(ax, balls)[:1])


def subspace(svm: SVM, *, ax: Axes | None = None) -> Axes:
    """Draw the plane of templates z, with the line col(Aᵀ) that confines z = Aᵀw.

    The contours are those of ½ zᵀ(AᵀA)†z + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b)) at the best b. The
    optimum is their lowest point on the line. They usually go lower off it.

    Args:
        svm: A problem with two inputs, a finite C, no kernel, and an A of rank 1.
        ax: Where to draw. The default is a new figure.
    """
    A = SVD.of(_plane(svm, "subspace")[0])
    if A.rank != 1 or math.isinf(svm.C):
        raise NotApplicableError(
            f"plot.subspace needs A of rank 1 and a finite C, not rank {A.rank} and C = {svm.C:g}. "
            "Use plot.weighted_margin."
        )
    best, line = optimum(svm), A.V[:, 0]
    typical = 1 / (np.ptp(svm.X[svm._kept_rows], axis=0).max() or 1)
    reach = 2.5 * max(float(np.linalg.norm(best.z)), typical)
    ax = style.axes(ax, "z₁", "z₂")
    view = style.fit_view(ax, reach * np.array([[-1, -1], [1, 1]]), equal=True)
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
    return style.legend(ax, style.in_sight(ax, handles))


def _plane(svm: SVM, picture: str) -> tuple[np.ndarray, tuple[str, str]]:
    """``feature_plane``, for an SVM with two inputs."""
    if not isinstance(require_model(svm), SVM):
        raise NotApplicableError(
            f"plot.{picture} draws an SVM, and not the model {type(svm).__name__}. "
            "Use plot.boundary."
        )
    plane = feature_plane(svm, picture)
    if svm.X.shape[1] != 2:
        raise InputError(f"plot.{picture} needs two inputs, not one. Use plot.boundary.")
    return plane


def _least_loss(svm: SVM, Z: np.ndarray) -> np.ndarray:
    """C Σ s·hinge for each row z of Z, at its best bias: a weighted quantile of y − Xz."""
    cost, residual = svm.C * svm._weights, svm.y - Z @ svm.X.T
    if svm.bias:
        order = np.argsort(residual, axis=1)
        passed = np.cumsum(cost[order], axis=1) >= cost @ (svm.y > 0)
        rows = np.arange(len(Z))
        residual = residual - residual[rows, order[rows, passed.argmax(axis=1)], None]
    return np.maximum(svm.y * residual, 0) @ cost


def feature_plane(svm: Model, picture: str) -> tuple[np.ndarray, tuple[str, str]]:
    """A matrix P of two rows with ‖Px‖ = ‖Ax‖, and its axes' names. Flat data stay flat under A."""
    d, mapped = scatter.require_flat(svm, picture), svm._is_mapped
    if svm.kernel is not None:
        raise NotApplicableError(
            f"plot.{picture} needs linear features. With a kernel, use plot.boundary."
        )
    A = svm._samples.map.apply(np.eye(d)).T
    labels = ("φ₁ = (Ax)₁", "φ₂ = (Ax)₂") if mapped else ("x₁", "x₂")
    if len(A) == 1:
        labels = ("φ = Ax" if mapped else "x", "no second feature")
    elif len(A) > 2:
        svd = SVD.of(A)
        A = svd.V * svd.S @ svd.V.T  # (AᵀA)^½
        labels = ("Ax, coordinate 1 in col(A)", "Ax, coordinate 2 in col(A)")
    return np.pad(A, [(0, 2 - len(A)), (0, 0)]), labels


def lift(
    svm: Classifier,
    *,
    ax: Axes | None = None,
    feature_names: Iterable[Any] | None = None,
    class_names: Iterable[Any] | None = None,
) -> Axes:
    """Lift each sample x to (x, x²), and draw the optimum of the same problem there.

    The samples as they were lie along the bottom. The straight boundary meets the parabola at the
    values of x where the prediction changes, and these are marked among them.

    Args:
        svm: A problem of two classes with one input, and no A or kernel.
        ax: Where to draw. The default is a new figure.
        feature_names: The input's name.
        class_names: Names for the two classes, in the order of ``svm.classes``.
    """
    if not isinstance(require_model(svm), Classifier):
        raise NotApplicableError(
            f"plot.lift parts two classes, and {type(svm).__name__} has none. Use plot.boundary."
        )
    if scatter.require_flat(svm, "lift") != 1:
        raise InputError("plot.lift needs one input, not two. Keep one, or use plot.boundary.")
    if svm.kernel is not None or svm._is_mapped:
        raise NotApplicableError(
            "plot.lift makes the features (x, x²) itself. Give it a problem with no A or kernel."
        )
    (name,) = scatter.column_labels(feature_names, svm._samples.names, 1)
    classes = scatter.class_labels(svm.classes, class_names)
    mapped = svm.replace(X=svm.X ** [1, 2])
    line, points = lines.of_solution(mapped, None), scatter.kept_X(mapped)
    x, y = points[:, 0], svm.y[svm._kept_rows]
    lowest = np.clip(0, x.min(), x.max()) ** 2
    floor = lowest - _BELOW * (points[:, 1].max() - lowest or 1)
    before = np.column_stack([x, np.full(len(x), floor)])

    ax = style.axes(ax, name, f"{name}²" if name.isalnum() else f"({name})²")
    view = style.fit_view(ax, np.vstack([points, before]), equal=False)
    layer = layers.Layer(ax, view, line, layers.layers_of(ax))
    layer.samples = scatter.draw_samples(ax, svm, points, classes)
    layers.draw_line(layer, line, margins=True)

    across = np.linspace(view[0, 0], view[1, 0], 200)
    layer.marks += ax.plot(across, across**2, color="0.45", lw=1.3, label="parabola")
    top = (floor + lowest) / 2  # the strip hides the plane, whose tints say nothing of it
    bottom = min(view[0, 1], top)
    layer.marks.append(ax.axhspan(bottom, top, fc="0.9", ec="k", zorder=6, label="before the lift"))
    ax.spines[:].set_zorder(7)
    risers = list(np.stack([before, points], axis=1))
    width = scatter.area(len(y)) / 48
    ax.add_collection(LineCollection(risers, colors="0.6", lw=width, linestyles=":", zorder=1))
    for k in (0, 1):
        scatter.draw_points(ax, before[(y > 0) == k], k, "_before", len(y)).set_zorder(7)
    if "line" in layer.keys and line.z is not None:
        roots = np.roots([*line.z[::-1], line.score(np.zeros((1, 2)))[0]])
        cuts = roots[np.isreal(roots)].real
        cuts = np.sort(cuts[(view[0, 0] < cuts) & (cuts < view[1, 0])])
        if len(cuts):
            digits = 3 + math.ceil(math.log10(max(1, np.abs(cuts).max() / np.ptp(view[:, 0]))))
            label = "f = 0 at " + " and ".join(style.number(cut, digits) for cut in cuts)
            look: dict[str, Any] = {"color": "black", "zorder": 7}
            ax.vlines(cuts, floor, cuts**2, lw=1.2, linestyles=":", **look)
            layer.marks += ax.plot(cuts, floor + 0 * cuts, "|", ms=16, mew=2.2, label=label, **look)
    return layer.finish(named=False)
