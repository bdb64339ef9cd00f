"""Spaces that know only the Gram matrix K, in floats: held whole, or computed as it is needed."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm.kernels import products
from cvxsvm.kernels.algebra import diagonal
from cvxsvm.kernels.rank import EPS, KERNEL_ROUNDING, negligible
from cvxsvm.qp.spaces.factors import factor_gram
from cvxsvm.qp.spaces.low_rank import truncated_factor
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Rows, Space
from cvxsvm.qp.spaces.ridged_kernel import RidgedKernel

# Copying out some rows of K pays if they are under this fraction of them.
_MAX_COPIED_FRACTION = 1 / 4
# Up to this many rows, a product with all of K or a copy of it is quicker than avoiding one.
_SMALL_ORDER = 200
# A preconditioner has at least this rank, which is enough to match a smooth kernel on a few inputs.
_MIN_RANK = 300
# With a column for every this many rows, it costs as much as a few products with K.
_ROWS_PER_RANK = 20
# Writing a value of K to new memory takes about this many times as long as computing it.
_COST_OF_HOLDING = 3


class Implicit(Space):
    """A point is the β of w = Σβφ. Each Kᵢⱼ has the roundoff ``rounding``·‖φᵢ‖‖φⱼ‖."""

    rounding: float
    # A point, its scores, and the size of the changes since those were last computed afresh.
    _last: tuple[np.ndarray, np.ndarray, float] | None = None

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A block of K, as a new array."""
        return self.gram()[rows].take(columns, axis=1)

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return beta.copy()

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        """Scoring is a solve's slowest step, so a point near the last costs only its change."""
        if len(point) <= _SMALL_ORDER:
            return self._times(point, rows)
        last_point, last_scores, drift = self._last or (0 * point, 0 * point, np.inf)
        change, used = point - last_point, np.count_nonzero(point)
        drift += np.abs(change) @ self._lengths
        # Changes that add up to more than the point would leave more roundoff than it has itself.
        if 2 * np.count_nonzero(change) < used and drift <= np.abs(point) @ self._lengths:
            scores = last_scores[rows] + self._times(change, rows)
        else:
            scores, drift = self._times(point, rows), 0.0
        if rows is ALL and 2 * used >= np.count_nonzero(last_point):
            self._last = point.copy(), scores.copy(), drift
        return scores

    def squared_norm(self, point: np.ndarray) -> float:
        used = np.flatnonzero(point)
        return max(float(point[used] @ self.scores(point, used)), 0.0)

    def vanishes(self, beta: np.ndarray) -> bool:
        # Test Kβ, since βᵀKβ would lose half the digits.
        level = negligible(self._lengths * (self._lengths @ np.abs(beta)), KERNEL_ROUNDING)
        return bool(np.all(np.abs(self.scores(beta)) <= level))

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        return factor_gram(self, rows, anchors)

    def subset(self, rows: np.ndarray) -> Space:
        if self._is_no_smaller(rows):
            return Picked(self, rows)
        return GramSpace(self.inner(rows, rows), self.rounding)

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.bincount(rows, point, len(self.squared_lengths))

    def ridged(self, ridge: np.ndarray) -> Space:
        return RidgedKernel(self, ridge)

    @cached_property
    def low_rank(self) -> tuple[np.ndarray, np.ndarray]:
        """An L with K ≈ LLᵀ, for a preconditioner, and the diagonal of K − LLᵀ."""
        return truncated_factor(self, max(_MIN_RANK, len(self.squared_lengths) // _ROWS_PER_RANK))

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return self.rounding * np.linalg.norm(self._lengths * point) * self._lengths[rows]

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return np.zeros(len(beta))

    def norm_roundoff(self, beta: np.ndarray) -> float:
        return self.rounding * float(beta**2 @ self.squared_lengths)

    def _times(self, beta: np.ndarray, rows: Rows) -> np.ndarray:
        """(Kβ)[rows], reading as little of the symmetric K as it can."""
        K = self.gram()
        if len(K) <= _SMALL_ORDER:
            return (K @ beta)[rows]
        used = np.flatnonzero(beta)
        asked = len(K) if isinstance(rows, slice) else len(rows)
        if min(asked, len(used)) >= _MAX_COPIED_FRACTION * len(K):
            return (K @ beta)[rows]
        return K[rows] @ beta if asked < len(used) else (beta[used] @ K[used])[rows]

    def _is_no_smaller(self, rows: np.ndarray) -> bool:
        """Whether a subset is about as large, as with one row left out or each taken twice."""
        return len(rows) >= max(len(self.squared_lengths) - 1, _SMALL_ORDER)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(self.squared_lengths)


class GramSpace(Implicit):
    """With K held whole."""

    def __init__(self, K: np.ndarray, rounding: float = EPS) -> None:
        self.K, self.rounding, self.squared_lengths = K, rounding, np.abs(K.diagonal())

    def gram(self) -> np.ndarray:
        return self.K


class Picked(Implicit):
    """A view of another space's rows, which may repeat. No kernel value is held twice."""

    def __init__(self, base: Any, rows: np.ndarray) -> None:
        self.base, self.rows, self.rounding = base, rows, base.rounding
        self.squared_lengths = base.squared_lengths[rows]

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        point = self.base.lift(point, self.rows)
        if rows is ALL:
            return self.base.scores(point)[self.rows]
        return self.base.scores(point, self.rows[rows])

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        some = self.rows[rows]
        return self.base.inner(some, some if columns is rows else self.rows[columns])

    def gram(self) -> np.ndarray:
        limits.GRAM.check(len(self.rows), "The Gram matrix")
        return self.base.gram()[np.ix_(self.rows, self.rows)]

    def subset(self, rows: np.ndarray) -> Space:
        whole = np.array_equal(self.rows[rows], np.arange(len(self.base.squared_lengths)))
        return self.base if whole else self.base.subset(self.rows[rows])


class KernelSpace(Implicit):
    """Kᵢⱼ = k(zᵢ, zⱼ). Once the values so far have cost as much as all of K, it holds K."""

    def __init__(self, kernel: Callable[..., Any], Z: Any, rounding: float = EPS) -> None:
        self.kernel, self.Z, self.rounding = kernel, Z, rounding
        self.squared_lengths = np.abs(diagonal(kernel, Z))
        self._held: np.ndarray | None = None
        self._computed = 0

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if self._holds_for(len(rows) * len(columns)):
            return super().inner(rows, columns)
        limits.GRAM.check(min(len(rows), len(columns)), "The Gram matrix of the free rows")
        some = self.Z[rows]
        return products.matrix(self.kernel, some, some if columns is rows else self.Z[columns])

    def gram(self) -> np.ndarray:
        """K, which it holds from then on."""
        if self._held is None:
            limits.GRAM.check(self.Z.shape[0], "The Gram matrix")
            self._held = products.matrix(self.kernel, self.Z, self.Z)
        return self._held

    def subset(self, rows: np.ndarray) -> Space:
        if self._held is not None or self._is_no_smaller(rows):
            return super().subset(rows)
        return KernelSpace(self.kernel, self.Z[rows], self.rounding)

    def _times(self, beta: np.ndarray, rows: Rows) -> np.ndarray:
        used = np.flatnonzero(beta)
        if self._holds_for(len(used) * len(beta[rows])):
            return super()._times(beta, rows)
        return products.times(
            self.kernel, self.Z if rows is ALL else self.Z[rows], self.Z[used], beta[used]
        )

    def _holds_for(self, values: int) -> bool:
        """Whether so many more values are to come from the whole of K."""
        n = len(self.squared_lengths)
        self._computed += values
        return self._held is not None or (
            n <= limits.HELD and self._computed > _COST_OF_HOLDING * n**2
        )


def squared_spread(space: Implicit) -> float:
    """The largest ‖φᵢ − φ₀‖². Unlike the rows' lengths, it does not grow with an offset."""
    lengths, rows = space.squared_lengths, np.arange(len(space.squared_lengths))
    return float(np.abs(lengths - 2 * space.inner(rows[:1], rows)[0] + lengths[0]).max())
