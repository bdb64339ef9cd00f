"""The decision regions of a fitted classifier, for any number of classes."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from scipy import ndimage

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import Names, as_table, column_names, dense, listed
from cvxsvm.plot import scatter, style

# Predictions are made on a grid of this many steps, and this many times as finely near a border.
_STEPS, _FINER = 150, 5
# A region takes its name if it has room: a disc with this share of the view as its radius.
_ROOM = 0.035


def regions(
    classifier: Any,
    X: Any,
    y: Any = None,
    *,
    ax: Axes | None = None,
    feature_names: Iterable[Any] | None = None,
    class_names: Iterable[Any] | None = None,
) -> Axes:
    """Tint and name the region where a fitted classifier predicts each class, behind the samples.

    A cross marks each sample whose prediction is not its label. Data of one dimension are drawn
    at a height for each class.

    Args:
        classifier: A fitted ``CertifiedSVC``, or any scikit-learn classifier or pipeline.
        X: Samples with one or two columns, as the classifier takes them.
        y: Their labels. Without them the samples are grey.
        ax: Where to draw. The default is a new figure.
        feature_names: A name for each column of X. The default is a data frame's own.
        class_names: Names for the classes, in the order of ``classifier.classes_``.
    """
    classes = _classes(classifier)
    table = as_table(X, "X")
    d, table = scatter.require_plane(table.shape[1], "regions"), dense(table)
    predict, known = _predictor(classifier, X, d, classes)
    columns = scatter.column_labels(feature_names, known, d)
    names = scatter.class_labels(classes, class_names)
    predicted = predict(table)
    own = predicted if y is None else _codes(y, classes, len(table))
    points = table if d == 2 else np.column_stack([table, own])

    ax = style.axes(ax, columns[0], columns[1] if d == 2 else "")
    if d == 1:
        ends = [[table[0, 0], -0.3], [table[0, 0], len(names) - 0.7]]
        view = style.fit_view(ax, np.vstack([points, ends]), equal=False)
        ax.set_yticks(range(len(names)), names, **style.LITERAL)
    else:
        view = style.fit_view(ax, points, equal=style.comparable(points))
    grid, found = _predicted_grid(view, lambda P: predict(P[:, :d]))
    for k in np.unique(found):
        share = ndimage.uniform_filter(1.0 * (found == k), 3)  # which smooths the grid's steps
        tint = ax.contourf(*grid, share, [0.5, 2], colors=[style.series(k)["color"]], alpha=0.16)
        tint.set(gid=f"region {k}", zorder=0)
        if share.min() < 0.5 < share.max():
            ax.contour(*grid, share, [0.5], colors="black", linewidths=1.5)
        _write_name(ax, view, found == k, points, names[k])

    handles: list[Artist] = []
    if y is None:
        handles.append(scatter.draw_points(ax, points, 0, "samples", len(own)))
        handles[0].set(color="0.3")
    for k, name in enumerate(names):
        marks = [] if y is None else [scatter.draw_points(ax, points[own == k], k, name, len(own))]
        key = Patch(color=style.series(k)["color"], alpha=0.3, lw=0, label=name)
        handles += style.in_sight(ax, marks) or [key] * (k in found)
    if np.any(wrong := predicted != own):
        size = 2.4 * scatter.area(len(own))
        look: dict[str, Any] = {"s": size, "c": "k", "marker": "x", "lw": min(1.2, size / 60)}
        handles.append(ax.scatter(*points[wrong].T, label="misclassified", zorder=3, **look))
    return style.legend(ax, style.in_sight(ax, handles))


def _classes(classifier: Any) -> list[Any]:
    if not (hasattr(classifier, "predict") and hasattr(classifier, "classes_")):
        raise InputError(
            f"plot.regions takes a fitted classifier, and this {type(classifier).__name__} has no "
            "classes_. Fit it first. For one of cvxsvm's own models, use plot.boundary."
        )
    if any(np.ndim(name) for name in classifier.classes_):
        raise InputError("This classifier predicts several labels a row. Draw one that gives one.")
    return np.asarray(classifier.classes_).tolist()


def _codes(labels: Any, classes: list[Any], length: int, name: str = "y") -> np.ndarray:
    """Each label's place among the classes."""
    place = {label: k for k, label in enumerate(classes)}
    rule = f"{name} must hold one label for each of {length} rows"
    try:
        flat = np.asarray(labels, dtype=object)
        codes = np.array([place.get(label, -1) for label in flat.ravel()])
    except (TypeError, ValueError):
        raise InputError(f"{rule}, but some entry is not a single number or name.") from None
    if flat.shape not in [(length,), (length, 1)]:
        raise InputError(f"{rule}, but has shape {flat.shape}.")
    if codes.min() < 0:
        raise InputError(
            f"{name} has the label {flat.ravel()[codes.argmin()]!r}, but the classifier knows only "
            f"{listed(classes)}. Pass labels as it was fitted on them."
        )
    return codes


