"""The samples of a problem: which can be drawn, and how."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import Names
from cvxsvm.models.base import Classifier, Model, kept_rows, require_model
from cvxsvm.models.solution import Solution
from cvxsvm.plot import style
from cvxsvm.reference.exact import ExactSolution, exact
from cvxsvm.reference.optimum import optimum

# So many samples would hide whatever lay beneath them.
CROWD = 2000
# Ten colours and eleven shapes, so that over a hundred classes differ in one or the other.
_COLOURS = (*style.COLOURS, "#882255", "#665500", "#332288", "#555555")
_MARKERS = (*style.MARKERS, "<", "p", ">", "d", "h")


def require_flat(svm: Model, picture: str) -> int:
    """The number of inputs, which must be one or two."""
    d = require_model(svm)._samples.X.shape[1]
    if isinstance(svm.kernel, str):
        raise InputError(
            f"plot.{picture} needs the samples' coordinates, which a precomputed kernel lacks. "
            "Pass the samples as X, with the kernel as a callable."
        )
    return require_plane(d, picture)


def require_plane(d: int, picture: str) -> int:
    if d > 2:
        raise InputError(
            f"plot.{picture} draws data of at most two dimensions, but these have {d}. "
            "Keep two columns, or project the data on to a plane first."
        )
    return d


def solved(svm: Model, solution: Solution | ExactSolution | None) -> Solution:
    """The given solution, or else the optimum, which stands for an exact solution in floats."""
    if solution is None:
        return optimum(svm)
    if isinstance(solution, ExactSolution):
        if exact(svm) != solution:
            raise InputError(
                f"The exact solution is not that of {svm!r}. Pass this SVM's, or none."
            )
        return optimum(svm)
    if not isinstance(solution, Solution):
        raise InputError(
            f"solution must be a cvxsvm.Solution or ExactSolution, not a {type(solution).__name__}."
        )
    if (len(solution.kinds), solution._n_inputs) != svm.X.shape:
        raise InputError(f"The solution is of other data than {svm!r}. Pass this SVM's, or none.")
    return solution


def kept_X(svm: Model) -> np.ndarray:
    return svm.X[kept_rows(svm)]


def column_labels(given: Iterable[Any] | None, known: Names, d: int) -> list[str]:
    """The names that were given, or else a data frame's own."""
    numbered = known is None or known == ("0", "1")[:d]
    plain = ["x"] if d == 1 else ["x₁", "x₂"]
    return style.names(given, plain if numbered else known or (), "feature_names")


def class_labels(classes: np.ndarray | list[Any], given: Iterable[Any] | None) -> list[str]:
    default = [f"class {name}" for name in classes]
    return style.names(given, default, "class_names", np.asarray(classes, dtype=object).tolist())


def class_labels_of(svm: Model, given: Iterable[Any] | None) -> list[str]:
    if given is not None and not isinstance(svm, Classifier):
        raise InputError(f"{type(svm).__name__} has no classes to name. Leave out class_names.")
    return class_labels(svm.classes if isinstance(svm, Classifier) else [], given)


def class_colour(k: int) -> str:
    return _COLOURS[k % len(_COLOURS)]


def draw_points(ax: Axes, points: np.ndarray, k: int, label: str, crowd: int) -> PathCollection:
    """The samples of the k-th class, in a picture of ``crowd`` samples."""
    colour, marker = class_colour(k), _MARKERS[k % len(_MARKERS)]
    size = area(crowd) * (1.35 if marker in "^v<>d" else 1)  # these fill little of their square
    look: dict[str, Any] = {"s": size, "linewidths": 0, "zorder": 4}
    look["alpha"] = 0.5 if crowd > CROWD else None
    return ax.scatter(*points.T, color=colour, marker=marker, label=label, **look)


def draw_classes(
    ax: Axes, points: np.ndarray, y: np.ndarray, labels: list[str]
) -> list[PathCollection]:
    """Blue discs for y = −1, and vermilion triangles for y = +1."""
    return [draw_points(ax, points[(y > 0) == k], k, labels[k], len(y)) for k in (0, 1)]


def draw_samples(
    ax: Axes, svm: Model, points: np.ndarray, classes: list[str]
) -> list[PathCollection]:
    """A model's kept rows, at these points."""
    if isinstance(svm, Classifier):
        return draw_classes(ax, points, svm.y[kept_rows(svm)], classes)
    return [draw_points(ax, points, 0, "samples", len(points))]


def draw_kinds(
    ax: Axes,
    points: np.ndarray,
    kinds: np.ndarray,
    labels: tuple[str, str],
    colour: str = "black",
) -> list[Artist]:
    """A ring around each free support vector and a square around each bound one."""
    handles: list[Artist] = []
    marks = [("free", "o", 4.6, 1.3), ("bound", "s", 3, 0.9)]
    for (kind, marker, scale, width), label in zip(marks, labels, strict=True):
        if kind in kinds:
            size = scale * area(len(kinds))
            look: dict[str, Any] = {"facecolors": "none", "edgecolors": colour, "zorder": 3}
            look |= {"marker": marker, "lw": width * min(1, area(len(kinds)) / 25)}
            look |= {"s": size, "label": f"{kind}: {label}"}
            handles.append(ax.scatter(*points[kinds == kind].T, **look))
    return handles


def area(count: int) -> float:
    """Markers shrink as the picture fills, and grow with the text."""
    return float(np.clip(280 / count**0.5, 5, 48)) * style.zoom()
