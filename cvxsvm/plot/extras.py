"""What ``boundary`` adds on request: w, the margin's width, and each sample's number and α."""

import math
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes

from cvxsvm._base.errors import NotApplicableError, TooLargeError
from cvxsvm.models import SVR, OneClass, base
from cvxsvm.models.base import Model
from cvxsvm.plot import arrows, labels, scene, style
from cvxsvm.plot.layers import Layer
from cvxsvm.plot.lines import Line

NAMES = ("w", "width", "numbers", "alpha")

# With more samples than this, α = 0 is said once, in the legend.
_FEW = 12
_MOST_LABELS = 200
# The view grows to hold the slab, unless that is this many times as wide as the samples.
_TOO_WIDE = 4
# An arrow this many times as long as the view would show no head, so its width is only written.
_BEYOND_THE_VIEW = 100
# An arrow stands at the clearest of this many places along the line.
_PLACES = 81


def check(svm: Model, line: Line, shown: list[str]) -> None:
    """Refuse what this line cannot show, before anything is drawn."""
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
    if (count := len(_texts(svm, line, shown))) > _MOST_LABELS:
        raise TooLargeError(
            f"show would label {count:,} samples, past the limit of {_MOST_LABELS}. "
            "Draw fewer rows, or leave out 'numbers' and 'alpha'."
        )


def extent(svm: Model, line: Line, shown: list[str]) -> np.ndarray:
    """The ends of the slab's width near the middle of the samples, if the view is to hold them."""
    points = scene.points_of(svm)
    if "width" in shown and line.z is not None and not isinstance(svm, SVR):
        z, middle = _on_page(line.z), (points.min(axis=0) + points.max(axis=0)) / 2
        rises = np.array([-1, 1]) * line.reach - line.score(middle[None, : len(line.z)])
        if np.abs(rises).max() < _TOO_WIDE * np.abs(z) @ np.ptp(points, axis=0):
            return middle + np.outer(rises / math.hypot(*z), z / math.hypot(*z))
    return points[:0]


def draw(
    ax: Axes, view: np.ndarray, layer: Layer, svm: Model, line: Line, shown: list[str]
) -> None:
    colour = layer.pen.colour
    if isinstance(svm, SVR) and "width" in shown and line.reach:
        x = np.linspace(view[0, 0], view[1, 0], _PLACES)
        middles, text = np.column_stack([x, line.score(x[:, None])]), style.number(2 * line.reach)
        arrows.draw_width(ax, view, middles, np.array([0, line.reach]), f"2ε = {text}", colour)
    elif line.z is not None and 0 in layer.levels.vertices and {"w", "width"} & set(shown):
        _draw_arrows(ax, view, layer, line, line.z, "z" if base.is_mapped(svm) else "w", shown)
    points, texts = scene.points_of(svm), _texts(svm, line, shown)
    for i, text in texts.items():
        labels.write(
            ax, text, points[i], gid="sample", color=colour if "alpha" in shown else "black"
        )
    if "alpha" in shown and len(points) > _FEW and not np.all(line.alpha):
        layer.marks.append(style.note("α = 0 where not given"))


def _draw_arrows(
    ax: Axes,
    view: np.ndarray,
    layer: Layer,
    line: Line,
    slope: np.ndarray,
    symbol: str,
    shown: list[str],
) -> None:
    """Those of a straight boundary, whose normal is ``slope``."""
    z, colour, curve = _on_page(slope), layer.pen.colour, layer.levels.vertices[0]
    feet, norm = np.linspace(curve[0], curve[-1], _PLACES), math.hypot(*z)  # z @ z may underflow
    twice = "2|ρ|" if line.reach < 0 else "2" + line.words.rho.strip("1")
    if "width" in shown and line.reach:
        half = abs(line.reach) / norm
        text = f"{twice}/‖{symbol}‖ = {style.number(2 * half)}"
        if half < _BEYOND_THE_VIEW * np.ptp(view, axis=0).max():
            arrows.draw_width(ax, view, feet, half * (z / norm), text, colour)
        else:
            layer.marks.append(style.note(f"{text}, far beyond this view"))
        if symbol == "z" and line.margin:
            text = f"among the features, {twice}/‖w‖ = {style.number(2 * abs(line.margin))}"
            layer.marks.append(style.note(text))
    if "w" in shown:
        arrows.draw_normal(ax, view, feet, z / norm, f"{symbol} = {style.vector(slope)}", colour)
    if len(slope) == 2 and ax.get_aspect() != 1:
        layer.marks.append(style.note("unequal scales skew the arrows"))


def _on_page(z: np.ndarray) -> np.ndarray:
    return np.pad(z, (0, 2 - len(z)))


def _texts(svm: Model, line: Line, shown: list[str]) -> dict[int, str]:
    """The label of each kept row that has one."""
    rows, texts = base.kept_rows(svm), {}
    for i, row in enumerate(rows if {"numbers", "alpha"} & set(shown) else []):
        parts = [str(row + 1)] if "numbers" in shown else []
        if "alpha" in shown and line.alpha is not None and (line.alpha[i] or len(rows) <= _FEW):
            parts.append(f"α = {_written(line.alpha[i])}")
        if parts:
            texts[i] = ": ".join(parts)
    return texts


def _written(value: float | Fraction) -> str:
    """A short fraction as it is, and anything else in decimals."""
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10_000:
        return str(value).replace("-", "−")
    return style.number(float(value))
