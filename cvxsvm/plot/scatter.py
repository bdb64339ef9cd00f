"""The samples of a problem: which can be drawn, their names, and their markers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import Names
from cvxsvm.models import SVR, Classifier, Model, require_model
from cvxsvm.plot import style

# So many samples would hide whatever lay beneath them.
CROWD = 2000


def require_flat(svm: Model, picture: str) -> int:
    """The number of inputs, which must be one or two."""
    if isinstance(require_model(svm).kernel, str):
        raise InputError(
            f"plot.{picture} needs the samples' coordinates, which a precomputed kernel lacks. "
            "Pass the samples as X, with the kernel as a callable."
        )
    return require_plane(svm._samples.X.shape[1], picture)


def require_plane(d: int, picture: str) -> int:
    if d > 2:
        raise InputError(
            f"plot.{picture} draws data of at most two dimensions, but these have {d}. "
            "Keep two columns, or project the data on to a plane first."
        )
    return d


def kept_X(svm: Model) -> np.ndarray:
    return svm.X[svm._kept_rows]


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


def draw_points(ax: Axes, points: np.ndarray, k: int, label: str, crowd: int) -> PathCollection:
    """The samples of the k-th class, in a picture of ``crowd`` samples."""
    look: dict[str, Any] = style.series(k) | {"alpha": 0.5 if crowd > CROWD else None}
    size = area(crowd) * (1.35 if look["marker"] in "^v<>d" else 1)  # these fill little of a square
    return ax.scatter(points[:, 0], points[:, 1], size, lw=0, zorder=4, label=label, **look)


def draw_samples(
    ax: Axes, svm: Model, points: np.ndarray, classes: list[str]
) -> list[PathCollection]:
    """The kept rows at these points: blue discs, but vermilion triangles for y = +1."""
    if not isinstance(svm, Classifier):
        return [draw_points(ax, points, 0, "samples", len(points))]
    second = svm.y[svm._kept_rows] > 0
    return [draw_points(ax, points[second == k], k, classes[k], len(points)) for k in (0, 1)]


def points_of(svm: Model) -> np.ndarray:
    """Where the kept rows are drawn. One input leaves the height free for y, if there is one."""
    X = kept_X(svm)
    if X.shape[1] == 2:
        return X
    y = svm.y[svm._kept_rows] if isinstance(svm, Classifier | SVR) else np.zeros(len(X))
    return np.column_stack([X, y])


def area(count: int) -> float:
    """Markers shrink as the picture fills, and grow with the text."""
    return float(np.clip(280 / count**0.5, 5, 48)) * style.zoom()
