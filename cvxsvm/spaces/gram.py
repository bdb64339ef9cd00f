"""The space of a Gram matrix, in floats."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import linalg

from cvxsvm.features.rank import EPS, KERNEL_ROUNDING, negligible, pivoted_cholesky
from cvxsvm.spaces.protocol import ALL, FaceSolver, Rows, Space


@dataclass(frozen=True, eq=False)
class GramSpace:
    """Inner products alone: Kᵢⱼ = φᵢᵀφⱼ, with an error of ``rounding``·‖φᵢ‖‖φⱼ‖."""

    K: np.ndarray
    rounding: float = EPS
    precision = EPS
    coordinates = None

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return np.abs(self.K.diagonal())

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return beta.copy()

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        few = not isinstance(rows, slice) and 4 * len(rows) < len(self.K)  # worth copying
        return self.K[rows] @ point if few else (self.K @ point)[rows]

    def squared_norm(self, point: np.ndarray) -> float:
        return max(float(point @ self.K @ point), 0.0)

    def vanishes(self, beta: np.ndarray) -> bool:
        # By its scores: its squared norm would lose half the digits.
        level = negligible(self._lengths * (self._lengths @ np.abs(beta)), KERNEL_ROUNDING)
        return bool(np.all(np.abs(self.K @ beta) <= level))

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        scale = self._lengths[rows if anchors is None else np.append(rows, anchors)].max(initial=0)
        order, L = pivoted_cholesky(anchored_gram(self.K, rows, anchors), scale**2)
        rank = L.shape[1]
        return rows[order[:rank]], partial(by_cholesky, L[:rank], None)

    def gram(self) -> np.ndarray:
        return self.K

    def subset(self, rows: np.ndarray) -> Space:
        return replace(self, K=self.K[np.ix_(rows, rows)])

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.bincount(rows, point, len(self.K))

    def ridged(self, ridge: np.ndarray) -> Space:
        return replace(self, K=self.K + np.diag(ridge))

    def score_noise(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return self.rounding * self._lengths[rows] * np.linalg.norm(self._lengths * point)

    def point_noise(self, beta: np.ndarray) -> np.ndarray:
        return np.zeros(len(beta))

    def norm_noise(self, beta: np.ndarray) -> float:
        return self.rounding * float(beta**2 @ self.squared_lengths)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(self.squared_lengths)


def by_cholesky(
    L: np.ndarray, D: np.ndarray | None, residual: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """The face's solver, given DDᵀ = LLᵀ."""
    gamma = linalg.cho_solve((L.T, False), residual, check_finite=False)
    return gamma, None if D is None else gamma @ D


def anchored_gram(K: np.ndarray, rows: np.ndarray, anchors: np.ndarray | None) -> np.ndarray:
    """The Gram matrix of φᵢ − φ(its anchor) over the given rows."""
    block = K[np.ix_(rows, rows)]
    if anchors is not None and len(rows):
        distinct, which = np.unique(anchors, return_inverse=True)
        which = which if len(distinct) > 1 else which[:1]  # one anchor broadcasts
        across = K[np.ix_(distinct, rows)]
        block -= across[which].T
        block -= (across - K[np.ix_(distinct, anchors)])[which]
    return block
