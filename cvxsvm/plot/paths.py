"""The regularisation path: w, α, the support vectors and ν against C."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.markers import TICKUP
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import as_array, require
from cvxsvm.models import SVM, require_svm
from cvxsvm.plot import style
from cvxsvm.plot.lines import NEGLIGIBLE
from cvxsvm.reference.canonical import canonicalise
from cvxsvm.reference.path.full import FullPath, alpha_over_C, knots, path

# A straight piece is curved on a logarithmic axis, so it is drawn through this many values of C.
# Each knot is drawn too, unless there are more than that.
_STEPS = 400
# The view goes this factor beyond the first and the last breakpoint.
_BEYOND = 4
# An α this near to a bound, relative to the largest α, may be off it only by rounding.
_ROUNDING = 1e-12
_KIND_COLOURS = ("0.93", style.GREEN, "0.35")


def weight_path(
    svm: SVM,
    Cs: Iterable[float],
    *,
    ax: Axes | None = None,
    feature_names: Iterable[Any] | None = None,
) -> Axes:
    """Draw each weight on the inputs, z = Aᵀw, against C. With no A, z is w.

    The six weights that grow largest are named, and any others are grey.

    Args:
        svm: A problem with no kernel, in any number of dimensions.
        Cs: The finite values of C to solve at.
        ax: Where to draw. The default is a new figure.
        feature_names: A name for each column of X.
    """
    if require_svm(svm).kernel is not None:
        raise NotApplicableError("With a kernel, w is not formed. Use plot.support_path.")
    Cs = _ascending(Cs)
    Z = np.array([solution.z for solution in path(svm, Cs)])
    return style.legend(*_draw_weights(svm, Cs, Z, feature_names, ax))


def _draw_weights(
    svm: SVM, Cs: np.ndarray, Z: np.ndarray, feature_names: Iterable[Any] | None, ax: Axes | None
) -> tuple[Axes, list[Artist]]:
    """Draw each column of Z against C, and give the artists that the legend is to list."""
    symbol = "z" if svm._is_mapped else "w"
    default = [style.subscripted(f"{symbol}{j + 1}") for j in range(Z.shape[1])]
    labels = style.names(feature_names, default, "feature_names")
    named = np.sort(np.argsort(-np.abs(Z).max(axis=0))[: len(style.COLOURS)])
    ax = style.axes(ax, "C", f"weight {symbol}")
    others = ax.plot(Cs, np.delete(Z, named, axis=1), color="0.8", lw=0.8, label="the others")
    return ax, [*_draw_curves(ax, Cs, Z.T[named], [labels[j] for j in named]), *others[:1]]


def _draw_curves(ax: Axes, Cs: np.ndarray, curves: np.ndarray, labels: list[str]) -> list[Artist]:
    """Each against a logarithmic C, with about a dozen markers."""
    handles: list[Artist] = []
    for k, (curve, label) in enumerate(zip(curves, labels, strict=True)):
        look: dict[str, Any] = style.series(k) | {"ms": 4.5, "markevery": len(Cs) // 12 + 1}
        handles += ax.plot(Cs, curve, label=label, **look)
    ax.set_xscale("log")
    return handles


def _kind_names(svm: SVM) -> tuple[str, str, str]:
    """The three kinds of row at a finite C, whatever the problem's own C is."""
    cap = "C" if svm.sample_weight is None else "Cs"
    return "none: α = 0", f"free: 0 < α < {cap}", f"bound: α = {cap}"


def support_path(svm: SVM, Cs: Iterable[float], *, ax: Axes | None = None) -> Axes:
    """Draw the number of support vectors against C: all, free (0 < α < C) and bound (α = C).

    Args:
        svm: Any problem.
        Cs: The finite values of C to solve at.
        ax: Where to draw. The default is a new figure.
    """
    Cs = _ascending(Cs)
    kinds = np.array([solution.kinds for solution in path(svm, Cs)])
    counts = np.sum([kinds != "none", kinds == "free", kinds == "bound"], axis=2)
    ax = style.axes(ax, "C", "support vectors")
    handles = _draw_curves(ax, Cs, counts, ["all: α > 0", *_kind_names(svm)[1:]])
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    return style.legend(ax, handles)


def _ascending(Cs: Iterable[float]) -> np.ndarray:
    values = as_array(list(Cs) if isinstance(Cs, Iterable) else [], "Cs")
    if values.ndim != 1 or not values.size:
        raise InputError("Cs must be a list of at least one value of C.")
    return np.sort(values)


def full_path(
    path: FullPath,
    *,
    show: str = "w",
    ax: Axes | None = None,
    feature_names: Iterable[Any] | None = None,
) -> Axes:
    """Draw a full path against C, with a tick at each breakpoint.

    Args:
        path: What ``cvxsvm.full_path`` returned.
        show: ``"w"`` for the weights on the inputs, which a kernel does not have. ``"alpha"`` for
            each row's α as a share of its bound, ``"kinds"`` for each row's kind, or ``"nu"``.
        ax: Where to draw. The default is a new figure.
        feature_names: A name for each column of X, with ``"w"``.
    """
    require(path, FullPath, "Expected cvxsvm.full_path(svm)")
    others = {"alpha": _alphas, "kinds": _kinds, "nu": _nu}
    if not isinstance(show, str) or show not in ("w", *others):
        raise InputError(f"show must be 'w', 'alpha', 'kinds' or 'nu', not {show!r}.")
    Cs = _values_of_C(path)
    ax, handles = _w(path, Cs, ax, feature_names) if show == "w" else others[show](path, Cs, ax)
    ax.set(xscale="log", xlim=Cs[[0, -1]])
    if path.breakpoints.size:
        # Each tick points up, out of the axes.
        look: dict[str, Any] = {"marker": TICKUP, "mew": 0.6, "ls": "", "clip_on": False}
        top, along = np.ones_like(path.breakpoints), ax.get_xaxis_transform()
        handles += ax.plot(path.breakpoints, top, "k", transform=along, label="breakpoints", **look)
    return style.legend(ax, handles)


