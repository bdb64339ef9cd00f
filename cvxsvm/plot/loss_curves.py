"""The hinge and its neighbours, as functions of a sample's yf."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from cvxsvm._base.errors import InputError
from cvxsvm.plot import style
from cvxsvm.plot.view import frame, in_sight

# Each keeps its look whichever others are drawn, so that a picture can be built up over slides.
_LOSSES: dict[str, tuple[str, Callable[[np.ndarray], np.ndarray], dict[str, Any]]] = {
    "zero_one": (
        "0–1: 1 if yf ≤ 0",
        lambda t: 1.0 * (t <= 0),
        {"color": "black", "lw": 1.6, "zorder": 3},
    ),
    "hinge": (
        "hinge: max(0, 1 − yf)",
        lambda t: np.maximum(0, 1 - t),
        {"color": style.BLUE, "lw": 4, "zorder": 1.9},
    ),
    "squared_hinge": (
        "squared hinge: max(0, 1 − yf)²",
        lambda t: np.maximum(0, 1 - t) ** 2,
        {"color": style.VERMILION, "ls": (0, (4, 1.5))},
    ),
    "logistic": (
        "logistic: log₂(1 + exp(−yf))",
        lambda t: np.logaddexp(0, -t) / np.log(2),
        {"color": style.GREEN, "ls": (0, (5, 1.2, 1, 1.2))},
    ),
    "exponential": (
        "exponential: exp(−yf)",
        lambda t: np.exp(np.minimum(-t, 300)),  # any more would overflow, far out of view
        {"color": "#882255", "ls": (0, (1, 1))},
    ),
    "perceptron": (
        "perceptron: max(0, −yf)",
        lambda t: np.maximum(0, -t),
        {"color": "0.45", "ls": (0, (3, 1, 1, 1, 1, 1))},
    ),
}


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
    left, right = frame(ax, np.array([[-2, 0.1], [2.5, 3.6]]), equal=False)[:, 0]
    corners = np.clip([0, np.finfo(float).tiny, 1], left, right)
    t = np.union1d(np.linspace(left, right, 400), corners)
    handles: list[Artist] = []
    for name in names:
        label, loss, look = _LOSSES[name]
        look = {"lw": 2.4} | look
        handles += ax.plot(t, loss(t), label=label, gid=name, **look)
    ax.grid(color="0.9")
    ax.set_axisbelow(True)
    return style.legend(ax, in_sight(ax, handles))
