"""The numbers of an answer key: the optimum, and the KKT conditions row by row."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm import kernels
from cvxsvm.errors import NotApplicableError, TooLargeError
from cvxsvm.features.rank import gram_factor
from cvxsvm.homework.uniqueness import another_alpha
from cvxsvm.reference.exact import exact
from cvxsvm.reference.optimum import optimum, reference
from cvxsvm.svm import SVM

# In floats, a row is on the margin when its yf is this near to 1. The reference's gap is 1e-9.
_ON_MARGIN = 1e-9


@dataclass(frozen=True, eq=False, kw_only=True)
class Conditions:
    """An optimum, all in ``Fraction`` objects or all in floats.

    ``yf`` is at the middle of ``b_interval``. ``other_alpha`` is a second optimal α, if there is
    one. ``gap`` is None for fractions.
    """

    objective: Any
    squared_norm: Any
    w: np.ndarray | None
    z: np.ndarray | None
    b_interval: tuple[Any, Any]
    y: np.ndarray
    C: Any
    weights: np.ndarray
    alpha: np.ndarray
    other_alpha: np.ndarray | None
    yf: np.ndarray
    gap: float | None = None
    certified: bool = True

    @property
    def b(self) -> Any:
        return sum(self.b_interval) / 2

    @property
    def margin(self) -> float:
        return 1 / math.sqrt(self.squared_norm) if self.squared_norm else math.inf

    @cached_property
    def columns(self) -> dict[str, np.ndarray]:
        """The KKT table."""
        cost = _costs(self.weights, self.C)
        bound = np.where(self.alpha < cost, "free", "bound")
        return {
            "y": self.y,
            "α": self.alpha,
            "yf": self.yf,
            "ξ": np.where(self.yf < 1, 1 - self.yf, 0 * self.alpha),
            "μ": cost - self.alpha,
            "kind": np.where(self.alpha > 0, bound, "none"),
        }


def conditions(svm: SVM) -> Conditions:
    """In fractions where ``exact`` applies, and else from ``optimum``."""
    try:
        solution = exact(svm)
    except (NotApplicableError, TooLargeError):
        return _in_floats(svm)
    return _in_fractions(svm, solution)


def _in_fractions(svm: SVM, solution: Any) -> Conditions:
    from cvxsvm.reference import rational

    def read(values: Any) -> Any:
        return rational._fraction(rational.as_decimals(values))

    y, alpha = svm.y.astype(int), np.array(solution.alpha)
    A = None if svm.A is None else read(svm.A)
    F = read(svm.X) if A is None else read(svm.X) @ A.T
    w = None if svm.kernel is not None else np.array(solution.w)
    if svm._linear:
        scores = F @ ((y * alpha) @ F)
    else:
        G = rational.as_decimals(svm.X if A is None else svm.X @ svm.A.T)
        F = rational._fraction(rational._kernel_matrix(svm.kernel, G @ G.T))
        scores = F @ (y * alpha)
    weights, C = read(svm._weights), svm.C if math.isinf(svm.C) else read(svm.C)
    cost = _costs(weights, C)
    yf = y * (scores + solution.b)
    rows = np.flatnonzero((yf == 1) & (cost > 0))
    return Conditions(
        objective=solution.objective,
        squared_norm=(y * alpha) @ scores,
        w=w,
        z=None if w is None or A is None else A.T @ w,
        b_interval=solution.b_interval,
        y=y,
        C=C,
        weights=weights,
        alpha=alpha,
        other_alpha=_other_alpha(svm, alpha, cost, rows, F[rows] * Fraction(1)),
        yf=yf,
    )


def _in_floats(svm: SVM) -> Conditions:
    solution, y = optimum(svm), svm.y.astype(int)
    alpha, cost = solution.alpha, _costs(svm._weights, svm.C)
    yf = y * solution.decision_function(svm.X)
    on_margin = np.abs(yf - 1) <= _ON_MARGIN
    rows = np.flatnonzero((on_margin | (solution.kinds == "free")) & (cost > 0))
    explicit = svm.kernel is None
    return Conditions(
        objective=solution.objective,
        squared_norm=solution.margin**-2,
        w=solution.w if explicit else None,
        z=solution.z if explicit and svm.A is not None else None,
        b_interval=solution.b_interval,
        y=y,
        C=svm.C,
        weights=svm._weights,
        alpha=alpha,
        other_alpha=_other_alpha(svm, alpha, cost, *_rough_features(svm, rows)),
        yf=np.where(on_margin, 1, yf),
        gap=solution.gap,
        certified=solution.certified,
    )


def _costs(weights: np.ndarray, C: Any) -> np.ndarray:
    cost = weights.copy()
    cost[weights > 0] *= C  # a row of weight zero costs nothing, even when C = ∞
    return cost


def _rough_features(svm: SVM, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of the rows that might trade, and vectors that are dependent as their φ(x) are."""
    if not rows.size:
        return rows, np.zeros((0, 1))
    if kernels.separates_all(svm.kernel):
        # Distinct points have independent features, however near to singular K looks in floats.
        _, point, copies = np.unique(
            svm._kernel_inputs(svm.X[rows]), axis=0, return_inverse=True, return_counts=True
        )
        repeated = copies[point] > 1
        return rows[repeated], 1.0 * (point[repeated, None] == np.flatnonzero(copies > 1))
    frame = reference(svm).frame
    space = frame.instance.space.subset(np.searchsorted(frame.rows, rows))
    F = space.F if hasattr(space, "F") else gram_factor(space.gram())
    return rows, F / (np.abs(F).max() or 1)


def _other_alpha(
    svm: SVM, alpha: np.ndarray, cost: np.ndarray, rows: np.ndarray, features: np.ndarray
) -> np.ndarray | None:
    if svm.bias:
        features = np.column_stack([features, 1 + 0 * alpha[rows]])
    traded = another_alpha(features.T * svm.y[rows].astype(int), alpha[rows], cost[rows])
    if traded is None:
        return None
    other = alpha.copy()
    other[rows] = traded
    return other
