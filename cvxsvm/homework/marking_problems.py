"""The small problems that ``mark`` sets.

They were found by a search over small grids. Each is off centre with unequal classes, has two or
more rows with α well inside its box, and has no other row near the margin. So the usual slips move
the scores far, the usual recipe for b works, and simple methods converge. The first soft one is
separable, so that a solver that has lost the bound α ≤ C still returns an answer. Most hard ones
have an α above 1, so that a soft margin at a default C does not pass for a hard one.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from cvxsvm import kernels
from cvxsvm._base.errors import InputError, NotSeparableError
from cvxsvm.models.svm import SVM
from cvxsvm.reference.optimum import optimum

# C, then the labels, then each column of X.
_SOFT: list[tuple[Any, ...]] = [
    (2.0, "-++-+++", [0.5, 1, 0, 0.5, 1, 1, 0], [0.5, 0, 1.5, 0, 1.5, 2, 2]),
    (1.5, "++-++-+-", [0.5, 0, 1.5, -0.5, 1, 1.5, 0, 0.5], [0, 0.5, 0, -0.5, -2, -0.5, 0, -1]),
    (2.0, "-++++-+-", [-1, 0.5, -1.5, -0.5, -2, -1, 0, -2], [1, -1, -0.5, 0, -0.5, 2, 0, -1]),
    (
        2.0,
        "+-++-+----",
        [0.5, 0.5, 0, 0, 1.5, -1, 0, 0.5, -0.5, -1],
        [-0.5, -1.5, -0.5, -1, -1.5, -1, 0, 0, -2, -0.5],
        [0, 0, 1, 2, -1.5, 2, 1, 0, 1, 0],
    ),
    (
        0.25,
        "++++-+-+-+-",
        [-1, 4, -3, 1, 0, -2, -3, -2, 2, 0, 2],
        [0, -1, 0, -2, 2, -2, 2, -1, 4, 3, 2],
    ),
]
_HARD: list[tuple[Any, ...]] = [
    (math.inf, "++--+", [0.5, 0.5, 0.75, 0, 0.5], [0, 0.25, -0.5, -1, 0.75]),
    (math.inf, "-+++-", [-1, 0.25, 0, -0.5, -0.5], [0, 0, 0.75, 0.25, -0.5]),
    (math.inf, "++++-+-", [-1, -0.5, -1, -1, 0.5, -0.5, 0.5], [-1, -1, -0.5, -2, 0.5, -1.5, -0.5]),
    (
        math.inf,
        "++++-+--",
        [1, -1, -1, 0, -3, 0, -2, -2],
        [0, 0, 2, 2, 4, 2, 4, 3],
        [0, 1, 1, 2, -1, 0, -1, -2],
    ),
]

# A kernel or a missing bias changes which C suits the points, so these factors are tried in turn.
# The RBF kernel's features are short, so it starts higher.
_FACTORS_ON_C = (1, 2, 4, 0.5, 8, 0.25, 0.1, 0.03, 0.01)
_FACTORS_FOR_RBF = (4, 2, 8, 1, 16)

# The mean of γ‖x‖² at which the Gram matrix is neither flat nor diagonal, by kernel.
_SPREAD = {kernels.RBF: 1.0, kernels.Polynomial: 0.5}


def problems(kernel: Callable[..., Any] | None, *, hard: bool, bias: bool) -> list[SVM]:
    """The problems for one task, smallest first."""
    found = []
    for C, signs, *columns in _HARD if hard else _SOFT:
        y = [1 if sign == "+" else -1 for sign in signs]
        X = np.array(columns, dtype=float).T
        if kernel is None and not bias:  # a plane through the origin could make nothing of them
            X = np.column_stack([X, np.ones(len(y))])
        svm = SVM(X * _scale(X, kernel), y, C=C, kernel=kernel, bias=bias)
        with suppress(NotSeparableError):
            found.append(_with_telling_C(svm))
    if not found:
        raise InputError(f"{kernel!r} separates none of the problems. Mark with hard=False.")
    return found


def _scale(X: np.ndarray, kernel: Any) -> float:
    """A power of two, so that the numbers stay short."""
    if type(kernel) not in _SPREAD:
        return 1.0
    seen = X - X.mean(axis=0) if type(kernel) is kernels.RBF else X
    spread = kernel.gamma * np.sum(seen**2) / len(X)
    return 2.0 ** round(math.log2(_SPREAD[type(kernel)] / spread) / 2)


def _with_telling_C(svm: SVM) -> SVM:
    """The problem at a C that gives every kind of row, and an α well inside the box."""
    if math.isinf(svm.C):
        optimum(svm)
        return svm

    def merit(problem: SVM) -> list[np.bool_]:
        shares = optimum(problem).alpha / problem.C
        inside = np.sum((shares > 0.1) & (shares < 0.9))
        return [inside >= 1, np.sum(shares == 1) >= 1, inside >= 2, np.sum(shares == 0) >= 2]

    tried = []
    for factor in _FACTORS_FOR_RBF if type(svm.kernel) is kernels.RBF else _FACTORS_ON_C:
        tried.append(svm.replace(C=svm.C * factor))
        if all(merit(tried[-1])):
            break
    return max(tried, key=merit)
