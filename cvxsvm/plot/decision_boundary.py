"""``boundary``, and what it adds on request: w, the margin's width, the rows' numbers and α."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cvxsvm._base.errors import InputError, NotApplicableError, TooLargeError
from cvxsvm.models import SVR, Classifier, Model, NuSVM, OneClass, Solution
from cvxsvm.plot import labels, layers, lines, scatter, style
from cvxsvm.plot.lines import Line
from cvxsvm.reference.exact import ExactSolution

_SHOWN = ("w", "width", "numbers", "alpha")

# With more samples than this, α = 0 is said once, in the legend.
_FEW = 12
_MOST_LABELS = 200
# The view grows to hold both margins, unless they are this many times as far apart as the samples.
_TOO_WIDE = 4
# An arrow this many times as long as the view would show no head, so its width is only written.
_BEYOND_THE_VIEW = 100
# An arrow stands at the clearest of this many places along the line.
_PLACES = 81
# The normal's length on the page, as a share of the view. Its own is in other units than x.
_NORMAL = 0.2


def boundary(
    svm: Model,
    solution: Solution | ExactSolution | None = None,
    *,
    w: Any = None,
    z: Any = None,
    b: Any = None,
    label: str | None = None,
    margins: bool = True,
    show: Iterable[str] = (),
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

    The margins of ``NuSVM`` are at ±ρ. ``SVR`` gets its fit and its tube over one input, and
    ``OneClass`` its region f(x) ≥ 0.

    Call it again on the same ``ax`` to compare lines. Each has its own colour and dashes, and the
    tints, bands and slacks go. Limits that the ``ax`` has already are kept.

    Args:
        svm: Any model with one or two inputs, with or without A or a kernel.
        solution: What to draw, which may come from ``exact``. The default is the optimum.
        w: In place of a solution, the weights of any line, as ``certify`` takes them. It has
            support vectors and α only if it is the optimum.
        z: Likewise, the weights on the inputs, so that f(x) = zᵀx + b.
        b: That line's bias. The default is the best one for it.
        label: The line's name in the legend. An empty one leaves it out.
        margins: If false, the line is drawn with no margins, slacks or support vectors.
        show: Any of ``"w"`` for the normal's direction, ``"width"`` for the distance between the
            margins, ``"numbers"`` for the rows counted from 1, and ``"alpha"``. With an A, the
            normal is z.
        ax: Where to draw. The default is a new figure.
        feature_names: A name for each column of X. The default is a data frame's own.
        class_names: Names for the two classes, in the order of ``svm.classes``.

    Raises:
        InputError: If the data have more than two dimensions, or the kernel is precomputed.
        NotApplicableError: If ``show`` asks for what this line lacks.
    """
    d = scatter.require_flat(svm, "boundary")
    if isinstance(svm, SVR) and d != 1:
        raise InputError("plot.boundary draws an SVR's tube over one input, not two. Keep one.")
    columns = scatter.column_labels(feature_names, svm._samples.names, d)
    classes = scatter.class_labels_of(svm, class_names)
    shown = style.chosen(show, _SHOWN, "show")
    given = not (w is None and z is None and b is None)
    if given and solution is not None:
        raise InputError("Give a solution, or else w, z and b, but not both.")
    line = lines.of_weights(svm, w, z, b) if given else lines.of_solution(svm, solution)
    _check(line, shown)
    texts = _sample_labels(line, shown)

    earlier = layers.layers_of(ax) if isinstance(ax, Axes) else []
    titles = [*columns, lines.words_of(svm).height][:2]
    if earlier and feature_names is None:
        titles = [earlier[0].ax.get_xlabel(), earlier[0].ax.get_ylabel()]
    ax, points = style.axes(ax, *titles), scatter.points_of(svm)
    layer = layers.Layer(ax, _view(ax, line, points, shown), line, earlier)
    layer.name = line.name if label is None else str(label)
    layer.samples = scatter.draw_samples(ax, svm, points, classes)
    layer.take_over_samples(renamed=class_names is not None)
    layers.draw_line(layer, line, margins=margins)
    _draw_arrows(layer, line, shown)
    for i, text in texts.items():
        colour = layer.colour if "alpha" in shown else "black"
        labels.write(ax, text, points[i], gid="sample", color=colour)
    if "alpha" in shown and len(points) > _FEW and not np.all(line.alpha):
        layer.marks.append(style.note("α = 0 where not given"))
    return layer.finish(named=given or label is not None or not line.optimal)


def _check(line: Line, shown: list[str]) -> None:
    """Refuse what this line cannot show, before anything is drawn."""
    svm = line.svm
    if isinstance(svm, SVR) and "w" in shown:
        raise NotApplicableError("An SVR's w is its slope, and no normal. Show 'width' instead.")
    if isinstance(svm, OneClass) and "width" in shown:
        raise NotApplicableError("One class has no margins, and so no width. Leave out 'width'.")
    if line.z is None and not isinstance(svm, SVR) and {"w", "width"} & set(shown):
        raise NotApplicableError(
            "With a kernel, w and the width lie among the features, which are not drawn. "
            "Show 'numbers' or 'alpha'."
        )
    if not line.optimal and "alpha" in shown:
        raise NotApplicableError(
            "This line is not the problem's certified optimum, so it has no α to show. "
            "Draw the optimum on the same ax, with show='alpha'."
        )