def _values_of_C(path: FullPath) -> np.ndarray:
    high = path.max_C
    if high == math.inf:
        high = _BEYOND * (path.breakpoints.max(initial=0) or 1)
    low = path.breakpoints.min(initial=high / _BEYOND) / _BEYOND
    inside = knots(path)[(low < knots(path)) & (knots(path) < high)]
    return np.union1d(np.geomspace(low, high, _STEPS), inside if len(inside) <= _STEPS else [])


def _w(
    path: FullPath, Cs: np.ndarray, ax: Axes | None, feature_names: Iterable[Any] | None
) -> tuple[Axes, list[Artist]]:
    if path.svm.kernel is not None:
        raise NotApplicableError("With a kernel, w is not formed. Show 'alpha', 'kinds' or 'nu'.")
    solved = Cs if len(path.breakpoints) > _STEPS else np.union1d(path.breakpoints, Cs[[0, -1]])
    Z = np.array([path.at(C).z for C in solved])
    Z = np.transpose([np.interp(Cs, solved, weight) for weight in Z.T])
    return _draw_weights(path.svm, Cs, Z, feature_names, ax)


def _share_of_cap(path: FullPath, Cs: np.ndarray) -> np.ndarray:
    """α/(C·s), with a row for each row that has a weight, and a column for each C."""
    rows = path.svm._kept_rows
    return np.transpose([alpha_over_C(path, C)[rows] / path.svm._weights[rows] for C in Cs])


def _kinds_at(path: FullPath, Cs: np.ndarray) -> np.ndarray:
    """0 for none, 1 for free and 2 for bound, laid out as in ``_share_of_cap``.

    A row's score moves by ‖φᵢ‖² for each unit of its α, so a tiny α matters on a far row. An α
    counts as on a bound only if moving it there would also leave that score as it is.
    """
    svm, share = path.svm, _share_of_cap(path, Cs)
    lengths = canonicalise(svm).programme.features.squared_lengths
    effect = np.outer(svm._weights[svm._kept_rows] * lengths, Cs)
    gaps = np.array([share, 1 - share])
    none, bound = (gaps <= _ROUNDING * share.max(axis=0)) & (gaps * effect <= NEGLIGIBLE)
    return 1 + bound - none


def _alphas(path: FullPath, Cs: np.ndarray, ax: Axes | None) -> tuple[Axes, list[Artist]]:
    svm, share = path.svm, _share_of_cap(path, Cs)
    ax = style.axes(ax, "C", "α / C" if svm.sample_weight is None else "α / (C·s)")
    handles: list[Artist] = []
    for k, (sign, label) in enumerate(zip((-1, 1), svm.classes.tolist(), strict=True)):
        curves = [np.column_stack([Cs, row]) for row in share[svm.y[svm._kept_rows] == sign]]
        lines = LineCollection(curves, colors=style.COLOURS[k], linestyles=("-", "--")[k])
        lines.set(label=f"class {label}", linewidth=np.clip(40 / len(share), 0.4, 1.5))
        handles.append(ax.add_collection(lines))
    ax.set_ylim(-0.04, 1.04)
    return ax, handles


def _kinds(path: FullPath, Cs: np.ndarray, ax: Axes | None) -> tuple[Axes, list[Artist]]:
    kinds = _kinds_at(path, np.sqrt(Cs[:-1]) * np.sqrt(Cs[1:]))
    ax = style.axes(ax, "C", "rows, by how long they hold weight")
    ranked, colours = np.argsort(-kinds.sum(axis=1), kind="stable"), ListedColormap(_KIND_COLOURS)
    mesh = ax.pcolormesh(Cs, np.arange(len(kinds) + 1), kinds[ranked], cmap=colours, vmin=0, vmax=2)
    mesh.set(rasterized=True, gid="kinds")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    drawn = np.unique(kinds[:, np.diff(np.log(Cs)) > NEGLIGIBLE])  # a tie can leave a sliver
    return ax, [Patch(facecolor=_KIND_COLOURS[k], label=_kind_names(path.svm)[k]) for k in drawn]


def _nu(path: FullPath, Cs: np.ndarray, ax: Axes | None) -> tuple[Axes, list[Artist]]:
    """ν, between the share of bound rows and the share of support vectors (theorem 18)."""
    kinds, s = _kinds_at(path, Cs), path.svm._weights[path.svm._kept_rows]
    support, nu, bound = s @ np.array([kinds > 0, _share_of_cap(path, Cs), kinds == 2]) / s.sum()
    ax = style.axes(ax, "C", "ν, and shares of the rows")
    handles: list[Artist] = [
        *ax.plot(Cs, support, "--", color=style.BLUE, label="support: α > 0"),
        *ax.plot(Cs, nu, "k-", label="ν = Σα / nC"),
        *ax.plot(Cs, bound, ":", color=style.VERMILION, label=_kind_names(path.svm)[2]),
    ]
    ax.set_ylim(bottom=0)
    return ax, handles
