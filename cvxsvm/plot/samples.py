"""The samples of a problem: which can be drawn, and how."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle

from cvxsvm.errors import InputError
from cvxsvm.model import kept_rows
from cvxsvm.plot import style
from cvxsvm.reference.exact import ExactSolution, as_drawable
from cvxsvm.reference.optimum import optimum
from cvxsvm.solution import Solution, n_inputs
from cvxsvm.svm import SVM, require_svm


def require_flat(svm: SVM, picture: str) -> int:
    """The number of inputs, which must be one or two."""
    d = require_svm(svm).X.shape[1]
    if isinstance(svm.kernel, str):
        raise InputError(
            f"plot.{picture} needs the samples' coordinates, which a precomputed kernel lacks. "
            "Pass the samples as X, with the kernel as a callable."
        )
    if d > 2:
        raise InputError(
            f"plot.{picture} draws data of at most two dimensions, but these have {d}. "
            "Keep two columns, or project the data on to a plane first."
        )
    return d


def solved(svm: SVM, solution: Solution | ExactSolution | None) -> Solution:
    """The given solution, or else the optimum."""
    if solution is None:
        return optimum(svm)
    if isinstance(solution, ExactSolution):
        return as_drawable(svm, solution)
    if not isinstance(solution, Solution):
        raise InputError(
            f"solution must be a cvxsvm.Solution or ExactSolution, not a {type(solution).__name__}."
        )
    if (len(solution.alpha), n_inputs(solution)) != svm.X.shape:
        raise InputError(f"The solution is of other data than {svm!r}. Pass this SVM's, or none.")
    return solution


def class_labels(svm: SVM, given: Iterable[Any] | None) -> list[str]:
    return style.names(given, [f"class {name}" for name in svm.classes], "class_names")


def draw_classes(ax: Axes, points: np.ndarray, y: np.ndarray, labels: list[str]) -> list[Artist]:
    """Blue discs for y = −1, and vermilion triangles for y = +1."""
    look: dict[str, Any] = {"s": _area(len(y)), "linewidths": 0, "zorder": 4}
    return [
        ax.scatter(*points[y == sign].T, color=colour, marker=marker, label=label, **look)
        for sign, colour, marker, label in zip(
            (-1, 1), style.COLOURS, style.MARKERS, labels, strict=False
        )
    ]


def draw_kinds(ax: Axes, points: np.ndarray, svm: SVM, solution: Solution) -> list[Artist]:
    """A ring around each free support vector, and a square around each bound one."""
    kinds = solution.kinds[kept_rows(svm)]
    none, free, bound = "α = 0", "0 < α < C" if np.inf > svm.C else "α > 0", "α = C"
    if not solution.certified:  # its kinds come from its own margins, and say nothing of α
        none, free, bound = "yf > 1", "yf = 1", "yf < 1"
    handles: list[Artist] = []
    if "none" in kinds:
        handles.append(Line2D([], [], ls="", marker="o", ms=4, color="0.5", label=none))
    for kind, marker, scale, colour, label in [
        ("free", "o", 5, "black", f"free: {free}"),
        ("bound", "s", 3, "0.45", f"bound: {bound}"),
    ]:
        if kind in kinds:
            look: dict[str, Any] = {
                "facecolors": "none",
                "edgecolors": colour,
                "lw": 0.8,
                "zorder": 3,
            }
            area = scale * _area(len(kinds))
            x1, x2 = points[kinds == kind].T
            handles.append(
                ax.scatter(x1, x2, area, marker=MarkerStyle(marker), label=label, **look)
            )
    return handles


def _area(count: int) -> float:
    """Markers shrink as the picture fills."""
    return float(np.clip(260 / count**0.5, 5, 32))
