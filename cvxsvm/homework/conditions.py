"""The numbers of an answer key: the optimum, its KKT conditions, and whether α is unique.

All optimal α give the same w and agree off the margin (theorem 9). So α + d is optimal too
exactly when it stays in the box, and d is a *trade* among the rows on the margin:

    Σ dᵢvᵢ = 0,   where vᵢ = yᵢ(φ(xᵢ), 1), or yᵢφ(xᵢ) without a bias.

A free αᵢ may move either way, and one at a bound only inwards. The active set decides whether there
is a trade: exactly in fractions, and to within rounding in floats.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm._base.errors import NotApplicableError, TooLargeError
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import separates_all
from cvxsvm.models import SVM
from cvxsvm.qp.active_set import Unbounded, polish
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import GramSpace
from cvxsvm.qp.spaces.protocol import Space
from cvxsvm.qp.spaces.rational import as_decimals, as_fractions
from cvxsvm.qp.spaces.sparse import SparseSpace
from cvxsvm.qp.warm_starts.plans import pivot_allowance
from cvxsvm.reference.exact import ExactSolution, exact
from cvxsvm.reference.optimum import optimum, reference
from cvxsvm.reference.report import costs, kkt_table
from cvxsvm.reference.witness import equal_rows

# In floats, a row is on the margin when its yf is this near to 1. The reference's gap is 1e-9.
_ON_MARGIN = 1e-9

# In floats, a smaller part of a trade is roundoff. A Gram matrix keeps half of float64's digits.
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
    def read(values: Any) -> Any:
        return as_fractions(as_decimals(values))

    y, alpha, written = svm.y.astype(int), np.array(solution.alpha), svm._arguments
    s = read(svm._weights if svm.sample_weight is None else written["sample_weight"])
    C = svm.C if math.isinf(svm.C) else read(written["C"])
    space = svm._samples.represent_exactly(np.arange(len(y)), as_written=True)[0]
    point = space.combine(as_decimals(y * alpha))
    yf = y * (as_fractions(space.scores(point)) + solution.b)
    rows = np.flatnonzero((yf == 1) & (s > 0))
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
        other_alpha=_other_alpha(svm, alpha, costs(s, C), rows, space.subset(rows)),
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
        other_alpha=_other_alpha(svm, alpha, cost, *_might_trade(svm, rows)),
        yf=np.where(on_margin, 1, yf),
        gap=solution.gap,
        certified=solution.certified,
    )


def _might_trade(svm: SVM, rows: np.ndarray) -> tuple[np.ndarray, Space]:
    """Those of the rows that might, in a space of floats that is dependent as their φ(x) are."""
    if rows.size and separates_all(svm.kernel):
        # Distinct points have independent features, however near to singular K looks in floats.
        point = equal_rows(svm, rows)
        repeated = np.bincount(point)[point] > 1
        return rows[repeated], GramSpace(1.0 * np.equal.outer(point[repeated], point[repeated]))
    features = reference(svm).canonical.programme.features
    space = features.subset(np.searchsorted(svm._kept_rows, rows))
    return rows, GramSpace(space.gram()) if isinstance(space, SparseSpace) else space


def _other_alpha(
    svm: SVM, alpha: np.ndarray, cost: np.ndarray, rows: np.ndarray, space: Space
) -> np.ndarray | None:
    """Another optimal α, or None. ``rows`` are those on the margin, and ``space`` is theirs."""
    y, own, cost = svm.y[rows].astype(int), alpha[rows], cost[rows]
    trade = _trade(space, y * (own == 0) - y * (own == cost), svm.bias) if rows.size else None
    if trade is None:
        return None
    if space.precision:
        d = y * np.where(np.abs(trade) > _ZERO * np.abs(trade).max(), trade, 0)
    else:
        d = y * as_fractions(trade)
    room = np.where(d < 0, own, cost - own)[d != 0] / np.abs(d[d != 0])
    other = alpha.copy()
    other[rows] = own + d * (room.min() / 2)  # half way to the first bound
    return other


def _trade(space: Space, inwards: np.ndarray, bias: bool) -> np.ndarray | None:
    """A change d ≠ 0 in β that moves neither w nor Σβ, and has the sign of ``inwards``, or None.

    Either the free rows are dependent, or max inwardsᵀd − ½‖Σdφ‖² is unbounded along such a d.
    """
    zero, free = 0 * space.squared_lengths, np.flatnonzero(inwards == 0)
    cone = Programme(
        features=space,
        targets=zero + inwards,
        lower=np.where(inwards > 0, zero, -math.inf),
        upper=np.where(inwards < 0, zero, math.inf),
        totals=zero[:bias],
    )
    basis = Basis(cone, free)
    for dependent in np.setdiff1d(free, basis.rows):
        return basis.ray(dependent, 1)
    try:
        polish(cone, zero, pivot_allowance(cone))
    except Unbounded as unbounded:
        return unbounded.ray
    return None
