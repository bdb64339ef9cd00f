"""The space of a kernel whose values are computed as they are needed."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm.kernels import products
from cvxsvm.kernels.algebra import diagonal
from cvxsvm.kernels.rank import EPS
from cvxsvm.qp.spaces.explicit import FeatureSpace, RidgedFeatures
from cvxsvm.qp.spaces.gram import Implicit, Picked, factor_gram
from cvxsvm.qp.spaces.linear_systems import kkt_by_cg
from cvxsvm.qp.spaces.low_rank import truncated_factor
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Rows, Space
from cvxsvm.qp.spaces.ridged import Ridged, with_anchors

# Up to this many rows, factorising a KKT system is quicker than conjugate gradients.
_MAX_FACTORISED_ROWS = 1000
# The preconditioner's rank. It is enough to match a smooth kernel on a few inputs.
_PRECONDITIONER_RANK = 300
# The kernel's values among up to this many free rows are held, in 800 MB.
_MAX_HELD_ROWS = 10_000
# A preconditioner whose error is below this fraction of the ridge is as good as exact.
_EXACT_PRECONDITIONER = 1e-6
# With (error + ridge)/ridge above this on average, conjugate gradients are too slow.
_POOR_PRECONDITIONER = 5


class KernelSpace(Implicit):
    """Kᵢⱼ = k(zᵢ, zⱼ).

    Scoring every row against every support vector is the slowest step of a solve. So the last such
    scores are kept, and a point that differs from theirs in few rows costs only those rows.
    """

    def __init__(self, kernel: Callable[..., Any], Z: Any, rounding: float = EPS) -> None:
        self.kernel, self.Z, self.rounding = kernel, Z, rounding
        self.squared_lengths = np.abs(diagonal(kernel, Z))
        self._last = np.zeros((2, Z.shape[0]))  # a point and its scores, replaced as one
        self._held: np.ndarray | None = None

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        last_point, last_scores = self._last
        change = point - last_point
        # An update by a change that is larger than the point would cancel, and lose digits.
        nearby = np.count_nonzero(change) < np.count_nonzero(point) / 2
        if nearby and np.abs(change).max() <= np.abs(point).max():
            scores = last_scores[rows] + self._times(change, rows)
        else:
            scores = self._times(point, rows)
        if rows is ALL and 2 * np.count_nonzero(point) >= np.count_nonzero(last_point):
            self._last = np.array([point, scores])
        return scores

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if self._held is not None:
            return self._held[np.ix_(rows, columns)]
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

    def ridged(self, ridge: np.ndarray) -> Space:
        return RidgedKernel(self, ridge)

    def _times(self, beta: np.ndarray, rows: Rows) -> np.ndarray:
        if self._held is not None:
            return self._product(self._held, beta, rows)
        used = np.flatnonzero(beta)
        return products.times(
            self.kernel, self.Z if rows is ALL else self.Z[rows], self.Z[used], beta[used]
        )


class RidgedKernel(Ridged):
    """A kernel with a ridge. Most rows are then free, which is too many to factorise.

    So it uses conjugate gradients, preconditioned by an incomplete Cholesky factor of K.
    """

    base: KernelSpace
    tolerance = 1e-12

    @cached_property
    def low_rank(self) -> tuple[Space, np.ndarray]:
        """The features L of that factor, and the ridge plus the diagonal of K − LLᵀ."""
        L, error = truncated_factor(self.base, _PRECONDITIONER_RANK)
        return FeatureSpace(L, L), self.ridge + error

    @property
    def is_low_rank(self) -> bool:
        """Whether LLᵀ is so near to K that a solve takes a product or two."""
        return bool(np.all(self.low_rank[1] <= (1 + _EXACT_PRECONDITIONER) * self.ridge))

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        poor = np.mean(self.low_rank[1] / self.ridge) > _POOR_PRECONDITIONER
        if len(rows) <= (_MAX_HELD_ROWS if poor else _MAX_FACTORISED_ROWS):
            return factor_gram(self, rows, anchors)
        (features, ridge), (every, members) = self.low_rank, with_anchors(rows, anchors)
        rough = RidgedFeatures(features, ridge, passes=1).factor(rows, anchors)[1]
        part = self.base.subset(every)
        if len(every) <= _MAX_HELD_ROWS and not self.is_low_rank:
            hold(part)

        def times(beta: np.ndarray) -> np.ndarray:
            return part.scores(beta) + self.ridge[every] * beta

        def solve(residual: np.ndarray) -> tuple[np.ndarray, None]:
            return kkt_by_cg(times, members, residual, len(rows), lambda r: rough(r)[0]), None

        return rows, solve


def hold(space: Space) -> None:
    """Ready a space for many products: if it computes kernel values, let it keep them all."""
    if isinstance(space, Picked):
        hold(space.base)
    elif isinstance(space, KernelSpace):
        space.gram()
