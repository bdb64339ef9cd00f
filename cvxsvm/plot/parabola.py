"""The lift of one input to (x, x²), where a straight line can cut out an interval."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm.models import base
from cvxsvm.models.base import Classifier
from cvxsvm.plot import lines, samples, scene, style
from cvxsvm.plot.layers import Layer
from cvxsvm.plot.view import frame

# The samples as they were stand this share of the heights' range below the lowest.
_BELOW = 0.2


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
    if not isinstance(base.require_model(svm), Classifier):
        raise NotApplicableError(
            f"plot.lift parts two classes, and {type(svm).__name__} has none. Use plot.boundary."
        )
    if samples.require_flat(svm, "lift") != 1:
        raise InputError("plot.lift needs one input, not two. Keep one, or use plot.boundary.")
    if svm.kernel is not None or base.is_mapped(svm):
        raise NotApplicableError(
            "plot.lift makes the features (x, x²) itself. Give it a problem with no A or kernel."
        )
    (name,) = samples.column_labels(feature_names, svm._samples.names, 1)
    classes = samples.class_labels(svm.classes, class_names)
    lifted = svm.replace(X=svm.X ** [1, 2])
    line, points = lines.of_solution(lifted, None), samples.kept_X(lifted)
    x, y = points[:, 0], svm.y[base.kept_rows(svm)]
    lowest = np.clip(0, x.min(), x.max()) ** 2
    floor = lowest - _BELOW * (points[:, 1].max() - lowest or 1)
    before = np.column_stack([x, np.full(len(x), floor)])

    ax = style.axes(ax, name, f"{name}²" if name.isalnum() else f"({name})²")
    view = frame(ax, np.vstack([points, before]), equal=False)
    layer = Layer(ax, line.name, named=False, optimal=line.optimal)
    layer.samples = samples.draw_classes(ax, points, y, classes)
    scene.draw_line(ax, view, layer, lifted, line, margins=True)

    across = np.linspace(view[0, 0], view[1, 0], 200)
    layer.marks += ax.plot(across, across**2, color="0.45", lw=1.3, label="parabola")
    top = (floor + lowest) / 2  # the strip hides the plane, whose tints say nothing of it
    bottom = min(view[0, 1], top)
    layer.marks.append(ax.axhspan(bottom, top, fc="0.9", ec="k", zorder=6, label="before the lift"))
    ax.spines[:].set_zorder(7)
    risers = list(np.stack([before, points], axis=1))
    width = samples.area(len(y)) / 48
    ax.add_collection(LineCollection(risers, colors="0.6", lw=width, linestyles=":", zorder=1))
    for k in (0, 1):
        samples.draw_points(ax, before[(y > 0) == k], k, "_before", len(y)).set_zorder(7)
    if layer.levels.main and line.z is not None:
        roots = np.roots([*line.z[::-1], line.score(np.zeros((1, 2)))[0]])
        cuts = roots[np.isreal(roots)].real
        cuts = np.sort(cuts[(view[0, 0] < cuts) & (cuts < view[1, 0])])
        if len(cuts):
            digits = 3 + math.ceil(math.log10(max(1, np.abs(cuts).max() / np.ptp(view[:, 0]))))
            label = "f = 0 at " + " and ".join(style.number(cut, digits) for cut in cuts)
            look: dict[str, Any] = {"color": "black", "zorder": 7}
            ax.vlines(cuts, floor, cuts**2, lw=1.2, linestyles=":", **look)
            layer.marks += ax.plot(cuts, floor + 0 * cuts, "|", ms=16, mew=2.2, label=label, **look)
    return layer.finish(ax)
