"""The numbers of an answer key: the optimum, its KKT conditions, and whether α is unique.

All optimal α give the same w and agree off the margin (theorem 9). So α + d is optimal too
exactly when it stays in the box, and d is a *trade* among the rows on the margin:

    Σ dᵢvᵢ = 0,   where vᵢ = yᵢ(φ(xᵢ), 1), or yᵢφ(xᵢ) without a bias.

A free αᵢ may move either way, and one at a bound only inwards. Arrays of ``Fraction`` objects
are decided exactly, and arrays of floats to within rounding.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm._base.errors import NotApplicableError, TooLargeError
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import separates_all
from cvxsvm.kernels.rank import KERNEL_ROUNDING, gram_factor, pivoted_qr
from cvxsvm.models import SVM
from cvxsvm.reference.exact import ExactSolution, exact
from cvxsvm.reference.kkt import costs, kkt_table
from cvxsvm.reference.optimum import optimum, reference

# In floats, a row is on the margin when its yf is this near to 1. The reference's gap is 1e-9.
_ON_MARGIN = 1e-9

# In floats, a sum of vectors of size 1 counts as zero below this: half of float64's digits, which
# is what a factor of a Gram matrix keeps.
_ZERO = 1e-8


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
        return kkt_table(self.y, self.alpha, self.yf, costs(self.weights, self.C))


def conditions(svm: SVM) -> Conditions:
    """In fractions where ``exact`` applies, and else from ``optimum``."""
    try:
        solution = exact(svm)
    except (NotApplicableError, TooLargeError):
        return _in_floats(svm)
    return exact_conditions(svm, solution)


def exact_conditions(svm: SVM, solution: ExactSolution) -> Conditions:
    from cvxsvm.qp.spaces.rational import RationalFeatures, as_decimals, as_fractions

    def read(values: Any) -> Any:
        return as_fractions(as_decimals(values))

    y, alpha, written = svm.y.astype(int), np.array(solution.alpha), svm._arguments
    s = read(svm._weights if svm.sample_weight is None else written["sample_weight"])
    C = svm.C if math.isinf(svm.C) else read(written["C"])
    space = svm._samples.represent_exactly(np.arange(len(y)), as_written=True)[0]
    point = space.combine(as_decimals(y * alpha))
    yf = y * (as_fractions(space.scores(point)) + solution.b)
    rows = np.flatnonzero((yf == 1) & (s > 0))
    # The rows of K are dependent exactly as the features are.
    features = space.M[rows] if isinstance(space, RationalFeatures) else space.gram()[rows][:, rows]
    w = None if svm.kernel is not None else np.array(solution.w)
    return Conditions(
        objective=solution.objective,
        squared_norm=as_fractions(space.squared_norm(point)),
        w=w,
        z=None if w is None or svm.A is None else w @ read(dense(written["A"])),
        b_interval=solution.b_interval,
        y=y,
        C=C,
        weights=s,
        alpha=alpha,
        other_alpha=_other_alpha(svm, alpha, costs(s, C), rows, as_fractions(features)),
        yf=yf,
    )


def _in_floats(svm: SVM) -> Conditions:
    solution, y = optimum(svm), svm.y.astype(int)
    alpha, cost = solution.alpha, costs(svm._weights, svm.C)
    yf = y * solution.decision_function(svm.X)
    on_margin = np.abs(yf - 1) <= _ON_MARGIN
    rows = np.flatnonzero((on_margin | (solution.kinds == "free")) & (cost > 0))
    explicit = svm.kernel is None
    return Conditions(
        objective=solution.objective,
        squared_norm=solution.margin**-2,
        w=solution.w if explicit else None,
        z=solution.z if explicit and svm._is_mapped else None,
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


def _rough_features(svm: SVM, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of the rows that might trade, and vectors that are dependent as their φ(x) are."""
    if not rows.size:
        return rows, np.zeros((0, 1))
    if separates_all(svm.kernel):
        # Distinct points have independent features, however near to singular K looks in floats.
        _, point, copies = np.unique(
            svm._samples.inputs(svm.X[rows]), axis=0, return_inverse=True, return_counts=True
        )
        repeated = copies[point] > 1
        return rows[repeated], 1.0 * (point[repeated, None] == np.flatnonzero(copies > 1))
    features = reference(svm).canonical.programme.features
    space = features.subset(np.searchsorted(svm._kept_rows, rows))
    F = gram_factor(space.gram()) if space.coordinates is None else dense(space.coordinates)
    return rows, F / (np.abs(F).max() or 1)


