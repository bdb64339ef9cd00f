"""The one rank rule, and the factorisations that apply it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg

from cvxsvm._base import limits

EPS = float(np.finfo(float).eps)
# Below this a float underflows, and loses its digits.
TINY = float(np.finfo(float).tiny)

# A Gram matrix is allowed this many roundings in each entry, as a kernel can lose digits too.
KERNEL_ROUNDING = 2000


def negligible(scale: Any, size: int) -> Any:
    """The level at or below which a value is only rounding from ``size`` terms of that scale."""
    return max(size, 16) * EPS * scale


def gram_roundoff(norm: Any, order: int, precision: float = EPS) -> float:
    """What rounding can do to a Gram matrix of this norm, which came in at this precision."""
    return max(negligible(norm, max(order, KERNEL_ROUNDING)), negligible(norm, 0) * precision / EPS)


def pivoted_cholesky(
    K: np.ndarray, scale: float, floor: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """A row order, and a lower-trapezoidal L of full column rank with K[order, order] = LLᵀ.

    That holds to the rounding of entries of this scale, or only to the floor.
    """
    tolerance = max(negligible(scale, len(K)), floor)
    if not K.size or K.diagonal().max() <= tolerance:  # LAPACK takes its first pivot unchecked
        return np.arange(len(K)), K[:, :0]
    L, order, rank, _ = linalg.lapack.dpstrf(K.T, tol=tolerance, lower=True)
    np.copyto(L.T[:rank], 0, where=np.tri(rank, len(L), -1, dtype=bool))  # LAPACK leaves K there
    return order - 1, L[:, :rank]


def pivoted_qr(M: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A largest set of independent columns, with M[:, columns] = QR."""
    # With the largest rows first, the small ones keep their digits.
    rows = np.argsort(-np.abs(M).max(axis=1, initial=0))
    Q, R, order = linalg.qr(M[rows], mode="economic", pivoting=True, check_finite=False)
    rank = np.count_nonzero(np.abs(R.diagonal()) > negligible(scale, 0))
    return order[:rank], Q[np.argsort(rows), :rank], R[:rank, :rank]


def gram_factor(K: np.ndarray) -> np.ndarray:
    """An L with K = LLᵀ, and as many columns as K's rank (at least one)."""
    order, L = pivoted_cholesky(K, K.diagonal().max())
    return L[np.argsort(order)] if L.size else np.zeros((len(K), 1))


@dataclass(frozen=True)
class SVD:
    """A = U diag(S) Vᵀ, cut at the rank of A, with a basis V⊥ of null(A) on request."""

    U: Any
    S: np.ndarray
    V: Any

    @classmethod
    def of(cls, A: np.ndarray) -> "SVD":
        U, S, Vt = np.linalg.svd(A, full_matrices=False)
        kept = negligible(S[0], max(A.shape)) < S
        return cls(U[:, kept], S[kept], Vt[kept].T)

    @property
    def rank(self) -> int:
        return len(self.S)

    @cached_property
    def V_perp(self) -> np.ndarray:
        limits.DENSE.check(len(self.V) ** 2, "A basis of the null space of A")
        return np.linalg.qr(self.V, mode="complete").Q[:, self.rank :]