def _view(ax: Axes, line: Line, points: np.ndarray, shown: list[str]) -> np.ndarray:
    """A view of the samples, of the width if it is shown, and of the graph over one input."""
    svm, held = line.svm, [points]
    if "width" in shown and line.z is not None and not isinstance(svm, SVR):
        z, middle = np.pad(line.z, (0, 2 - len(line.z))), (points.min(0) + points.max(0)) / 2
        rises = np.array([-1, 1]) * line.half_width - line.score(middle[None, : len(line.z)])
        if np.abs(rises).max() < _TOO_WIDE * np.abs(z) @ np.ptp(points, axis=0):
            held.append(middle + np.outer(rises / math.hypot(*z), z / math.hypot(*z)))
    x, is_plane = points[:, 0], svm.X.shape[1] == 2
    if is_plane and isinstance(svm, OneClass):  # its region bulges past the samples
        held.append(points + 0.12 * (points - points.mean(axis=0)))
    elif not is_plane and isinstance(svm, Classifier):
        held += [points * [1, 1.5], line.graph(x)[line.slacks()[0] > 0]]
    elif not is_plane:
        graph = np.vstack([line.graph(x), line.graph(np.linspace(x.min(), x.max()))])
        above = [0, max(line.half_width, np.ptp(line.shifts)) if isinstance(svm, SVR) else 0]
        held += [graph - above, graph + above]
    equal = is_plane and style.comparable(points)
    return style.fit_view(ax, np.vstack(held), equal=equal, curved=not {"w", "width"} & set(shown))


def _draw_arrows(layer: layers.Layer, line: Line, shown: list[str]) -> None:
    """The width across a tube or between straight margins, and the normal of a boundary."""
    ax, view, colour = layer.ax, layer.view, layer.colour

    def draw_width(middles: np.ndarray, half: np.ndarray, text: str) -> None:
        ends = labels.arrow(ax, view, middles - half, middles + half, "<|-|>", colour)
        labels.write(ax, text, np.mean(ends, axis=0), color=colour)

    if isinstance(line.svm, SVR) and "width" in shown and (epsilon := line.half_width):
        middles = line.graph(np.linspace(view[0, 0], view[1, 0], _PLACES))
        draw_width(middles, np.array([0, epsilon]), f"2ε = {style.number(2 * epsilon)}")
    if line.z is None or 0 not in layer.curves or not {"w", "width"} & set(shown):
        return
    symbol, norm = "z" if line.svm._is_mapped else "w", math.hypot(*line.z)
    normal = np.pad(line.z, (0, 2 - len(line.z))) / norm
    feet = np.linspace(layer.curves[0][0], layer.curves[0][-1], _PLACES)
    twice = "2" if not isinstance(line.svm, NuSVM) else "2|ρ|" if line.rho < 0 else "2ρ"
    if "width" in shown and line.half_width:
        half = abs(line.half_width) / norm
        text = f"{twice}/‖{symbol}‖ = {style.number(2 * half)}"
        if half < _BEYOND_THE_VIEW * np.ptp(view, axis=0).max():
            draw_width(feet, half * normal, text)
        else:
            layer.marks.append(style.note(f"{text}, far beyond this view"))
        if symbol == "z" and line.margin:
            text = f"among the features, {twice}/‖w‖ = {style.number(2 * abs(line.margin))}"
            layer.marks.append(style.note(text))
    if "w" in shown:
        step = _NORMAL * normal / math.hypot(*normal / style.page_unit(ax, view))
        _, tip = labels.arrow(ax, view, feet, feet + step, "-|>", colour)
        labels.write(ax, f"{symbol} = {style.vector(line.z)}", np.clip(tip, *view), color=colour)
    if len(line.z) == 2 and ax.get_aspect() != 1:
        layer.marks.append(style.note("unequal scales skew the arrows"))


def _sample_labels(line: Line, shown: list[str]) -> dict[int, str]:
    """The label of each kept row that has one."""
    rows, texts = line.svm._kept_rows, {}
    for i, row in enumerate(rows if {"numbers", "alpha"} & set(shown) else []):
        parts = [str(row + 1)] if "numbers" in shown else []
        if "alpha" in shown and line.alpha is not None and (line.alpha[i] or len(rows) <= _FEW):
            parts.append(f"α = {_written(line.alpha[i])}")
        if parts:
            texts[i] = ": ".join(parts)
    if len(texts) > _MOST_LABELS:
        raise TooLargeError(
            f"show would label {len(texts):,} samples, past the limit of {_MOST_LABELS}. "
            "Draw fewer rows, or leave out 'numbers' and 'alpha'."
        )
    return texts


def _written(value: float | Fraction) -> str:
    """A short fraction as it is, and anything else in decimals."""
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10_000:
        return str(value).replace("-", "−")
    return style.number(float(value))
