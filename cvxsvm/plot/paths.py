"""The weights and the support vectors along a path in C."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import as_array
from cvxsvm.models.base import is_mapped
from cvxsvm.models.svm import SVM, require_svm
from cvxsvm.plot import style
from cvxsvm.reference.path.full import path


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
    labels, Cs = weight_names(svm, feature_names), _ascending(Cs)
    Z = np.array([solution.z for solution in path(svm, Cs)])
    return style.legend(*draw_weights(svm, np.array(Cs), Z, labels, ax))


def weight_names(svm: SVM, feature_names: Iterable[Any] | None) -> list[str]:
    d = svm._samples.X.shape[1]
    default = [style.subscripted(f"{_symbol(svm)}{j + 1}") for j in range(d)]
    return style.names(feature_names, default, "feature_names")


def draw_weights(
    svm: SVM, Cs: np.ndarray, Z: np.ndarray, labels: list[str], ax: Axes | None
) -> tuple[Axes, list[Artist]]:
    """Draw each column of Z against C, and give the artists that the legend is to list."""
    named = np.sort(np.argsort(-np.abs(Z).max(axis=0))[: len(style.COLOURS)])
    ax = style.axes(ax, "C", f"weight {_symbol(svm)}")
    others = ax.plot(Cs, np.delete(Z, named, axis=1), color="0.8", lw=0.8, label="the others")
    handles: list[Artist] = []
    for k, j in enumerate(named):
        handles += ax.plot(
            Cs, Z[:, j], label=labels[j], markevery=len(Cs) // 12 + 1, **style.series(k)
        )
    ax.set_xscale("log")
    return ax, [*handles, *others[:1]]


def kind_names(svm: SVM) -> tuple[str, str, str]:
    """The three kinds of row at a finite C, whatever the problem's own C is."""
    cap = "C" if svm.sample_weight is None else "Cs"
    return "none: α = 0", f"free: 0 < α < {cap}", f"bound: α = {cap}"


def _symbol(svm: SVM) -> str:
    return "z" if is_mapped(svm) else "w"


def support_path(svm: SVM, Cs: Iterable[float], *, ax: Axes | None = None) -> Axes:
    """Draw the number of support vectors against C: all, free (0 < α < C) and bound (α = C).

    Args:
        svm: Any problem.
        Cs: The finite values of C to solve at.
        ax: Where to draw. The default is a new figure.
    """
    Cs = _ascending(Cs)
    kinds = np.array([solution.kinds for solution in path(svm, Cs)])
    _, free, bound = kind_names(svm)
    counted = {
        "all: α > 0": kinds != "none",
        free: kinds == "free",
        bound: kinds == "bound",
    }
    ax = style.axes(ax, "C", "support vectors")
    handles: list[Artist] = []
    for k, (label, rows) in enumerate(counted.items()):
        handles += ax.plot(
            Cs, rows.sum(axis=1), label=label, markevery=len(Cs) // 12 + 1, **style.series(k)
        )
    ax.set_xscale("log")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    return style.legend(ax, handles)


def _ascending(Cs: Iterable[float]) -> list[float]:
    values = as_array(list(Cs) if isinstance(Cs, Iterable) else [], "Cs")
    if values.ndim != 1 or not values.size:
        raise InputError("Cs must be a list of at least one value of C.")
    return sorted(values.tolist())
