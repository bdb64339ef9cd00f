"""Pictures with no samples in them: losses, a comparison's errors, and a filter bank's images."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import require
from cvxsvm.equivalence.comparison import Comparison, Row
from cvxsvm.kernels.filter_bank import FilterBank
from cvxsvm.models import Model, Solution, require_model
from cvxsvm.plot import lines, style

_LOSSES: dict[str, tuple[str, Callable[[np.ndarray], np.ndarray]]] = {
    "zero_one": ("0–1: 1 if yf ≤ 0", lambda t: 1.0 * (t <= 0)),
    "hinge": ("hinge: max(0, 1 − yf)", lambda t: np.maximum(0, 1 - t)),
    "squared_hinge": ("squared hinge: max(0, 1 − yf)²", lambda t: np.maximum(0, 1 - t) ** 2),
    "logistic": ("logistic: log₂(1 + exp(−yf))", lambda t: np.logaddexp(0, -t) / np.log(2)),
    # Any more than exp(300) would overflow, far out of view.
    "exponential": ("exponential: exp(−yf)", lambda t: np.exp(np.minimum(-t, 300))),
    "perceptron": ("perceptron: max(0, −yf)", lambda t: np.maximum(0, -t)),
}
# Each keeps its look whichever others are drawn, so that a picture can be built up over slides.
_LOOKS: dict[str, dict[str, Any]] = {
    "zero_one": {"color": "black", "lw": 1.6, "zorder": 3},
    "hinge": {"color": style.BLUE, "lw": 4, "zorder": 1.9},
    "squared_hinge": {"color": style.VERMILION, "lw": 2.4, "ls": (0, (4, 1.5))},
    "logistic": {"color": style.GREEN, "lw": 2.4, "ls": (0, (5, 1.2, 1, 1.2))},
    "exponential": {"color": "#882255", "lw": 2.4, "ls": (0, (1, 1))},
    "perceptron": {"color": "0.45", "lw": 2.4, "ls": (0, (3, 1, 1, 1, 1, 1))},
}
# The least error that ``errors`` draws.
_FLOOR = 1e-16


def losses(
    *,
    show: Iterable[str] = ("zero_one", "hinge", "squared_hinge", "logistic"),
    ax: Axes | None = None,
) -> Axes:
    """Draw what a sample costs under the hinge and its neighbours, against its yf(x).

    The logistic loss is in bits. So all but the perceptron's pass through (0, 1), and bound the
    0–1 loss from above.

    Args:
        show: Any of ``"zero_one"``, ``"hinge"``, ``"squared_hinge"``, ``"logistic"``,
            ``"exponential"`` and ``"perceptron"``.
        ax: Where to draw. The default is a new figure.
    """
    names = style.chosen(show, _LOSSES, "show")
    if not names:
        raise InputError("show must name at least one loss, such as 'hinge'.")
    ax = style.axes(ax, "yf(x)", "loss")
    left, right = style.fit_view(ax, np.array([[-2, 0.1], [2.5, 3.6]]), equal=False)[:, 0]
    corners = np.clip([0, np.finfo(float).tiny, 1], left, right)
    t = np.union1d(np.linspace(left, right, 400), corners)
    handles: list[Artist] = []
    for name in names:
        label, loss = _LOSSES[name]
        handles += ax.plot(t, loss(t), label=label, gid=name, **_LOOKS[name])
    ax.grid(color="0.9")
    ax.set_axisbelow(True)
    return style.legend(ax, style.in_sight(ax, handles))


def errors(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw each row's relative error, abs(value/optimum − 1), beside the tolerance.

    An error below 1e-16 is drawn there. A hollow marker is a row that differs, which it can do
    in w or b even when its value is right. Rows with no value are noted after the name.

    Args:
        comparison: The result of ``compare``.
        ax: Where to draw. The default is a new figure.
    """
    groups = require(comparison, Comparison, "comparison must come from cvxsvm.compare")._groups
    ax = style.axes(ax, "relative error in the optimal value", "formulation")
    handles: list[Artist] = []
    for k, rows in enumerate(zip(*groups, strict=True)):
        error = np.maximum([np.nan if row.error is None else row.error for row in rows], _FLOOR)
        height = np.arange(len(rows)) + 0.6 * ((k + 0.5) / len(groups[0]) - 0.5)
        agrees = np.array([row.verdict == "agrees" for row in rows])
        look: dict[str, Any] = style.series(k) | {"ms": 4.5, "ls": ""}
        filled = ax.plot(error[agrees], height[agrees], label=rows[0].solver, **look)
        ax.plot(error[~agrees], height[~agrees], fillstyle="none", **look)
        handles += filled if np.isfinite(error).any() else []
    handles.append(ax.axvline(comparison.tol, color="k", ls="--", lw=0.9, label="tolerance"))
    valued = [row for row in comparison.rows if row.error is not None and np.isfinite(row.error)]
    if hollow := {row.verdict for row in valued} - {"agrees"}:
        label = "hollow: " + " or ".join(sorted(hollow))
        handles += ax.plot([], [], "o", color="0.3", fillstyle="none", label=label)
    found = [row.error or 0 for row in valued]
    ax.set_xlim(min(_FLOOR, comparison.tol) / 5, max([comparison.tol * 10, *found]) * 10)
    ax.set(xscale="log", ylim=(len(groups) - 0.5, -0.5))
    ax.set_yticks(range(len(groups)), [_name_and_notes(group) for group in groups], **style.LITERAL)
    ax.hlines(np.arange(1, len(groups)) - 0.5, *ax.get_xlim(), color="0.9", lw=0.8)
    return style.legend(ax, handles)


