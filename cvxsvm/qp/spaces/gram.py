"""Spaces that know only the Gram matrix K, in floats."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import linalg

from cvxsvm._base import limits
from cvxsvm.kernels.rank import EPS, KERNEL_ROUNDING, negligible, pivoted_cholesky
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Rows, Space, lift

# Copying out some rows of K pays if they are under this fraction of them.
_MAX_COPIED_FRACTION = 1 / 4
# Up to this many rows, a product with all of K or a copy of it is quicker than avoiding one.
_SMALL_ORDER = 200


class Implicit(Space):
    """A point is the β of w = Σβφ. Each Kᵢⱼ has the roundoff ``rounding``·‖φᵢ‖‖φⱼ‖."""

    rounding: float

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A block of K, as a new array."""
        raise NotImplementedError

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return beta.copy()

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

    def ridged(self, ridge: np.ndarray) -> Space:
        return GramSpace(self.gram() + np.diag(ridge), self.rounding)

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return self.rounding * np.linalg.norm(self._lengths * point) * self._lengths[rows]

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return np.zeros(len(beta))

    def norm_roundoff(self, beta: np.ndarray) -> float:
        return self.rounding * float(beta**2 @ self.squared_lengths)

    @staticmethod
    def _product(K: np.ndarray, point: np.ndarray, rows: Rows) -> np.ndarray:
        """(Kβ)[rows], reading as little of the symmetric K as it can."""
        if len(K) <= _SMALL_ORDER:
            return (K @ point)[rows]
        used = np.flatnonzero(point)
        asked = len(K) if isinstance(rows, slice) else len(rows)
        if min(asked, len(used)) >= _MAX_COPIED_FRACTION * len(K):
            return (K @ point)[rows]
        return K[rows] @ point if asked < len(used) else (point[used] @ K[used])[rows]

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

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return self._product(self.K, point, rows)

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.K[rows[:, None], columns]

    def gram(self) -> np.ndarray:
        return self.K


class Picked(Implicit):
    """A view of another space's rows, which may repeat. No kernel value is held twice."""

    def __init__(self, base: Any, rows: np.ndarray) -> None:
        self.base, self.rows, self.rounding = base, rows, base.rounding
        self.squared_lengths = base.squared_lengths[rows]

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        point = lift(self.base, point, self.rows)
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


def squared_spread(space: Implicit) -> float:
    """The largest ‖φᵢ − φ₀‖². Unlike the rows' lengths, it does not grow with an offset."""
    lengths, rows = space.squared_lengths, np.arange(len(space.squared_lengths))
    return float(np.abs(lengths - 2 * space.inner(rows[:1], rows)[0] + lengths[0]).max())


def factor_gram(
    space: Any, rows: np.ndarray, anchors: np.ndarray | None
) -> tuple[np.ndarray, KKTSolver]:
    """``Space.factor``, by pivoted Cholesky on the blocks that ``space.inner`` gives."""
    scale = space.squared_lengths[rows if anchors is None else np.append(rows, anchors)]
    order, L = pivoted_cholesky(anchored_gram(space.inner, rows, anchors), scale.max(initial=0))
    rank = L.shape[1]
    return rows[order[:rank]], partial(by_cholesky, L[:rank], None)


def by_cholesky(
    L: np.ndarray, D: np.ndarray | None, residual: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """The ``KKTSolver``, given DDᵀ = LLᵀ."""
    gamma = linalg.lapack.dpotrs(L.T, residual)[0]
    return gamma, None if D is None else gamma @ D


def anchored_gram(
    inner: Callable[..., np.ndarray], rows: np.ndarray, anchors: np.ndarray | None
) -> np.ndarray:
    """The Gram matrix of φᵢ − φ(its anchor) over the given rows."""
    block = inner(rows, rows)
    if anchors is not None and len(rows):
        if anchors.min() == anchors.max():  # one anchor broadcasts
            distinct, which = anchors[:1], np.zeros(1, dtype=int)
        else:
            distinct, which = np.unique(anchors, return_inverse=True)
        across = inner(distinct, rows)
        block -= across[which].T
        block -= (across - inner(distinct, distinct)[:, which])[which]
    return block