def _other_alpha(
    svm: SVM, alpha: np.ndarray, cost: np.ndarray, rows: np.ndarray, features: np.ndarray
) -> np.ndarray | None:
    """Another optimal α, or None. ``rows`` are those on the margin, and have these features."""
    own, cost = alpha[rows], cost[rows]
    if svm.bias:
        features = np.column_stack([features, 1 + 0 * own])
    inwards = np.where(own < cost, 1, -1)
    trade = _trade(features.T * svm.y[rows].astype(int) * inwards, free=(own > 0) & (own < cost))
    if trade is None:
        return None
    d, other = trade * inwards, alpha.copy()
    room = np.where(d < 0, own, cost - own)[d != 0] / np.abs(d[d != 0])
    other[rows] = own + d * (room.min() / 2)  # half way to the first bound
    return other


def _trade(V: np.ndarray, free: np.ndarray) -> np.ndarray | None:
    """A d ≠ 0 with Vd = 0 that is negative on free columns only, or None."""
    if not V.size:
        return None
    in_fractions = V.dtype == object
    basis, shares, rest = (_split_exactly if in_fractions else _split_roughly)(V, free)
    others = np.setdiff1d(np.arange(len(free)), basis)
    sizes = np.abs(rest[:, others]).max(axis=0, initial=0)
    in_span = free[others] | (sizes <= (0 if in_fractions else _ZERO))
    d = 0 * V[0]
    if in_span.any():  # one column trades with the basis alone
        d[others[in_span][0]] += 1
    elif others.size and (mixture := _mixture_at_zero(rest[:, others] / sizes)) is not None:
        d[others] = mixture / sizes
    else:
        return None
    d[basis] = -shares @ d
    return d if in_fractions else np.where(np.abs(d) > _ZERO * np.abs(d).max(), d, 0)


def _split_exactly(V: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A basis among the free columns; each column's shares of it; and what it has beyond it."""
    from flint import fmpq_mat

    from cvxsvm.qp.spaces.rational import as_fractions, as_stored

    order = np.argsort(~free, kind="stable")
    reduced, rank = fmpq_mat(as_stored(V[:, order]).tolist()).rref()
    echelon = as_fractions(np.array(reduced.tolist(), dtype=object)[:rank])
    pivots = order[np.argmax(echelon != 0, axis=1)]
    basis, echelon = pivots[free[pivots]], echelon[:, np.argsort(order)]
    return basis, echelon[: len(basis)], echelon[len(basis) :]


def _split_roughly(V: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same in floats."""
    V = V / (np.abs(V).max() or 1)
    kept, Q, R = pivoted_qr(V[:, free], KERNEL_ROUNDING)
    return np.flatnonzero(free)[kept], np.linalg.solve(R, Q.T @ V), V - Q @ (Q.T @ V)


def _mixture_at_zero(R: np.ndarray) -> np.ndarray | None:
    """Weights p ≥ 0, not all zero, with Rp = 0, or None if 0 is outside the columns' hull.

    Append a 1 to each column, and take the hard margin of these points through the origin. Its
    dual is max Σp − ½(Σp)² − ½‖Rp‖², whose optimum makes Rp vanish if any p can.
    """
    points = np.column_stack([R.T, np.ones(R.shape[1], dtype=int)])
    y = np.append(np.ones(len(points)), -1)  # an SVM needs two classes, so one point is mirrored
    svm = SVM(np.vstack([points, -points[0]]), y, C=math.inf, bias=False)
    in_fractions = R.dtype == object
    alpha = np.array((exact if in_fractions else optimum)(svm).alpha)
    alpha[0] += alpha[-1]
    return alpha[:-1] if np.abs(R @ alpha[:-1]).max() <= (0 if in_fractions else _ZERO) else None