def _name_and_notes(group: tuple[Row, ...]) -> str:
    missing = [row for row in group if row.error is None]
    if len(missing) == len(group):
        notes = sorted({row.verdict for row in missing})
    else:
        notes = [f"{row.solver} {row.verdict}" for row in missing]
    return group[0].formulation + (f" ({', '.join(notes)})" if notes else "")


def spectrum(bank: FilterBank, *, ax: Axes | None = None) -> Axes:
    """Draw S(ω) = Σⱼ|ĝⱼ(ω)|², the eigenvalues of AᵀA, with the zero frequency in the middle.

    A template pays 1/S(ω) for its energy at ω, so the bright frequencies are the cheap ones.

    Args:
        bank: The filter bank.
        ax: Where to draw. The default is a new figure.
    """
    require(bank, FilterBank, "bank must be a cvxsvm.FilterBank")
    (top, bottom), (left, right) = (
        (np.array([0, size]) - size // 2 - 0.5) / size for size in bank.shape
    )
    ax = style.axes(ax, "frequency across (cycles a pixel)", "frequency down (cycles a pixel)")
    shifted = np.fft.fftshift(bank.spectrum)
    image = ax.imshow(shifted, cmap="viridis", vmin=0, extent=(left, right, bottom, top))
    return _with_colour_bar(ax, image, "spectrum S(ω)")


def template(svm: Model, solution: Solution | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw z = Aᵀw as an image. The score of an image x is zᵀx + b.

    Red pixels raise the score, and so speak for the second class. Blue ones lower it.

    Args:
        svm: A problem whose A is a ``FilterBank``, with no kernel. For plain pixels, use the
            bank ``FilterBank([[[1]]], shape)``, which is the identity.
        solution: What to draw. The default is the optimum.
        ax: Where to draw. The default is a new figure.
    """
    bank = require_model(svm).A
    if not isinstance(bank, FilterBank):
        raise InputError(
            "plot.template takes the shape of the images from a FilterBank. Give the model one "
            "as A: FilterBank([[[1]]], shape) is the identity."
        )
    z = lines.solved(svm, solution).z.reshape(bank.shape)
    reach = np.abs(z).max() or 1
    ax = style.axes(ax, "pixel column", "pixel row")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    return _with_colour_bar(ax, ax.imshow(z, cmap="RdBu_r", vmin=-reach, vmax=reach), "template z")


def _with_colour_bar(ax: Axes, image: AxesImage, label: str) -> Axes:
    """Add a colour bar, which is the legend of an image."""
    image.set_interpolation("nearest")
    if 1 in image.get_size():  # a signal would be a sliver
        ax.set_aspect("auto")
    ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.05, 1)), label=label)
    return ax
