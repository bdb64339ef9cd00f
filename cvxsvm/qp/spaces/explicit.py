"""The spaces of explicit features in floats, and that of a dense table of them."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse

from cvxsvm._base import limits
from cvxsvm.kernels.rank import EPS, negligible, pivoted_cholesky, pivoted_qr
from cvxsvm.qp.spaces.factors import QR
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Rows, Space
from cvxsvm.qp.spaces.ridged import Ridged, with_anchors

# From this many entries, Cholesky is several times quicker than QR.
_CHOLESKY_ENTRIES = 10_000
# It squares the condition number, which iterative refinement makes up for below this one.
_CHOLESKY_CONDITION = 1e3
# Copying out the rows in use pays if they are at most one in this many.
_ROWS_PER_COPIED_ROW = 20


class Explicit(Space):
    """Features F, a row for each sample. A point is w itself."""

    def __init__(self, F: Any) -> None:
        self.F = self.coordinates = F
        self.width = F.shape[1]

    def squared_norm(self, point: np.ndarray) -> float:
        return float(point @ point)

    def vanishes(self, beta: np.ndarray) -> bool:
        # Feature by feature, so that a column in small units still counts.
        level = negligible(self._column_sizes * np.abs(beta).sum(), 0)
        return bool(np.all(np.abs(self.combine(beta)) <= level))

    def gram(self) -> np.ndarray:
        limits.GRAM.check(self.F.shape[0], "The Gram matrix")
        K = self.F @ self.F.T
        return K.toarray() if sparse.issparse(K) else K

    def norm_roundoff(self, beta: np.ndarray) -> float:
        return EPS**2 * float(beta**2 @ self.squared_lengths)

    @cached_property
    def _column_sizes(self) -> np.ndarray:
        """The largest magnitude in each column."""
        raise NotImplementedError


class FeatureSpace(Explicit):
    """A dense F, in which Fᵢⱼ has the roundoff ε·magnitudeᵢⱼ."""

    def __init__(self, F: np.ndarray, magnitude: np.ndarray) -> None:
        super().__init__(F)
        self.magnitude = magnitude

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.magnitude, self.magnitude)

    def combine(self, beta: np.ndarray) -> np.ndarray:
        if len(beta) < _ROWS_PER_COPIED_ROW * np.count_nonzero(beta):
            return beta @ self.F
        used = np.flatnonzero(beta)
        return beta[used] @ self.F[used]

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return self.F[rows] @ point

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        D = self.F[rows] - (0 if anchors is None else self.F[anchors])
        scale = np.sqrt(self.squared_lengths[rows].max(initial=0))
        if D.size > _CHOLESKY_ENTRIES and len(D) < D.shape[1]:
            order, L = pivoted_cholesky(D @ D.T, scale**2)
            if L.shape[1] == len(D) and L.diagonal().min() > scale / _CHOLESKY_CONDITION:
                Q = linalg.solve_triangular(L, D[order], lower=True, check_finite=False).T
                return rows[order], QR(self, L.T, Q)
        kept, Q, R = pivoted_qr(D.T, scale)
        return rows[kept], QR(self, R, Q)

    def subset(self, rows: np.ndarray) -> Space:
        return FeatureSpace(self.F[rows], self.magnitude[rows])

    def ridged(self, ridge: np.ndarray) -> Space:
        return RidgedFeatures(self, ridge)

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        M = self.magnitude[rows]
        return EPS * np.sqrt(np.einsum("ij,ij,j->i", M, M, point**2))

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return EPS * np.sqrt(np.einsum("ij,ij,i->j", self.magnitude, self.magnitude, beta**2))

    @cached_property
    def _column_sizes(self) -> np.ndarray:
        return np.maximum(self.magnitude.max(axis=0), -self.magnitude.min(axis=0))


class RidgedFeatures(Ridged):
    """Dense features with a ridge."""

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        F, p = self.base.F, self.base.F.shape[1]
        if len(rows) > p:
            return super().factor(rows, anchors)
        # With few rows, append the columns √ridge. QR on that is accurate however small the ridge.
        every, members = with_anchors(rows, anchors)
        roots, own = np.sqrt(self.ridge[every]), np.arange(len(rows))
        tables = (np.hstack([table[every], np.diag(roots)]) for table in (F, self.base.magnitude))
        theirs = np.arange(len(rows), len(every)) @ members[:, own]
        kept, solve = FeatureSpace(*tables).factor(own, None if anchors is None else theirs)

        def solve_ridged(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gamma, point = solve(residual)
            assert point is not None
            return gamma, self.point_of(point[:p], point[p:] / roots, every)

        return rows[kept], solve_ridged
