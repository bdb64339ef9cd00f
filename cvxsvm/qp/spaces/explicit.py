"""The space of explicit features, in floats."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import linalg

from cvxsvm._base import limits
from cvxsvm.kernels.rank import EPS, negligible, pivoted_cholesky, pivoted_qr
from cvxsvm.qp.spaces.gram import by_cholesky
from cvxsvm.qp.spaces.linear_systems import normal_solver
from cvxsvm.qp.spaces.protocol import ALL, FaceSolver, Rows, Space
from cvxsvm.qp.spaces.ridged import Ridged, with_anchors

# From this many entries, Cholesky is several times quicker than QR on a face. It squares the
# condition number, which refinement makes up for if that number is below the second constant.
_CHOLESKY_ENTRIES = 10_000
_CHOLESKY_CONDITION = 1e3
# Picking out rows pays if at most one in this many is wanted.
_FEW = 20


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Features F, a row for each sample. Fᵢⱼ has a rounding error of ε·magnitudeᵢⱼ."""

    F: np.ndarray
    magnitude: np.ndarray
    precision, resolution = EPS, 0.0

    @property
    def coordinates(self) -> np.ndarray:
        return self.F

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.magnitude, self.magnitude)

    def combine(self, beta: np.ndarray) -> np.ndarray:
        if len(beta) < _FEW * np.count_nonzero(beta):
            return beta @ self.F
        used = np.flatnonzero(beta)
        return beta[used] @ self.F[used]

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return self.F[rows] @ point

    def squared_norm(self, point: np.ndarray) -> float:
        return float(point @ point)

    def vanishes(self, beta: np.ndarray) -> bool:
        # Feature by feature, so that a column in small units still counts.
        level = negligible(self._column_sizes * np.abs(beta).sum(), 0)
        return bool(np.all(np.abs(self.combine(beta)) <= level))

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        D = self.F[rows] - (0 if anchors is None else self.F[anchors])
        scale = np.sqrt(self.squared_lengths[rows].max(initial=0))
        if D.size > _CHOLESKY_ENTRIES and len(D) < D.shape[1]:
            order, L = pivoted_cholesky(D @ D.T, scale**2)
            if L.shape[1] == len(D) and L.diagonal().min() > scale / _CHOLESKY_CONDITION:
                return rows[order], partial(by_cholesky, L, D[order])
        kept, Q, R = pivoted_qr(D.T, scale)

        def solve(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            half = linalg.solve_triangular(R, residual, trans="T", check_finite=False)
            return linalg.solve_triangular(R, half, check_finite=False), Q @ half

        return rows[kept], solve

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.F[rows] @ self.F[columns].T

    def for_libsvm(self) -> None:
        return None

    def gram(self) -> np.ndarray:
        limits.GRAM.check(len(self.F), "The Gram matrix")
        return self.F @ self.F.T

    def subset(self, rows: np.ndarray) -> Space:
        return FeatureSpace(self.F[rows], self.magnitude[rows])

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return point

    def ridged(self, ridge: np.ndarray) -> Space:
        return RidgedFeatures(self, ridge)

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        M = self.magnitude[rows]
        return EPS * np.sqrt(np.einsum("ij,ij,j->i", M, M, point**2))

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return EPS * np.sqrt(np.einsum("ij,ij,i->j", self.magnitude, self.magnitude, beta**2))

    def norm_roundoff(self, beta: np.ndarray) -> float:
        return EPS**2 * float(beta**2 @ self.squared_lengths)

    @cached_property
    def _column_sizes(self) -> np.ndarray:
        return np.maximum(self.magnitude.max(axis=0), -self.magnitude.min(axis=0))


class RidgedFeatures(Ridged):
    """Explicit features with a ridge."""

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        F, p = self.base.F, self.base.F.shape[1]
        if len(rows) > p:
            return rows, self.tall_face(rows, anchors, F, np.ones(p), normal_solver)
        # Few rows can have their own features written out, which bears a ridge of any size.
        every, members = with_anchors(rows, anchors)
        roots, own = np.sqrt(self.ridge[every]), np.arange(len(rows))
        tables = (np.hstack([table[every], np.diag(roots)]) for table in (F, self.base.magnitude))
        pins = None if anchors is None else np.arange(len(rows), len(every)) @ members[:, own]
        kept, solve = FeatureSpace(*tables).factor(own, pins)

        def face(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gamma, point = solve(residual)
            assert point is not None
            return gamma, self.point_of(point[:p], point[p:] / roots, every)

        return rows[kept], face
