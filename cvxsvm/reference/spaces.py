"""The feature space, seen through explicit features or through a Gram matrix.

A *point* stands for a weight vector w: its coordinates with explicit features, or the β of
w = Σ βᵢ φ(xᵢ) with a Gram matrix. The active set and the certificate work with either.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np
from scipy import linalg

from cvxsvm.features.rank import EPS, KERNEL_ROUNDING, negligible, pivoted_cholesky, pivoted_qr

ALL = slice(None)

# Given r, finds the γ with DDᵀγ = r, and the point Dᵀγ if it can do better than `combine`.
FaceSolver = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray | None]]


class Space(Protocol):
    """What every space has. Those in floats also estimate their rounding errors."""

    @property
    def precision(self) -> float:
        """The relative size of a rounding error."""

    def combine(self, beta: np.ndarray) -> np.ndarray:
        """The point Σ βᵢ φ(xᵢ)."""

    def scores(self, point: np.ndarray, rows: Any = ALL) -> np.ndarray:
        """wᵀφ(xᵢ) for the given rows."""

    def squared_norm(self, point: np.ndarray) -> Any:
        """‖w‖²."""

    def vanishes(self, beta: np.ndarray) -> bool:
        """Whether Σ βᵢ φ(xᵢ) is zero, to within rounding."""

    def factor(self, rows: np.ndarray, anchor: int | None) -> tuple[np.ndarray, FaceSolver]:
        """A largest subset of rows with independent Dᵢ = φ(xᵢ) − φ(x_anchor), and its solver."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Explicit features F, a row for each sample. Fᵢⱼ has a rounding error of ε·magnitudeᵢⱼ."""

    F: np.ndarray
    magnitude: np.ndarray
    precision = EPS

    @property
    def dimension(self) -> float:
        return self.F.shape[1]

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return beta @ self.F

    def scores(self, point: np.ndarray, rows: Any = ALL) -> np.ndarray:
        return self.F[rows] @ point

    def squared_norm(self, point: np.ndarray) -> float:
        return float(point @ point)

    def noise(self, point: np.ndarray, rows: Any = ALL) -> np.ndarray:
        """An estimate of the rounding error in each score."""
        M = self.magnitude[rows]
        return EPS * np.sqrt(np.einsum("ij,ij,j->i", M, M, point**2))

    def blur(self, beta: np.ndarray) -> float:
        """The squared norm of the rounding error in ``combine(beta)``."""
        return EPS**2 * float(beta**2 @ self.squared_lengths)

    def vanishes(self, beta: np.ndarray) -> bool:
        # Feature by feature, so that a column in small units still counts.
        level = negligible(self._column_sizes * np.abs(beta).sum(), 0)
        return bool(np.all(np.abs(self.combine(beta)) <= level))

    def factor(self, rows: np.ndarray, anchor: int | None) -> tuple[np.ndarray, FaceSolver]:
        D = self.F[rows] - (0 if anchor is None else self.F[anchor])
        scale = np.sqrt(self.squared_lengths[rows].max(initial=0))
        if D.size > 10_000 and len(D) < self.dimension:
            # Cholesky is several times quicker, and as good once refined if D is well conditioned.
            order, L = pivoted_cholesky(D @ D.T, scale**2)
            if L.shape[1] == len(D) and L.diagonal().min() > 1e-3 * scale:
                return rows[order], partial(_by_cholesky, L, D[order])
        kept, Q, R = pivoted_qr(D.T, scale)

        def solve(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            half = linalg.solve_triangular(R, residual, trans="T", check_finite=False)
            return linalg.solve_triangular(R, half, check_finite=False), Q @ half

        return rows[kept], solve

    def subset(self, rows: np.ndarray) -> "FeatureSpace":
        return FeatureSpace(self.F[rows], self.magnitude[rows])

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A point of ``subset(rows)`` as a point of this space."""
        return point

    def gram(self) -> np.ndarray:
        return self.F @ self.F.T

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.magnitude, self.magnitude)

    @cached_property
    def _column_sizes(self) -> np.ndarray:
        return np.maximum(self.magnitude.max(axis=0), -self.magnitude.min(axis=0))


@dataclass(frozen=True, eq=False)
class GramSpace:
    """Inner products alone: Kᵢⱼ = φ(xᵢ)ᵀφ(xⱼ)."""

    K: np.ndarray
    precision = EPS
    dimension = np.inf

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return beta.copy()

    def scores(self, point: np.ndarray, rows: Any = ALL) -> np.ndarray:
        few = rows is not ALL and 4 * len(rows) < len(self.K)
        return self.K[rows] @ point if few else (self.K @ point)[rows]

    def squared_norm(self, point: np.ndarray) -> float:
        return max(float(point @ self.K @ point), 0.0)

    def noise(self, point: np.ndarray, rows: Any = ALL) -> np.ndarray:
        return EPS * self._lengths[rows] * np.linalg.norm(self._lengths * point)

    def blur(self, beta: np.ndarray) -> float:
        """The rounding error in ``squared_norm(beta)``."""
        return EPS * float(np.sum((self._lengths * beta) ** 2))

    def vanishes(self, beta: np.ndarray) -> bool:
        # By its scores: its squared norm would lose half the digits.
        level = negligible(self._lengths * (self._lengths @ np.abs(beta)), KERNEL_ROUNDING)
        return bool(np.all(np.abs(self.K @ beta) <= level))

    def factor(self, rows: np.ndarray, anchor: int | None) -> tuple[np.ndarray, FaceSolver]:
        scale = self._lengths[rows if anchor is None else np.append(rows, anchor)].max(initial=0)
        order, L = pivoted_cholesky(anchored_gram(self.K, rows, anchor), scale**2)
        rank = L.shape[1]
        return rows[order[:rank]], partial(_by_cholesky, L[:rank], None)

    def subset(self, rows: np.ndarray) -> "GramSpace":
        return GramSpace(self.K[np.ix_(rows, rows)])

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.bincount(rows, point, len(self.K))

    def gram(self) -> np.ndarray:
        return self.K

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return np.abs(self.K.diagonal())

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(self.squared_lengths)


def _by_cholesky(
    L: np.ndarray, D: np.ndarray | None, residual: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    gamma = linalg.cho_solve((L.T, False), residual, check_finite=False)
    return gamma, None if D is None else gamma @ D


def anchored_gram(K: np.ndarray, rows: np.ndarray, anchor: int | None) -> np.ndarray:
    """The Gram matrix of φ(xᵢ) − φ(x_anchor) over the given rows."""
    block = K[np.ix_(rows, rows)]
    if anchor is not None:
        block -= K[rows, anchor][:, None]
        block -= K[anchor, rows] - K[anchor, anchor]
    return block
