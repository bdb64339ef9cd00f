"""The space of a kernel with a ridge. Most rows are then free, which may be too many to factorise.

So it uses conjugate gradients, preconditioned by an incomplete Cholesky factor of K.
"""

from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm.qp.spaces.explicit import FeatureSpace, RidgedFeatures
from cvxsvm.qp.spaces.factors import factor_gram
from cvxsvm.qp.spaces.linear_systems import kkt_by_cg
from cvxsvm.qp.spaces.protocol import KKTSolver, Space
from cvxsvm.qp.spaces.ridged import Ridged, with_anchors

# Up to this many rows, factorising a KKT system is quicker than conjugate gradients.
MAX_FACTORISED_ROWS = 1000
# The kernel's values among up to this many free rows are held, in 800 MB.
_MAX_HELD_ROWS = 10_000
# Conjugate gradients stop at this relative residual, which is far inside the gap that is aimed at.
_TOLERANCE = 1e-12
# A preconditioner whose error is below this fraction of the ridge is as good as exact.
_EXACT_PRECONDITIONER = 1e-6
# With (error + ridge)/ridge above this on average, conjugate gradients are too slow.
_POOR_PRECONDITIONER = 5


class RidgedKernel(Ridged):
    """K + diag(ridge), for a base that is ``Implicit``."""

    def __init__(self, base: Any, ridge: np.ndarray) -> None:
        super().__init__(base, ridge)
        self.tolerance = _TOLERANCE if len(ridge) > MAX_FACTORISED_ROWS else 0

    @cached_property
    def low_rank(self) -> tuple[Space, np.ndarray]:
        """The features L of that factor, and the ridge plus the diagonal of K − LLᵀ."""
        L, error = self.base.low_rank
        return FeatureSpace(L, L), self.ridge + error

    @property
    def is_low_rank(self) -> bool:
        """Whether LLᵀ is so near to K that a solve takes a product or two."""
        return bool(np.all(self.low_rank[1] <= (1 + _EXACT_PRECONDITIONER) * self.ridge))

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        if len(rows) <= MAX_FACTORISED_ROWS:
            return factor_gram(self, rows, anchors)
        (features, ridge), (every, members) = self.low_rank, with_anchors(rows, anchors)
        if len(rows) <= _MAX_HELD_ROWS and np.mean(ridge / self.ridge) > _POOR_PRECONDITIONER:
            return factor_gram(self, rows, anchors)
        rough = RidgedFeatures(features, ridge, passes=1).factor(rows, anchors)[1]
        held = len(every) <= _MAX_HELD_ROWS and not self.is_low_rank
        scores = self.base.inner(every, every).dot if held else self.base.subset(every).scores

        def times(beta: np.ndarray) -> np.ndarray:
            return scores(beta) + self.ridge[every] * beta

        def solve(residual: np.ndarray) -> tuple[np.ndarray, None]:
            return kkt_by_cg(times, members, residual, len(rows), lambda r: rough(r)[0]), None

        return rows, solve
