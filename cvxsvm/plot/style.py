"""What every picture shares: colours, markers, axes and the legend."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec

from cvxsvm.errors import InputError

# Okabe and Ito's palette, which survives colour blindness. Shapes repeat what the colours say.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
BLUE, VERMILION, GREEN, PURPLE = COLOURS[:4]
MARKERS = ("o", "^", "s", "D", "v", "P")

# For any text that a user wrote, so that a dollar sign starts no formula.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}

_SHAPE = np.array([1.25, 1])


def axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """The given axes or new ones, labelled, in a figure that leaves room for the legend."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure().add_subplot()
    figure = ax.figure.figure
    if figure.get_layout_engine() is None and _is_one_grid(figure):
        figure.set_layout_engine("compressed")
    ax.set_xlabel(xlabel, **LITERAL)
    ax.set_ylabel(ylabel, **LITERAL)
    return ax


def _is_one_grid(figure: Figure) -> bool:
    """Whether a layout engine can take over. A colour bar made without one would break it."""
    grids = {ax.get_gridspec() for ax in figure.axes}
    return len(grids) == 1 and isinstance(grids.pop(), GridSpec)


def legend(ax: Axes, handles: Sequence[Artist]) -> Axes:
    """List the artists by their labels, below the axes, where no data can be covered."""
    labels = [str(handle.get_label()) for handle in handles]
    box = ax.legend(
        handles,
        [" "] * len(handles),  # Matplotlib may drop a label that starts with an underscore
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4.6,
        ncols=int(np.clip(72 // (max(map(len, labels)) + 6), 1, 3)),
        columnspacing=1.2,
        fontsize="small",
        frameon=False,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set(text=label, **LITERAL)
    for key in box.legend_handles:
        if isinstance(key, PathCollection):  # the markers of a crowd are too small to read
            key.set_sizes(np.maximum(key.get_sizes(), 25))
    return ax


def subscripted(name: str) -> str:
    """The name with its digits lowered, as in x₁."""
    return name.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def series(k: int) -> dict[str, Any]:
    """The colour and marker of the k-th of several curves."""
    return {"color": COLOURS[k % len(COLOURS)], "marker": MARKERS[k % len(MARKERS)], "ms": 4.5}


def names(given: Iterable[Any] | None, default: Sequence[Any], argument: str) -> list[str]:
    """The user's names as text, as many as there are defaults."""
    if given is None:
        return [str(name) for name in default]
    several = isinstance(given, Iterable) and not isinstance(given, str)
    found = [str(name) for name in (given if several else [given])]
    if len(found) != len(default):
        raise InputError(f"{argument} must hold {len(default)} name(s), not {len(found)}.")
    return found


def frame(ax: Axes, points: np.ndarray, *, equal: bool) -> np.ndarray:
    """Fit the view around the points, and return its lower and upper corners as two rows."""
    low, high = points.min(axis=0), points.max(axis=0)
    span = high - low
    if equal:  # one shape for every box, so that panels line up
        span = _SHAPE * np.max(span / _SHAPE)
    span = np.where(span > 0, span, np.maximum(np.abs(low), 1))
    view = (low + high) / 2 + np.outer([-0.58, 0.58], span)
    ax.set(xlim=view[:, 0], ylim=view[:, 1], aspect="equal" if equal else "auto")
    return view