def _predictor(
    classifier: Any, X: Any, d: int, classes: list[Any]
) -> tuple[Callable[[np.ndarray], np.ndarray], Names]:
    """From points to the codes of their predictions, and the names of the points' columns."""
    if (wanted := getattr(classifier, "n_features_in_", d)) != d:
        raise InputError(
            f"The classifier was fitted on {wanted} columns, but X has {d}. Fit it on the columns "
            "that are to be drawn, with no precomputed kernel."
        )
    fitted = tuple(getattr(classifier, "feature_names_in_", ()))
    names = column_names(X) or fitted or None
    if fitted and sorted(names or ()) != sorted(fitted):
        raise InputError(
            f"X has the columns {listed(names)}, but the classifier was fitted on "
            f"{listed(fitted)}. Pass the same columns."
        )
    framed = fitted or (hasattr(X, "columns") and not hasattr(classifier, "n_features_in_"))

    def predict(points: np.ndarray) -> np.ndarray:
        rows = (
            pd.DataFrame(points, columns=names)[list(fitted or names or ())] if framed else points
        )
        try:
            predicted = classifier.predict(rows)
        except ValueError as error:
            raise InputError(
                f"The classifier cannot predict all over the view ({str(error).splitlines()[0]}). "
                "Give an ax whose limits hold only inputs that it takes."
            ) from None
        return _codes(predicted, classes, len(points), "The prediction")

    return predict, names


def _predicted_grid(
    view: np.ndarray, predict: Callable[[np.ndarray], np.ndarray]
) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    """A fine grid over the view, and the class at each of its points."""
    grid = tuple(np.meshgrid(*np.linspace(view[0], view[1], _STEPS * _FINER + 1).T))
    points = np.stack(grid, axis=-1)
    coarse = predict(points[::_FINER, ::_FINER].reshape(-1, 2)).reshape(_STEPS + 1, -1)
    mixed = ndimage.maximum_filter(coarse, 3) != ndimage.minimum_filter(coarse, 3)
    nearest = np.ix_(*[(np.arange(len(points)) + _FINER // 2) // _FINER] * 2)
    found, unsure = coarse[nearest], mixed[nearest]
    if unsure.any():
        found[unsure] = predict(points[unsure])
    return grid, found


def _write_name(
    ax: Axes, view: np.ndarray, region: np.ndarray, points: np.ndarray, name: str
) -> None:
    """Name a region where it has most room, as tints alone are all one in greyscale."""
    free, span = region[::_FINER, ::_FINER].copy(), view[1] - view[0]
    cells = np.rint((points[style.inside(view, points)] - view[0]) / span * _STEPS).astype(int)
    free[cells[:, 1], cells[:, 0]] = False
    stretch = max(1, len(name) / 3)  # a name is wider than it is tall
    room = ndimage.distance_transform_edt(np.pad(free, 1), (1, 1 / stretch))[1:-1, 1:-1]
    if room.max() >= _ROOM * _STEPS:
        x, y = view[0] + span * np.unravel_index(room.argmax(), room.shape)[::-1] / _STEPS
        look: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}
        ax.text(x, y, name, style="italic", color="0.15", **look, **style.LITERAL)
